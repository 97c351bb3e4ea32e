"""Reads what a lecturer's browser or a phone sends. Anything amiss raises an InputError."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import orjson

from core import InputError

from . import limits

Value = TypeVar("Value")
Message = dict[str, Any]

_MAX_MESSAGE_LENGTH = 250_000
"""Enough for the longest question with a full vote's ballots."""
_MAX_SEQUENCE = 2**31
_IDENTIFIER = re.compile(r"[0-9a-f]{16,32}")
_UNREADABLE = "The server cannot read this page's message. Reload the page."


class Ballot(NamedTuple):
    """``sequence`` counts the changes that a phone has made, so the greater is the newer."""

    choice: int
    sequence: int


@dataclass(frozen=True, kw_only=True)
class Question:
    """``html`` is the text with its formulas, or empty. Phones take it as untrusted."""

    text: str
    html: str
    choices: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Solution:
    """``answer`` is None for a poll. ``link`` is relative to the server's base address."""

    answer: int | None
    link: str


@dataclass(frozen=True, kw_only=True)
class RoundState:
    """One vote on one question. The server is given the solution only once it is revealed."""

    id: str
    question: Question
    is_open: bool
    solution: Solution | None


def parse(text: str | None) -> Message:
    if text is not None and len(text) > _MAX_MESSAGE_LENGTH:
        raise InputError("This question is too long for a vote. Shorten it.")
    try:
        return _of_type(dict, orjson.loads(text or ""))
    except orjson.JSONDecodeError:
        raise InputError(_UNREADABLE) from None


def identifier(value: Any) -> str:
    """A key, a phone's token, a voter's pseudonym or a round's id."""
    if not _IDENTIFIER.fullmatch(_of_type(str, value)):
        raise InputError(_UNREADABLE)
    return value


def ballot(value: Any) -> Ballot:
    if len(_of_type(list, value)) != 2:
        raise InputError(_UNREADABLE)
    choice, sequence = value
    return Ballot(_index(choice, limits.MAX_CHOICES), _index(sequence, _MAX_SEQUENCE))


def ballots(value: Any) -> dict[str, Ballot]:
    return {identifier(voter): ballot(one) for voter, one in _of_type(dict, value).items()}


def round_state(value: Any) -> RoundState:
    fields = _of_type(dict, value)
    question = _question(_of_type(dict, fields.get("question")))
    solution = fields.get("solution")
    return RoundState(
        id=identifier(fields.get("id")),
        question=question,
        is_open=_of_type(bool, fields.get("is_open")) and solution is None,
        solution=None if solution is None else _solution(_of_type(dict, solution), question),
    )


def _question(fields: Message) -> Question:
    choices = _of_type(list, fields.get("choices"))
    if not 2 <= len(choices) <= limits.MAX_CHOICES:
        raise InputError(
            f"A vote needs 2 to {limits.MAX_CHOICES} choices, and this question has {len(choices)}."
        )
    return Question(
        text=_text(fields.get("text"), "The question", limits.MAX_QUESTION_LENGTH),
        html=_text(fields.get("html", ""), "The question's markup", limits.MAX_MARKUP_LENGTH),
        choices=tuple(_text(one, "A choice", limits.MAX_CHOICE_LENGTH) for one in choices),
    )


def _solution(fields: Message, question: Question) -> Solution:
    answer = fields.get("answer")
    return Solution(
        answer=None if answer is None else _index(answer, len(question.choices)),
        link=_text(fields.get("link"), "The picture's link", limits.MAX_LINK_LENGTH),
    )


def _text(value: Any, name: str, limit: int) -> str:
    if len(_of_type(str, value)) > limit:
        raise InputError(
            f"{name} has {len(value):,} characters, and a vote allows {limit:,}. Shorten it."
        )
    return value


def _index(value: Any, length: int) -> int:
    if not 0 <= _of_type(int, value) < length:
        raise InputError(_UNREADABLE)
    return value


def _of_type(kind: type[Value], value: Any) -> Value:
    if type(value) is not kind:  # To isinstance, True would be an int.
        raise InputError(_UNREADABLE)
    return value
