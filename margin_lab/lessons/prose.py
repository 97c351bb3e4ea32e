"""A lesson's text as HTML. Everything is escaped, except for the markup of its format.

Format 1 has **bold**, a power as in n^(−1/2), a [[term]] of the glossary, and a number: {after.n}.
Format 2 adds $LaTeX$, the papers [BS] and [GM], and the place of a picture on a phone: {picture.1}.
"""

import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from html import escape
from typing import NamedTuple

from core import InputError

from ..model import words
from ..model.words import as_code
from . import glossary, latex
from .toml_file import suggestion

TERM = re.compile(r"\[\[(?P<term>[^\[\]|<>]+)(?:\|(?P<shown>[^\[\]<>]+))?\]\]")
NUMBER = re.compile(r"\{\s*(?P<scene>before|after)\.(?P<name>\w+)(?P<percent>%?)\s*\}", re.I)
"""A number of format 1, where any other word before the dot leaves the braces as they are."""
ANY_NUMBER = re.compile(r"\{\s*(?P<scene>[a-z]{2,})\.(?P<name>\w+)(?P<percent>%?)\s*\}", re.I)
_PICTURE = re.compile(r"(?im)^[ \t]*\{picture\.([0-9])\}[ \t]*$")
_FORMULA = re.compile(
    r"\\\$|\$\$(?P<displayed>(?:\\.|[^\\$])+)\$\$|\$(?P<inline>(?:\\.|[^\\$])+)\$"
)
_PAPER = re.compile("|".join(map(re.escape, glossary.PAPERS)))
_BOLD = re.compile(r"\*\*(?=\S)([^\n]{1,2000}?)(?<=\S)\*\*")
_POWER = re.compile(r"\^\(([^()<>]{1,30})\)")
_PLACEHOLDER = "\0"
"""Stands for a formula while the text around it is marked up."""


class Given(float):
    """A setting. It is written in full, where a result is rounded."""


Numbers = Callable[[str, str], float | str | None]
"""Gives the value of {scene.name}, a word to stand for it, or None if it has none."""


class Flaw(NamedTuple):
    """A mistake in a text: its cause in Markdown, and the ``excerpt`` by which it is found.

    If it ``is_new``, format 1 has always shown such a text as it is, and must go on doing so.
    """

    cause: str
    excerpt: str
    is_new: bool = True


def term_of(match: re.Match[str]) -> str:
    """The key in `glossary.TERMS` that a match of `TERM` asks for."""
    return " ".join(match["term"].replace("’", "'").split()).casefold()


def meanings(texts: Sequence[str], format: int) -> dict[str, str]:
    """What each term in these texts opens, as HTML."""
    terms = {term_of(match) for text in texts for match in TERM.finditer(text)}
    papers = list(glossary.PAPERS) if format > 1 else []
    return {term: glossary.meaning(term) for term in sorted(terms & glossary.TERMS.keys()) + papers}


def html(text: str, number: Numbers, format: int = 1) -> str:
    """The text as HTML paragraphs."""
    if format == 1:
        return "".join(
            f"<p>{_marked_up(one, number, format)}</p>" for one in re.split(r"\n\s*\n", text)
        )
    blocks = []
    for paragraph in _paragraphs(text):
        if picture := _PICTURE.fullmatch(paragraph):
            blocks.append(f'<hr hidden data-picture="{picture[1]}">')
        else:
            blocks.append(f"<p>{_with_formulas(paragraph, number)}</p>")
    return "".join(blocks)


def with_papers(plain_text: str) -> str:
    """Text as HTML, in which only [BS] and [GM] are markup."""
    return _PAPER.sub(_paper_button, escape(plain_text, quote=False))


def written(value: float) -> str:
    """A number as a text shows it."""
    if isinstance(value, Given):
        return f"{value:,.12g}".replace("-", "−")
    return f"{value:,}" if isinstance(value, int) else words.figure(value)


def _paragraphs(text: str) -> list[str]:
    """Each on one line. The place of a picture is a paragraph of its own."""
    separated = _PICTURE.sub("\n\\g<0>\n", text.replace(_PLACEHOLDER, ""))
    return [" ".join(one.split()) for one in re.split(r"\n\s*\n", separated) if one.strip()]


def _quoted(match: re.Match[str], number: Numbers) -> str:
    value = number(match["scene"].lower(), match["name"].lower())
    if value is None:
        raise InputError(f"The lesson quotes {match[0]}, which has no value at that link.")
    if isinstance(value, str):
        return value
    return words.percent(value) if match["percent"] and math.isfinite(value) else written(value)


def _marked_up(text: str, number: Numbers, format: int) -> str:
    pattern = NUMBER if format == 1 else ANY_NUMBER
    filled = pattern.sub(lambda match: _quoted(match, number), " ".join(text.split()))
    formatted = _BOLD.sub(r"<b>\1</b>", _POWER.sub(r"<sup>\1</sup>", escape(filled, quote=False)))
    with_terms = TERM.sub(_term_button, formatted)
    return with_terms if format == 1 else _PAPER.sub(_paper_button, with_terms)


def _with_formulas(paragraph: str, number: Numbers) -> str:
    formulas = []

    def set_aside(match: re.Match[str]) -> str:
        if match.lastgroup is None:
            return "$"
        formulas.append(_formula(match, number))
        return _PLACEHOLDER

    parts = _marked_up(_FORMULA.sub(set_aside, paragraph), number, format=2).split(_PLACEHOLDER)
    return "".join(part + formula for part, formula in zip(parts, [*formulas, ""], strict=True))


def _formula(match: re.Match[str], number: Numbers) -> str:
    """A match of `_FORMULA` as MathML. A number in it is one group, as in \\frac{after.n}{2}."""
    source = match["displayed"] or match["inline"]
    filled = ANY_NUMBER.sub(lambda one: rf"{{\text{{{_quoted(one, number)}}}}}", source)
    return latex.mathml(filled, is_displayed=match["displayed"] is not None)


def _term_button(match: re.Match[str]) -> str:
    """The button that opens a term's meaning. The match is in text that is already escaped."""
    term = term_of(match).replace('"', "&quot;")
    label = match["shown"] or match["term"]
    return f'<button class="ml-term" data-term="{term}">{label}</button>'


def _paper_button(match: re.Match[str]) -> str:
    return f'<button class="ml-term" data-term="{match[0]}">{match[0]}</button>'


def flaws(
    text: str, offered: Mapping[str, Sequence[str]], format: int, *, pictures: int = 0
) -> Iterator[Flaw]:
    """The mistakes in a text that can quote the numbers ``offered`` by each scene."""
    outside_formulas = text
    if format > 1:
        yield from _flaws_of_pictures(text, pictures)
        text = _PICTURE.sub("", text)
        yield from _flaws_of_formulas(text)
        outside_formulas = "\n".join(_FORMULA.sub(_PLACEHOLDER, one) for one in _paragraphs(text))
    for match in TERM.finditer(outside_formulas):
        if (term := term_of(match)) not in glossary.TERMS:
            cause = f"{as_code(term)} is not in the glossary.{suggestion(term, glossary.TERMS)}"
            yield Flaw(cause, excerpt=match[0], is_new=False)
    for match in ANY_NUMBER.finditer(text):
        scene, name = match["scene"].lower(), match["name"].lower()
        if scene not in offered:
            starts = " or ".join(f"`{one}`" for one in offered)
            remedy = f"Here the word before the dot must be {starts}."
            if scene == "picture" and format > 1:
                remedy = "The place of a picture needs a line of its own."
            yield Flaw(f"{as_code(match[0])} is not a number. {remedy}", excerpt=match[0])
        elif name not in offered[scene]:
            listed = ", ".join(f"`{number}`" for number in offered[scene])
            cause = f"that link has no number {as_code(match['name'])}. It has {listed}."
            yield Flaw(cause, excerpt=match[0], is_new=False)
    yield from _flaws_of_leftovers(
        ANY_NUMBER.sub("", TERM.sub("", outside_formulas)), offered, format
    )


def _flaws_of_leftovers(rest: str, offered: Collection[str], format: int) -> Iterator[Flaw]:
    """Parts of markup in the ``rest`` of a text, from which all whole markup has been removed."""
    if match := re.search(r"\[\[[\w ]{0,20}|(?<!\[)\b[^\W\d]{1,20}\]\]", rest):
        cause = f"{as_code(match[0])} is not a whole term. Write `[[term]]` or `[[term|words]]`."
        yield Flaw(cause, excerpt=match[0].split(" ")[0])
    scenes = "|".join(offered)
    if match := re.search(rf"(?i)\{{\s*(?:{scenes})\b[\w.]*|\b(?:{scenes})\.\w+%?\}}", rest):
        example = f"`{{{next(iter(offered))}.n}}`"
        cause = f"{as_code(match[0])} is incomplete. A number is written like {example}."
        yield Flaw(cause, excerpt=match[0])
    if format > 1 and (match := re.search(r"\\[a-zA-Z]{2,}", rest)) and latex.is_command(match[0]):
        yield Flaw(f"{as_code(match[0])} needs a `$` on each side.", excerpt=match[0])


def _flaws_of_pictures(text: str, pictures: int) -> Iterator[Flaw]:
    unplaced = set(range(1, pictures + 1))
    for match in _PICTURE.finditer(text):
        if int(match[1]) not in unplaced:
            cause = f"this text has {words.count(pictures, 'picture')} to place, each once."
            yield Flaw(cause, excerpt=match[0].strip())
        unplaced.discard(int(match[1]))


def _flaws_of_formulas(text: str) -> Iterator[Flaw]:
    for paragraph in _paragraphs(text):
        if "$" in _FORMULA.sub("", paragraph):
            cause = "a `$` in this paragraph has no partner. A dollar sign is written `\\$`."
            yield Flaw(cause, excerpt=" ".join(paragraph.split()[:3]))
            continue
        for match in _FORMULA.finditer(paragraph):
            try:
                if match.lastgroup:
                    _formula(match, lambda scene, name: 1)
            except InputError as error:
                yield Flaw(str(error), excerpt=match[0][:20])
