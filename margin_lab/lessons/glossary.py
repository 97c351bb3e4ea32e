"""The product's symbols and terms, in plain words and in each paper. The entries are in TOML."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from ..model import markup

PAPERS = (
    "**[BS]** is Blaschzyk and Steinwart, *Improved classification rates under refined margin "
    "conditions*, arXiv:1610.09109.\n\n"
    "**[GM]** is Gey and Mary-Huard, *Risk bounds for embedded variable selection in "
    "classification trees*, arXiv:1108.0757."
)


@dataclass(frozen=True)
class Entry:
    """A lesson may ask for it by its ``name``, its ``symbol`` or one of the names in ``also``."""

    name: str
    meaning: str
    symbol: str = ""
    also: Sequence[str] = ()
    in_bs: str = ""
    in_gm: str = ""


_FILE = Path(__file__).with_name("glossary.toml")
SECTIONS = {
    title: tuple(Entry(name, **parts) for name, parts in entries.items())
    for title, entries in tomllib.loads(_FILE.read_text(encoding="utf-8")).items()
}
TERMS = {
    word.casefold(): entry
    for entries in SECTIONS.values()
    for entry in entries
    for word in (entry.name, *entry.also, *filter(None, entry.symbol.split(", ")))
}


def card(entry: Entry) -> str:
    """An entry as HTML."""
    papers = (("[BS]", entry.in_bs), ("[GM]", entry.in_gm))
    elsewhere = " ".join(f"In {paper}: {name}." for paper, name in papers if name)
    symbol = f"<i>{escape(entry.symbol)}</i> " * bool(entry.symbol)
    small = f"<small>{markup.html(elsewhere)}</small>" * bool(elsewhere)
    return f"<p><b>{symbol}{escape(entry.name)}</b></p>{markup.html(entry.meaning)}{small}"


def page() -> str:
    """The whole glossary as HTML."""
    sections = (
        f"<h2>{escape(title)}</h2><div>"
        + "".join(f"<section>{card(entry)}</section>" for entry in entries)
        + "</div>"
        for title, entries in SECTIONS.items()
    )
    return f'<div class="glossary">{"".join(sections)}{markup.html(PAPERS)}</div>'
