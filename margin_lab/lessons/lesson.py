"""The record of a lesson, and its reader. docs/lessons.md describes the file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from ..model.words import as_code
from . import exercise, prose, scenes, toml_file
from .exercise import Exercise
from .toml_file import Mistake, Table

FORMATS = (1, 2)
MAX_EXERCISES = 5
_MAX_WARNINGS = 5
"""Of one text. More would only hide those of the other texts."""

_ALWAYS = ("format", "title", "before", "text")
_PREDICTION = ("after", "question", "choices", "answer", "explanation")
"""Format 2 takes all of these keys, or none."""
_SINCE_FORMAT_2 = ("chapter", "statement", "exercise")


@dataclass(frozen=True, kw_only=True)
class Statement:
    """A formal statement, which is folded away under its title."""

    title: str
    text: str
    source: str


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """A page shows ``before`` with the text and the question, then ``after`` with the explanation.

    Each of these two scenes is one or two links. The numbers in the prose, and "Try it in the lab",
    use a scene's last link. ``answer`` is an index into ``choices``. A lesson without a question
    has no ``after``. ``warnings`` are mistakes with which a file of format 1 has always opened.
    """

    key: str
    format: int
    title: str
    before: tuple[str, ...]
    text: str
    after: tuple[str, ...] = ()
    question: str = ""
    choices: tuple[str, ...] = ()
    answer: int = 0
    explanation: str = ""
    source: str = ""
    chapter: str = ""
    statements: tuple[Statement, ...] = ()
    exercises: tuple[Exercise, ...] = ()
    warnings: tuple[str, ...] = field(default=(), compare=False, repr=False)

    @property
    def scenes(self) -> dict[str, tuple[str, ...]]:
        """The links of each scene that it has, in order."""
        return {"before": self.before} | ({"after": self.after} if self.after else {})


def read(key: str, content: bytes) -> Lesson:
    """A lesson from its file. An InputError gives the line and the cause, in Markdown."""
    table = toml_file.read(content)
    format = _check_keys(table)
    warnings = list(islice(toml_file.swallowed_commands(table.source), _MAX_WARNINGS))
    if warnings and format > 1:
        raise warnings[0]
    lesson = Lesson(
        key=key,
        format=format,
        title=table.text("title"),
        before=scenes.read(table, "before", format),
        text=table.text("text"),
        source=table.optional_text("source"),
        chapter=table.optional_text("chapter"),
    )
    if "after" in table.values:
        lesson = _with_prediction(lesson, table)
    for name, scene in (("text", lesson.before), ("question", ()), ("explanation", lesson.after)):
        warnings += _check_prose(lesson, table, name, beside=scene)
    if format > 1:
        _check_plain(table, "title", "chapter", "choices", "source")
    return replace(
        lesson,
        statements=tuple(_statements(lesson, table)),
        exercises=_exercises(lesson, table),
        warnings=tuple(map(str, warnings)),
    )


def _check_keys(table: Table) -> int:
    """Refuse another format, an unknown key and a missing key, in that order. Give the format."""
    written = table.values.get("format", FORMATS[-1])
    if not isinstance(written, int | str) or str(written) not in map(str, FORMATS):
        cause = "this release reads formats 1 and 2. A later format needs a later Margin Lab."
        raise table.mistake("format", cause)
    format = int(written)
    if format == 1:
        for key in table.values.keys() & set(_SINCE_FORMAT_2):
            raise table.mistake(key, f"`{key}` needs `format = 2`.")
    has_question = format == 1 or any(key in table.values for key in _PREDICTION)
    required = (*_ALWAYS, *_PREDICTION) if has_question else _ALWAYS
    table.check_keys(required=required, optional=(*_PREDICTION, "source", *_SINCE_FORMAT_2))
    return format


def _with_prediction(lesson: Lesson, table: Table) -> Lesson:
    choices = table.texts("choices")
    folded_choices = [choice.casefold() for choice in choices]
    if len(set(folded_choices)) < len(choices) or not 2 <= len(choices) <= 6:
        cause = '`choices` must list 2 to 6 different answers, as in ["a", "b"].'
        raise table.mistake("choices", cause)
    answer = table.text("answer").casefold()
    if answer not in folded_choices:
        cause = "`answer` must repeat the right one of the choices, word for word."
        raise table.mistake("answer", cause)
    return replace(
        lesson,
        after=scenes.read(table, "after", lesson.format),
        question=table.text("question"),
        choices=choices,
        answer=folded_choices.index(answer),
        explanation=table.text("explanation"),
    )


def _check_prose(
    lesson: Lesson, table: Table, key: str, *, beside: tuple[str, ...] = ()
) -> list[Mistake]:
    """Raise a mistake in a text that stands ``beside`` some links, or give it as a warning."""
    offered = {
        scene: scenes.follow(addresses[-1]).numbers(lesson.format)
        for scene, addresses in lesson.scenes.items()
    }
    pictures = sum(len(scenes.follow(address).plot_indices) for address in beside)
    flaws = prose.flaws(table.optional_text(key), offered, lesson.format, pictures=pictures)
    warnings: list[Mistake] = []
    for flaw in flaws:
        if lesson.format > 1 or not flaw.is_new:
            raise table.mistake(key, flaw.cause, excerpt=flaw.excerpt)
        if len(warnings) < _MAX_WARNINGS:
            warnings.append(table.mistake(key, flaw.cause, excerpt=flaw.excerpt))
    return warnings


def _check_plain(table: Table, *keys: str) -> None:
    """Refuse markup where it would be shown as it is written."""
    for key in keys:
        for text in table.texts(key) if table.values.get(key) else ():
            markup = re.search(r"\$[^$]+\$|\[\[", text) or prose.ANY_NUMBER.search(text)
            if markup:
                cause = f"`{key}` is plain text, so it cannot have {as_code(markup[0])}."
                raise table.mistake(key, cause, excerpt=markup[0])


def _statements(lesson: Lesson, file: Table) -> Iterator[Statement]:
    for table in file.tables("statement", "a statement"):
        table.check_keys(required=("title", "text"), optional=("source",))
        _check_plain(table, "title", "source")
        text = table.text("text")
        _check_prose(lesson, table, "text")
        yield Statement(title=table.text("title"), text=text, source=table.optional_text("source"))


def _exercises(lesson: Lesson, file: Table) -> tuple[Exercise, ...]:
    tables = list(file.tables("exercise", "an exercise"))
    if len(tables) > MAX_EXERCISES:
        cause = f"a lesson can have {MAX_EXERCISES} exercises. Split it in two."
        raise Mistake(file.source, tables[MAX_EXERCISES].start, cause)
    for table in tables:
        _check_plain(table, "title")
    return tuple(
        exercise.read(
            table,
            default_title=f"Exercise {number}" if len(tables) > 1 else "Exercise",
            default_link=(lesson.after or lesson.before)[-1],
        )
        for number, table in enumerate(tables, start=1)
    )
