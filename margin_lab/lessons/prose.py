"""A lesson's text as HTML. Everything is escaped, except for four kinds of markup.

They are **bold**, a power as in n^(−1/2), a [[term]] of the glossary, and a number: {after.n}.
"""

import re
from collections.abc import Callable
from html import escape

from core import InputError

from ..model import words

TERM = re.compile(r"\[\[(?P<term>[^\[\]|<>]+)(?:\|(?P<shown>[^\[\]<>]+))?\]\]")
NUMBER = re.compile(r"\{\s*(?P<scene>before|after)\.(?P<name>\w+)(?P<percent>%?)\s*\}", re.I)
_BOLD = re.compile(r"\*\*(?=\S)([^\n]+?)(?<=\S)\*\*")
_POWER = re.compile(r"\^\(([^()<>]{1,30})\)")


def term_of(match: re.Match[str]) -> str:
    """The key in `glossary.TERMS` that a match of `TERM` asks for."""
    return " ".join(match["term"].replace("’", "'").split()).casefold()


def html(text: str, number: Callable[[str, str], float | None]) -> str:
    """The text as HTML paragraphs.

    ``number(scene, name)`` gives the value of {scene.name}, or None if it has none at that link.
    """

    def format_number(match: re.Match[str]) -> str:
        value = number(match["scene"].lower(), match["name"].lower())
        if value is None:
            raise InputError(f"The lesson quotes {match[0]}, which has no value at that link.")
        if match["percent"]:
            return words.percent(value)
        return f"{value:,}" if isinstance(value, int) else words.figure(value)

    def paragraph(lines: str) -> str:
        one_line = " ".join(lines.split())
        escaped = escape(NUMBER.sub(format_number, one_line), quote=False)
        formatted = _BOLD.sub(r"<b>\1</b>", _POWER.sub(r"<sup>\1</sup>", escaped))
        return f"<p>{TERM.sub(_term_button, formatted)}</p>"

    return "".join(map(paragraph, re.split(r"\n\s*\n", text)))


def _term_button(match: re.Match[str]) -> str:
    """The button that opens a term's meaning. The match is in text that is already escaped."""
    term = term_of(match).replace('"', "&quot;")
    label = match["shown"] or match["term"]
    return f'<button class="ml-term" data-term="{term}">{label}</button>'
