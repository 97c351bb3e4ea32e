"""The product's symbols and terms, in plain words and in each paper. The entries are in TOML."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from ..model import markup

PAPERS = {
    "[BS]": "**[BS]** is Blaschzyk and Steinwart, *Improved classification rates under refined "
    "margin conditions*, arXiv:1610.09109.",
    "[GM]": "**[GM]** is Gey and Mary-Huard, *Risk bounds for embedded variable selection in "
    "classification trees*, arXiv:1108.0757.",
}


@dataclass(frozen=True)
class Entry:
    """A lesson may ask for an entry by its ``name``, its ``symbol`` or a name in ``also``.

    ``in_bs`` and ``in_gm`` say what each paper calls it.
    """

    name: str
    meaning: str
    symbol: str = ""
    also: Sequence[str] = ()
    in_bs: str = ""
    in_gm: str = ""


_FILE = Path(__file__).with_name("glossary.toml")
SECTIONS = {
    title: tuple(Entry(name, **fields) for name, fields in entries.items())
    for title, entries in tomllib.loads(_FILE.read_text(encoding="utf-8")).items()
}
TERMS = {
    word.casefold(): entry
    for entries in SECTIONS.values()
    for entry in entries
    for word in (entry.name, *entry.also, *filter(None, entry.symbol.split(", ")))
}
"""The entries by each of their names and symbols, in lower case. Lessons rely on all of them."""


def card(entry: Entry) -> str:
    """An entry as HTML."""
    papers = (("[BS]", entry.in_bs), ("[GM]", entry.in_gm))
    in_papers = " ".join(f"In {paper}: {name}." for paper, name in papers if name)
    symbol = f"<i>{escape(entry.symbol)}</i> " if entry.symbol else ""
    footnote = f"<small>{markup.html(in_papers)}</small>" if in_papers else ""
    return f"<p><b>{symbol}{escape(entry.name)}</b></p>{markup.html(entry.meaning)}{footnote}"


def meaning(term: str) -> str:
    """What opens under a key of `TERMS` or of `PAPERS`, as HTML."""
    return markup.html(PAPERS[term]) if term in PAPERS else card(TERMS[term])


def _section(entry: Entry) -> str:
    """A search also finds its other names, and its Greek letters as they are spelled: "gamma"."""
    greek = re.findall("[Α-ω]", entry.symbol)
    spelled = [unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA") for letter in greek]
    return (
        f'<section data-also="{escape(" ".join([*entry.also, *spelled]))}">{card(entry)}</section>'
    )


def page() -> str:
    """The whole glossary as HTML."""
    sections = (
        f"<h2>{escape(title)}</h2><div>" + "".join(map(_section, entries)) + "</div>"
        for title, entries in SECTIONS.items()
    )
    papers = "".join(f"<section>{meaning(paper)}</section>" for paper in PAPERS)
    return f'<div class="glossary">{"".join(sections)}<h2>The papers</h2><div>{papers}</div></div>'
