"""Kinds of control. Each knows its values, and how they are spelled in a link."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from core import InputError

Settings = Mapping[str, Any]
"""A value for each control, by name."""


@dataclass(frozen=True, eq=False)
class Control(ABC):
    """``name`` is the control's name in links, and so must never change.

    ``when`` names choices, and the options of each under which this control has an effect.
    Otherwise it is not shown. A link that leaves this control out, but gives one named in
    ``implied_by``, gets the value listed there: older links then keep their meaning.
    """

    name: str
    label: str
    help: str
    default: Any
    when: Mapping[str, tuple[str, ...]] = field(default_factory=dict, kw_only=True)
    implied_by: Mapping[str, Any] = field(default_factory=dict, kw_only=True)

    @abstractmethod
    def parse(self, text: str) -> Any:
        """The value that a link spells this way. An InputError says what is allowed."""

    def spell(self, value: Any) -> str:
        return spell_number(value)

    def applies(self, settings: Settings) -> bool:
        return all(settings[name] in options for name, options in self.when.items())

    @property
    def short(self) -> str:
        """The symbol of a label such as "γ, how far noise lingers", or else the whole label."""
        return self.label.partition(", ")[0]

    def describe(self) -> dict[str, Any]:
        """What the browser needs to draw it."""
        own = {one.name: getattr(self, one.name) for one in fields(self)}
        del own["implied_by"], own["when"]
        kind = type(self).__name__
        return own | {"kind": kind, "short": self.short, "default": self.spell(self.default)}


def spell_number(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return str(value).removesuffix(".0")


def _read_number(text: str, low: float, high: float, whole: bool = False) -> float:
    try:
        value = float(text.replace("−", "-"))
    except ValueError:
        value = math.nan
    if not low <= value <= high or (whole and not value.is_integer()):
        raise InputError(f"{'a whole' if whole else 'a'} number from {low:,.10g} to {high:,.10g}")
    return int(value) if whole else value + 0.0


@dataclass(frozen=True, eq=False)
class Number(Control):
    """A slider. It is over whole numbers if the default is an int."""

    low: float
    high: float
    step: float

    def parse(self, text: str) -> float:
        return _read_number(text, self.low, self.high, isinstance(self.default, int))

    @property
    def rungs(self) -> tuple[float, ...]:
        steps = round((self.high - self.low) / self.step)
        return tuple(round(self.low + place * self.step, 10) for place in range(steps + 1))

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"whole": isinstance(self.default, int)}


@dataclass(frozen=True, eq=False)
class Ladder(Control):
    """A slider over uneven rungs. Any value between the ends may be typed, or given in a link."""

    rungs: tuple[float, ...]

    def parse(self, text: str) -> float:
        return _read_number(text, self.rungs[0], self.rungs[-1], isinstance(self.default, int))

    def describe(self) -> dict[str, Any]:
        ends = {"low": self.rungs[0], "high": self.rungs[-1]}
        return super().describe() | ends | {"whole": isinstance(self.default, int)}


@dataclass(frozen=True, eq=False)
class Seed(Control):
    """A "New sample" button."""

    COUNT = 2**32

    def parse(self, text: str) -> float:
        return _read_number(text, 0, self.COUNT - 1, whole=True)

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"low": 0, "high": self.COUNT - 1, "whole": True}


@dataclass(frozen=True, eq=False)
class _Listed(Control):
    """``options`` map the spelling in a link to the words on the page."""

    options: Mapping[str, str]

    def describe(self) -> dict[str, Any]:
        # As pairs, since a browser sorts keys that look like numbers.
        return super().describe() | {"options": list(self.options.items())}


@dataclass(frozen=True, eq=False)
class Choice(_Listed):
    """One of the options."""

    def parse(self, text: str) -> str:
        if (key := text.strip().lower()) not in self.options:
            raise InputError("one of " + ", ".join(self.options))
        return key

    def spell(self, value: str) -> str:
        return value


@dataclass(frozen=True, eq=False)
class Several(_Listed):
    """Some of the options, as a tuple in their order."""

    def parse(self, text: str) -> tuple[str, ...]:
        keys = {key.strip().lower() for key in text.split(",")} - {"", "none"}
        if not keys <= set(self.options):
            raise InputError("none, or a list with commas from " + ", ".join(self.options))
        return tuple(key for key in self.options if key in keys)

    def spell(self, value: tuple[str, ...]) -> str:
        return ",".join(value) or "none"


@dataclass(frozen=True, eq=False)
class Text(Control):
    """Typed text, such as a formula. What it means is checked where it is used."""

    longest: int

    def parse(self, text: str) -> str:
        if len(text) > self.longest:
            raise InputError(f"at most {self.longest:,} characters long")
        return text.strip()

    def spell(self, value: str) -> str:
        return value


@dataclass(frozen=True, eq=False)
class TreePenalty(Control):
    """A slider along a tree's pruning sequence. None leaves the choice to cross-validation.

    Its stops depend on the sample, so they come with each frame: see ``View.stops``.
    """

    def parse(self, text: str) -> float | None:
        try:
            return None if text.strip().lower() == "cv" else _read_number(text, 0, 1)
        except InputError as error:
            raise InputError(f"cv, or {error}") from None

    def spell(self, value: float | None) -> str:
        return "cv" if value is None else spell_number(value)

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"low": 0, "high": 1, "whole": False}


@dataclass(frozen=True, eq=False)
class Rows(Control):
    """From ``fewest`` to ``most`` things on the map, such as noise regions or a curve's points.

    A link joins each one's ``parts`` with commas, and the things with _. ``build`` makes a thing
    from its numbers, and ``numbers`` takes it apart.
    """

    noun: str
    parts: tuple[Number, ...]
    fewest: int
    most: int
    build: Callable[[list[float]], Any]
    numbers: Callable[[Any], tuple[float, ...]]

    def parse(self, text: str) -> tuple[Any, ...]:
        empty = text.strip().lower() in ("", "none")
        rows = [] if empty else [row.split(",") for row in text.split("_")]
        if not self.fewest <= len(rows) <= self.most or {*map(len, rows)} - {len(self.parts)}:
            some = f"{self.fewest} to" if self.fewest else "none, or up to"
            names = ",".join(part.name for part in self.parts)
            raise InputError(f"{some} {self.most} {self.noun}s joined by _, each written {names}")
        return tuple(self.build(list(map(self._part, self.parts, row))) for row in rows)

    def _part(self, part: Number, text: str) -> float:
        try:
            return part.parse(text)
        except InputError as error:
            raise InputError(f"{self.noun}s whose {part.name} is {error}") from None

    def spell(self, value: tuple[Any, ...]) -> str:
        return "_".join(",".join(map(spell_number, self.numbers(one))) for one in value) or "none"

    def describe(self) -> dict[str, Any]:
        own = {key: value for key, value in super().describe().items() if not callable(value)}
        return own | {"parts": [part.describe() for part in self.parts]}
