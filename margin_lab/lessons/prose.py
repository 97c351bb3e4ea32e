"""A lesson's text as HTML. It stays text, but for four marks.

**Bold**, a power as in n^(−1/2), a [[term]] of the glossary, and a number such as {after.n}.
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


def term_of(found: re.Match[str]) -> str:
    return " ".join(found["term"].replace("’", "'").split()).casefold()


def html(text: str, number: Callable[[str, str], float | None]) -> str:
    """``number(scene, name)`` gives a number's value, or None if the scene has none."""

    def filled(found: re.Match[str]) -> str:
        value = number(found["scene"].lower(), found["name"].lower())
        if value is None:
            raise InputError(f"The lesson quotes {found[0]}, which has no value at that link.")
        if found["percent"]:
            return words.percent(value)
        return f"{value:,}" if isinstance(value, int) else words.figure(value)

    def button(found: re.Match[str]) -> str:
        term = term_of(found).replace('"', "&quot;")
        return (
            f'<button class="ml-term" data-term="{term}">{found["shown"] or found["term"]}</button>'
        )

    def paragraph(lines: str) -> str:
        safe = escape(NUMBER.sub(filled, " ".join(lines.split())), quote=False)
        marked = _BOLD.sub(r"<b>\1</b>", _POWER.sub(r"<sup>\1</sup>", safe))
        return f"<p>{TERM.sub(button, marked)}</p>"

    return "".join(map(paragraph, re.split(r"\n\s*\n", text)))
