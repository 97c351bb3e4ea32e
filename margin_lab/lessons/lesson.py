"""The record of a lesson, and its reader. docs/lessons.md describes the file."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from core import InputError

from ..model.words import as_code
from ..views import catalogue
from . import glossary, prose, quantities

FORMAT = 1
MAX_BYTES = 100_000

_REQUIRED_KEYS = (
    "format", "title", "before", "after", "text", "question", "choices", "answer", "explanation",
)  # fmt: skip
_KEYS = (*_REQUIRED_KEYS, "source")
PROSE = ("text", "question", "explanation")
"""The keys whose text may hold markup."""


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """A page shows ``before`` with the text and the question, then ``after`` with the explanation.

    Each of these two scenes is one or two links. The numbers in the prose, and "Try it in the lab",
    use a scene's last link. ``answer`` is an index into ``choices``.
    """

    key: str
    title: str
    before: tuple[str, ...]
    after: tuple[str, ...]
    text: str
    question: str
    choices: tuple[str, ...]
    answer: int
    explanation: str
    source: str = ""


class _InvalidValue(Exception):
    """A mistake under one ``key`` of the file. ``cause`` explains it, in Markdown.

    ``excerpt`` is the part of the value that is wrong, by which its line can be found.
    """

    def __init__(self, key: str, cause: str, *, excerpt: str = "") -> None:
        self.key = key
        self.cause = cause
        self.excerpt = excerpt


def read(key: str, content: bytes) -> Lesson:
    """A lesson from its file. An InputError gives the line and the cause, in Markdown."""
    if len(content) > MAX_BYTES:
        raise InputError(f"it is over {MAX_BYTES // 1000} kB. Split it into several lessons.")
    try:
        source = content.decode("utf-8-sig")
        values = {name.lower(): value for name, value in tomllib.loads(source).items()}
        return _validate(key, values)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line}: the file is not UTF-8. Save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        cause, _, position = str(error).rstrip(")").rpartition(" (at ")
        position = position.replace("end of document", f"line {len(source.splitlines())}")
        raise InputError(
            f"{position}: this is not TOML: {as_code(cause)}. Text needs straight quotes, and "
            "three of them on each side if it runs over several lines."
        ) from None
    except _InvalidValue as error:
        raise InputError(f"line {_line_number(error, source)}: {error.cause}") from None


def _line_number(error: _InvalidValue, source: str) -> int:
    """The line of the error's excerpt, or else of its key. A missing key is on the last line."""
    key = re.search(rf"(?im)^[ \t\[\"']*{re.escape(error.key)}\b", source)
    if key:
        offset = max(key.start(), source.find(error.excerpt, key.start()))
    else:
        offset = len(source.rstrip())
    return source.count("\n", 0, offset) + 1


def _suggestion(word: str, known: Iterable[str]) -> str:
    """A question to append that names the closest known word, if one is close."""
    closest = get_close_matches(word, list(known), n=1)
    return f" Did you mean `{closest[0]}`?" if closest else ""


def _validate(key: str, values: dict[str, Any]) -> Lesson:
    """The lesson with these values of a TOML file. The first mistake raises `_InvalidValue`."""
    _check_keys(values)
    texts = {name: _text(name, values[name]) for name in ("title", *PROSE)}
    scenes = {name: _links(name, values[name]) for name in ("before", "after")}
    choices = tuple(_text("choices", choice) for choice in _as_list(values["choices"]))
    folded_choices = [choice.casefold() for choice in choices]
    if len(set(folded_choices)) < len(choices) or not 2 <= len(choices) <= 6:
        cause = '`choices` must list 2 to 6 different answers, as in ["a", "b"].'
        raise _InvalidValue("choices", cause)
    answer = _text("answer", values["answer"]).casefold()
    if answer not in folded_choices:
        cause = "`answer` must repeat the right one of the choices, word for word."
        raise _InvalidValue("answer", cause)
    for name in PROSE:
        _check_terms(name, texts[name])
        _check_numbers(name, texts[name], scenes)
    return Lesson(
        key=key,
        title=texts["title"],
        before=scenes["before"],
        after=scenes["after"],
        text=texts["text"],
        question=texts["question"],
        choices=choices,
        answer=folded_choices.index(answer),
        explanation=texts["explanation"],
        source=_text("source", values["source"]) if values.get("source") else "",
    )


def _check_keys(values: dict[str, Any]) -> None:
    """Refuse another format, an unknown key and a missing key, in that order."""
    if str(values.get("format", FORMAT)) != str(FORMAT):
        cause = f"this release reads format {FORMAT}, and the file is {as_code(values['format'])}."
        raise _InvalidValue("format", f"{cause} A later format needs a later Margin Lab.")
    for name in values:
        if name not in _KEYS:
            raise _InvalidValue(name, f"a lesson has no {as_code(name)}.{_suggestion(name, _KEYS)}")
    for name in _REQUIRED_KEYS:
        if name not in values:
            example = f"`format = {FORMAT}`" if name == "format" else f"a line for `{name}`"
            raise _InvalidValue(name, f"the file ends without `{name}`. Add {example}.")


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _text(name: str, value: Any) -> str:
    """The value of the key ``name`` as text that is not blank. A number is accepted too."""
    is_text_or_number = isinstance(value, str | int | float) and not isinstance(value, bool)
    if not is_text_or_number or not str(value).strip():
        raise _InvalidValue(name, f"`{name}` must be some text in quotes.")
    return str(value).strip()


def _links(name: str, value: Any) -> tuple[str, ...]:
    """The one or two links of a scene. Each must open a view with no setting refused."""
    links = tuple(_text(name, link) for link in _as_list(value))
    if len(links) not in (1, 2):
        raise _InvalidValue(name, f"`{name}` must be a link, or a list of two.")
    for address in links:
        try:
            _, link = catalogue.follow(address)
        except InputError as error:
            raise _InvalidValue(name, as_code(error, longest=250), excerpt=address) from None
        if link.notices:
            raise _InvalidValue(name, link.notices[0].cause, excerpt=address)
    return links


def _check_terms(name: str, text: str) -> None:
    """Refuse a [[term]] that is not in the glossary."""
    for match in prose.TERM.finditer(text):
        term = prose.term_of(match)
        if term not in glossary.TERMS:
            cause = f"{as_code(term)} is not in the glossary.{_suggestion(term, glossary.TERMS)}"
            raise _InvalidValue(name, cause, excerpt=match[0])


def _check_numbers(name: str, text: str, scenes: dict[str, tuple[str, ...]]) -> None:
    """Refuse a {scene.number} that the scene's last link does not offer."""
    for match in prose.NUMBER.finditer(text):
        _, link = catalogue.follow(scenes[match["scene"].lower()][-1])
        offered = quantities.offered(link)
        if match["name"].lower() not in offered:
            listed = ", ".join(f"`{number}`" for number in offered)
            cause = f"that link has no number {as_code(match['name'])}. It has {listed}."
            raise _InvalidValue(name, cause, excerpt=match[0])
