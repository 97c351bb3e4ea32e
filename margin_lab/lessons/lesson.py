"""The record of a lesson, and its reader. docs/lessons.md describes the file."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from core import InputError

from ..model.words import as_code
from ..views import catalogue
from . import glossary, prose, quantities

FORMAT = 1
MOST_BYTES = 100_000
_REQUIRED = ("format", "title", "before", "after", "text", "question", "choices", "answer",
             "explanation")  # fmt: skip
_KEYS = (*_REQUIRED, "source")
PROSE = ("text", "question", "explanation")


@dataclass(frozen=True)
class Lesson:
    """Show ``before``, ask ``question``, reveal ``after``. ``answer`` is a place in ``choices``.

    A scene is one or two links. The numbers in the prose, and "Try it in the lab", use the last.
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


class _Fault(Exception):
    """What is wrong with a ``key``, in Markdown, and the ``text`` in its value that is at fault."""

    def __init__(self, key: str, cause: str, text: str = "") -> None:
        self.key, self.cause, self.text = key, cause, text


def read(key: str, content: bytes) -> Lesson:
    """A lesson from its file. An InputError gives the line and the cause, in Markdown."""
    if len(content) > MOST_BYTES:
        raise InputError(f"it is over {MOST_BYTES // 1000} kB. Split it into several lessons.")
    try:
        source = content.decode("utf-8-sig")
        values = {name.lower(): value for name, value in tomllib.loads(source).items()}
        return _checked(key, values)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line}: the file is not UTF-8. Save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rstrip(")").rpartition(" (at ")
        place = place.replace("end of document", f"line {len(source.splitlines())}")
        raise InputError(
            f"{place}: this is not TOML: {as_code(cause)}. Text needs straight quotes, and three "
            "of them on each side if it runs over several lines."
        ) from None
    except _Fault as fault:
        raise InputError(f"line {_line_of(fault, source)}: {fault.cause}") from None


def _line_of(fault: _Fault, source: str) -> int:
    """A key that is missing is missing at the end."""
    key = re.search(rf"(?im)^[ \t\[\"']*{re.escape(fault.key)}\b", source)
    at = max(key.start(), source.find(fault.text, key.start())) if key else len(source.rstrip())
    return source.count("\n", 0, at) + 1


def _perhaps(word: str, known: Any) -> str:
    return "".join(f" Did you mean `{one}`?" for one in get_close_matches(word, list(known), 1))


def _checked(key: str, values: dict[str, Any]) -> Lesson:
    if str(values.get("format", FORMAT)) != str(FORMAT):
        cause = f"this release reads format {FORMAT}, and the file is {as_code(values['format'])}."
        raise _Fault("format", f"{cause} A later format needs a later Margin Lab.")
    for name in values.keys() - _KEYS:
        raise _Fault(name, f"a lesson has no {as_code(name)}.{_perhaps(name, _KEYS)}")
    for name in (name for name in _REQUIRED if name not in values):
        example = f"`format = {FORMAT}`" if name == "format" else f"a line for `{name}`"
        raise _Fault(name, f"the file ends without `{name}`. Add {example}.")
    words = {name: _text(name, values[name]) for name in ("title", *PROSE)}
    scenes = {name: _links(name, values[name]) for name in ("before", "after")}
    choices = tuple(_text("choices", one) for one in _listed(values["choices"]))
    plain = [choice.casefold() for choice in choices]
    if not 2 <= len(set(plain)) == len(plain) <= 6:
        raise _Fault("choices", '`choices` must list 2 to 6 different answers, as in ["a", "b"].')
    if (answer := _text("answer", values["answer"]).casefold()) not in plain:
        raise _Fault("answer", "`answer` must repeat the right one of the choices, word for word.")
    for name in PROSE:
        for fault in _prose_faults(name, words[name], scenes):
            raise fault
    source = _text("source", values["source"]) if values.get("source") else ""
    return Lesson(
        key, words["title"], scenes["before"], scenes["after"], words["text"], words["question"],
        choices, plain.index(answer), words["explanation"], source,
    )  # fmt: skip


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _text(name: str, value: Any) -> str:
    if (
        isinstance(value, bool)
        or not isinstance(value, str | int | float)
        or not str(value).strip()
    ):
        raise _Fault(name, f"`{name}` must be some text in quotes.")
    return str(value).strip()


def _links(name: str, value: Any) -> tuple[str, ...]:
    links = tuple(_text(name, one) for one in _listed(value))
    if len(links) not in (1, 2):
        raise _Fault(name, f"`{name}` must be a link, or a list of two.")
    for address in links:
        try:
            notices = catalogue.follow(address)[1].notices
        except InputError as unknown:
            raise _Fault(name, as_code(unknown, 250), address) from None
        if notices:
            raise _Fault(name, notices[0].cause, address)
    return links


def _prose_faults(name: str, text: str, scenes: dict[str, tuple[str, ...]]) -> Iterator[_Fault]:
    for found in prose.TERM.finditer(text):
        if (term := prose.term_of(found)) not in glossary.TERMS:
            cause = f"{as_code(term)} is not in the glossary.{_perhaps(term, glossary.TERMS)}"
            yield _Fault(name, cause, found[0])
    for found in prose.NUMBER.finditer(text):
        offered = quantities.offered(catalogue.follow(scenes[found["scene"].lower()][-1])[1])
        if found["name"].lower() not in offered:
            cause = f"that link has no number {as_code(found['name'])}."
            yield _Fault(
                name, f"{cause} It has {', '.join(f'`{one}`' for one in offered)}.", found[0]
            )
