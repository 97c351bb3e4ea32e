"""The record of a numeric exercise, and its reader. `frames/variants.py` draws its variants."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core import InputError
from core.distributions.formula import Formula

from ..model.control_types import GridNumber, Number, Seed
from ..model.words import as_code
from . import prose, quantities, scenes
from .toml_file import Table, suggestion

SCENE = "exercise"
"""The word before the dot in its numbers, as in {exercise.alpha}."""

MAX_VALUES = 1000
"""The most values that one setting may take."""

_MAX_DEFINITIONS = 10
_VARIABLE = re.compile(r"(?<![\w.])[A-Za-z_]\w*\b(?!\s*\()")
_CONSTANTS = {"pi": math.pi, "e": math.e}
_ROUNDING_ERROR = 1e-9


@dataclass(frozen=True, kw_only=True)
class Tolerance:
    """How far a right answer may be from the true one: by ``amount``, or by that share of it."""

    amount: float
    is_relative: bool

    def around(self, answer: float) -> float:
        return self.amount * abs(answer) if self.is_relative else self.amount

    def accepts(self, guess: float, answer: float) -> bool:
        return abs(guess - answer) <= self.around(answer) * (1 + _ROUNDING_ERROR)

    def __str__(self) -> str:
        amount = prose.written(prose.Given(100 * self.amount if self.is_relative else self.amount))
        return f"{amount}%" if self.is_relative else amount


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """A question about the view at ``link``, with other values of some of its settings each time.

    ``varied`` has the name and the values of each such setting. ``definitions`` has the name and
    the formula of each number that is worked out from the view's. ``answer`` names a number of
    either kind. If it ``uses_lab``, the student gets the link with the question, and otherwise
    with the solution.
    """

    title: str
    link: str
    varied: tuple[tuple[str, tuple[float, ...]], ...]
    definitions: tuple[tuple[str, str], ...]
    question: str
    answer: str
    tolerance: Tolerance
    solution: str
    uses_lab: bool


def variables(formula: str) -> set[str]:
    """The names of the numbers that a definition needs."""
    return {name.lower() for name in _VARIABLE.findall(formula)} - _CONSTANTS.keys()


def evaluate(formula: str, numbers: Mapping[str, float]) -> float:
    """A definition's value, or NaN. It has the arithmetic of a typed η."""

    def literal(match: re.Match[str]) -> str:
        value = float({**_CONSTANTS, **numbers}[match[0].lower()])
        return f"({value!r})" if math.isfinite(value) else f"({np.sign(value):g}/0)"

    return float(Formula(_VARIABLE.sub(literal, formula), "A definition")(np.zeros((1, 2)))[0])


def read(table: Table, *, default_title: str, default_link: str) -> Exercise:
    """The exercise of an [[exercise]] table. The first mistake is raised."""
    table.check_keys(
        required=("vary", "question", "answer", "tolerance", "solution"),
        optional=("title", "link", "define", "uses_lab"),
    )
    addresses = scenes.read(table, "link", format=2) if "link" in table.values else [default_link]
    followed = scenes.follow(addresses[0])
    if len(addresses) > 1 or followed.chunks or followed.link.view.is_study:
        raise table.mistake("link", "an exercise needs one `link`, to a view that runs no study.")
    controls = quantities.settings(followed.link, format=2)
    varied = _varied(table, controls)
    definitions = _definitions(table, followed.numbers(format=2))
    offered = [*followed.numbers(format=2), *definitions]
    answer = table.text("answer").lower()
    answers = [name for name in offered if name not in controls]
    if answer not in answers:
        listed = ", ".join(f"`{name}`" for name in answers) or "none, so `define` one"
        raise table.mistake("answer", f"`answer` must name a result of the link. It has {listed}.")
    if not isinstance(table.values.get("uses_lab", False), bool):
        raise table.mistake("uses_lab", "`uses_lab` must be true or false, without quotes.")
    exercise = Exercise(
        title=table.optional_text("title") or default_title,
        link=addresses[0],
        varied=tuple(varied.items()),
        definitions=tuple(definitions.items()),
        question=table.text("question"),
        answer=answer,
        tolerance=_tolerance(table),
        solution=table.text("solution"),
        uses_lab=table.values.get("uses_lab", False),
    )
    for key in ("question", "solution"):
        for flaw in prose.flaws(table.text(key), {SCENE: [*offered, "answer"]}, format=2):
            raise table.mistake(key, flaw.cause, excerpt=flaw.excerpt)
    if quoted(exercise.question) & {"answer", answer}:
        raise table.mistake("question", "the question quotes its own answer.")
    if not exercise.uses_lab:
        for name in sorted(varied.keys() - quoted(exercise.question)):
            cause = f"`{name}` varies, so quote `{{{SCENE}.{name}}}`, or add `uses_lab = true`."
            raise table.mistake("question", cause)
    return exercise


def quoted(text: str) -> set[str]:
    """The names of the numbers in an exercise's text."""
    return {match["name"].lower() for match in prose.ANY_NUMBER.finditer(text)}


def _varied(
    table: Table, controls: Mapping[str, Number | GridNumber | Seed]
) -> dict[str, tuple[float, ...]]:
    ranges = table.values["vary"]
    if not isinstance(ranges, dict) or not ranges:
        raise table.mistake("vary", "`vary` must name a setting, as in `vary.d = [2, 3, 5]`.")
    varied = {}
    for name, given in ranges.items():
        control = controls.get(name.lower())
        if control is None:
            listed = ", ".join(f"`{one}`" for one in controls)
            cause = f"that link has no slider {as_code(name)}. It has {listed}."
            raise table.mistake("vary", cause, excerpt=name)
        try:
            values = [control.parse(str(value)) for value in _values(control, given)]
        except InputError as allowed:
            cause = f"each value of `{control.name}` must be {allowed}."
            raise table.mistake("vary", cause, excerpt=name) from None
        if not 2 <= len(set(values)) <= MAX_VALUES:
            cause = (
                f"`{control.name}` needs 2 to {MAX_VALUES:,} values: a list, or a range such as "
                "`{ from = 1, to = 3, step = 0.5 }`."
            )
            raise table.mistake("vary", cause, excerpt=name)
        varied[control.name] = tuple(sorted(set(values)))
    return varied


def _values(control: Number | GridNumber | Seed, given: Any) -> Sequence[Any]:
    """Those of a list or of a range, or else none. Without a step, a range has the slider's."""
    if isinstance(given, list):
        return given
    if not isinstance(given, dict) or given.keys() - {"step"} != {"from", "to"}:
        return []
    low, high = (control.parse(str(given[end])) for end in ("from", "to"))
    if "step" not in given and not isinstance(control, Seed):
        return [value for value in control.grid if low <= value <= high]
    step = given.get("step", 1)
    if not isinstance(step, int | float) or not 0 < (high - low) / MAX_VALUES <= step <= high - low:
        return []
    count = math.floor((high - low) / step + _ROUNDING_ERROR) + 1
    return [round(low + index * step, ndigits=10) for index in range(count)]


def _definitions(table: Table, offered: Sequence[str]) -> dict[str, str]:
    """Each may use those before it."""
    given = table.values.get("define", {})
    if not isinstance(given, dict) or len(given) > _MAX_DEFINITIONS:
        cause = f'`define` takes up to {_MAX_DEFINITIONS} lines such as `define.half = "n/2"`.'
        raise table.mistake("define", cause)
    definitions: dict[str, str] = {}
    for name, formula in given.items():
        known = [*offered, *definitions]
        try:
            if not re.fullmatch("[a-z][a-z0-9_]*", name) or name in (*known, *_CONSTANTS, "answer"):
                raise InputError("It needs a new name, of small letters, digits and _.")
            if not isinstance(formula, str):
                raise InputError("It needs a formula in quotes.")
            for unknown in sorted(variables(formula) - set(known)):
                hint = suggestion(unknown, known).replace("`", "")
                raise InputError(f"There is no number {unknown}.{hint}")
            evaluate(formula, dict.fromkeys(known, 1))
        except InputError as error:
            cause = f"{as_code(name)} cannot be defined: {as_code(error, longest=250)}"
            raise table.mistake("define", cause, excerpt=name) from None
        definitions[name] = formula
    return definitions


def _tolerance(table: Table) -> Tolerance:
    text = table.text("tolerance")
    is_relative = text.endswith("%")
    try:
        amount = float(text.removesuffix("%")) / (100 if is_relative else 1)
    except ValueError:
        amount = math.nan
    if not 0 < amount < (1 if is_relative else math.inf):
        cause = '`tolerance` must be a positive number such as `0.005`, or a share such as `"2%"`.'
        raise table.mistake("tolerance", cause)
    return Tolerance(amount=amount, is_relative=is_relative)
