"""Lecture format 1: the part of a lecture's link after the #. docs/lectures.md describes it.

Lecturers keep these links, so every name keeps its meaning. Reading loses nothing: a field that
cannot be used is kept as it was written, with a notice. `web/lecture/link.js` writes the format.
"""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import ascii_uppercase
from urllib.parse import parse_qsl

from core import InputError

from ..model.words import as_code

FORMAT = "1"
MAX_STEPS = 100
MAX_LINK_LENGTH = 500_000
"""In characters. It leaves room for long formulas and a long question in every step."""

_SHIPPED = Path(__file__).with_name("lectures")
_POSITION = "at"
"""The number of the step on screen. It is the browser's concern, and no part of the lecture."""
_MAX_NOTICES = 4

Field = tuple[str, str]
"""A name and its value."""


@dataclass(frozen=True, kw_only=True)
class Step:
    """A step as it was written. Its texts are plain text, and its ``notices`` are Markdown.

    ``answer`` is the index of the right choice. ``unused`` holds the fields that were not read.
    """

    link: str
    title: str
    question: str
    choices: tuple[str, ...]
    answer: int | None
    unused: tuple[Field, ...]
    notices: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Lecture:
    """``name`` is that of a shipped lecture, if the link holds nothing else. See also `Step`."""

    name: str
    title: str
    steps: tuple[Step, ...]
    unused: tuple[Field, ...]
    notices: tuple[str, ...]


def read(fragment: str) -> Lecture:
    """The lecture that a link gives after its #. Only one that is too large is refused."""
    if len(fragment) > MAX_LINK_LENGTH:
        raise InputError(
            f"A lecture's link can have {MAX_LINK_LENGTH:,} characters. Split it in two."
        )
    fields = [one for one in parse_qsl(fragment, keep_blank_values=True) if one[0] != _POSITION]
    name = ""
    if fields and fields[0][0] == "lecture" and fields[0][1] in shipped():
        name = fields[0][1] if len(fields) == 1 else ""
        fields[:1] = shipped()[fields[0][1]]

    heading: list[Field] = []
    steps: list[list[Field]] = []
    for field in fields:
        if field[0] == "step":
            steps.append([])
        (steps[-1] if steps else heading).append(field)
    if len(steps) > MAX_STEPS:
        raise InputError(
            f"A lecture can have {MAX_STEPS} steps, and this has {len(steps):,}. Split it in two."
        )
    title = _take(heading, "title")
    return Lecture(
        name=name,
        title=title,
        steps=tuple(map(_step, steps)),
        unused=tuple(heading),
        notices=_notices([field for field in heading if field != ("format", FORMAT)]),
    )


@cache
def shipped() -> dict[str, list[Field]]:
    """The fields of each lecture that comes with the lab, by its name."""
    lectures = {}
    for path in sorted(_SHIPPED.glob("*.toml")):
        content = tomllib.loads(path.read_text(encoding="utf-8"))
        fields = [("title", content["title"])]
        for step in content["steps"]:
            fields.append(("step", step.pop("link")))
            fields += [("choice", choice) for choice in step.pop("choices", [])]
            fields += step.items()
        lectures[path.stem] = fields
    return lectures


def _step(fields: list[Field]) -> Step:
    link, title, question = (_take(fields, name) for name in ("step", "title", "question"))
    choices = tuple(value for name, value in fields if name == "choice")
    unused = [field for field in fields if field[0] != "choice"]
    indices = dict(zip(ascii_uppercase, range(len(choices)), strict=False))
    letter = next((value for name, value in unused if name == "answer"), "")
    answer = indices.get(letter.strip().upper())
    if answer is not None:
        _take(unused, "answer")
    return Step(
        link=link,
        title=title,
        question=question,
        choices=choices,
        answer=answer,
        unused=tuple(unused),
        notices=_notices(unused),
    )


def _take(fields: list[Field], name: str) -> str:
    """Remove the first field of this name, and return its value. Without one, it is empty."""
    for field in fields:
        if field[0] == name:
            fields.remove(field)
            return field[1]
    return ""


def _notices(unused: list[Field]) -> tuple[str, ...]:
    remedies = {
        "answer": "Give one answer, as the letter of a choice: A for the first.",
        "format": f"This release reads format {FORMAT}, so parts of the lecture may be missing.",
        "lecture": f"It must come first, and name one of {', '.join(map(as_code, shipped()))}.",
        **dict.fromkeys(("title", "question", "choice"), "It is repeated, or precedes its step."),
    }
    otherwise = "If it belongs to a step's link, write each & in that link as %26."
    return tuple(
        f"The lecture's {as_code(f'{name}={value}')} is not used. {remedies.get(name, otherwise)}"
        for name, value in unused[:_MAX_NOTICES]
    )
