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
    """A setting that the user can change.

    Parameters
    ----------
    name
        Its name in links, which must never change.
    label, help
        The words beside its widget, and those that a tap on them shows.
    default
        Its value where a link gives none.
    when
        Names of `Choice` controls, each with the options under which this control has an effect.
        Under other options it is not shown.
    implied_by
        Names of other controls, each with the value that this one takes if a link gives that
        control and not this one. A link that gives a cell side can thus mean "use this side".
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
        """The text for this value in a link. It is the inverse of `parse`."""
        return spell_number(value)

    def applies(self, settings: Settings) -> bool:
        """Whether it has an effect at these settings."""
        return all(settings[name] in options for name, options in self.when.items())

    @property
    def short(self) -> str:
        """The symbol of a label such as "r, width of the near zone", or else the whole label."""
        return self.label.partition(", ")[0]

    def describe(self) -> dict[str, Any]:
        """What the browser needs to draw it. The class's name, as ``kind``, picks the widget."""
        described = {one.name: getattr(self, one.name) for one in fields(self)}
        del described["implied_by"], described["when"]
        kind = type(self).__name__
        return described | {"kind": kind, "short": self.short, "default": self.spell(self.default)}


def spell_number(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return str(value).removesuffix(".0")


def _parse_number(text: str, *, low: float, high: float, whole: bool) -> float:
    """A number from ``low`` to ``high``. The InputError's text completes "it must be …"."""
    try:
        value = float(text.replace("−", "-"))
    except ValueError:
        value = math.nan
    if not low <= value <= high or (whole and not value.is_integer()):
        raise InputError(f"{'a whole' if whole else 'a'} number from {low:,.10g} to {high:,.10g}")
    return int(value) if whole else value + 0.0  # The sum turns −0.0 into 0.0.


@dataclass(frozen=True, eq=False)
class Number(Control):
    """A slider in even steps. It is over whole numbers if the default is an int."""

    low: float
    high: float
    step: float

    def parse(self, text: str) -> float:
        whole = isinstance(self.default, int)
        return _parse_number(text, low=self.low, high=self.high, whole=whole)

    @property
    def grid(self) -> tuple[float, ...]:
        """The slider's values, rounded so that three steps of 0.1 give 0.3."""
        steps = round((self.high - self.low) / self.step)
        return tuple(round(self.low + index * self.step, ndigits=10) for index in range(steps + 1))

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"whole": isinstance(self.default, int)}


@dataclass(frozen=True, eq=False)
class GridNumber(Control):
    """A slider over the rising values in ``grid``, which need not be evenly spaced.

    Any value between the ends may be typed, or given in a link.
    """

    grid: tuple[float, ...]

    def parse(self, text: str) -> float:
        whole = isinstance(self.default, int)
        return _parse_number(text, low=self.grid[0], high=self.grid[-1], whole=whole)

    def describe(self) -> dict[str, Any]:
        ends = {"low": self.grid[0], "high": self.grid[-1]}
        return super().describe() | ends | {"whole": isinstance(self.default, int)}


@dataclass(frozen=True, eq=False)
class Seed(Control):
    """A random seed, drawn as a "New sample" button."""

    COUNT = 2**32

    def parse(self, text: str) -> float:
        return _parse_number(text, low=0, high=self.COUNT - 1, whole=True)

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"low": 0, "high": self.COUNT - 1, "whole": True}


@dataclass(frozen=True, eq=False)
class _WithOptions(Control):
    """``options`` map the spelling in a link to the words on the page."""

    options: Mapping[str, str]

    def describe(self) -> dict[str, Any]:
        # As pairs, since a browser sorts keys that look like numbers.
        return super().describe() | {"options": list(self.options.items())}


@dataclass(frozen=True, eq=False)
class Choice(_WithOptions):
    """One of the options."""

    def parse(self, text: str) -> str:
        key = text.strip().lower()
        if key not in self.options:
            raise InputError("one of " + ", ".join(self.options))
        return key

    def spell(self, value: str) -> str:
        return value


@dataclass(frozen=True, eq=False)
class Several(_WithOptions):
    """Any number of the options, as a tuple in the order of ``options``."""

    def parse(self, text: str) -> tuple[str, ...]:
        keys = {key.strip().lower() for key in text.split(",")} - {"", "none"}
        if not keys <= set(self.options):
            raise InputError("none, or a list with commas from " + ", ".join(self.options))
        return tuple(key for key in self.options if key in keys)

    def spell(self, value: tuple[str, ...]) -> str:
        return ",".join(value) or "none"


@dataclass(frozen=True, eq=False)
class Text(Control):
    """Typed text of at most ``longest`` characters. What it means is checked where it is used."""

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

    Its positions depend on the sample, so they come with each frame: see ``View.stops``.
    """

    def parse(self, text: str) -> float | None:
        if text.strip().lower() == "cv":
            return None
        try:
            return _parse_number(text, low=0, high=1, whole=False)
        except InputError as allowed:
            raise InputError(f"cv, or {allowed}") from None

    def spell(self, value: float | None) -> str:
        return "cv" if value is None else spell_number(value)

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"low": 0, "high": 1, "whole": False}


@dataclass(frozen=True, eq=False)
class Rows(Control):
    """A tuple of items on the map, such as noise regions or a curve's points.

    Each item is a row of numbers. A link joins the numbers with commas, and the rows with _.

    Parameters
    ----------
    noun
        What one item is called.
    parts
        A control for each number of a row.
    fewest, most
        The limits on the number of items.
    build, numbers
        The function that makes an item from its row, and its inverse.
    """

    noun: str
    parts: tuple[Number, ...]
    fewest: int
    most: int
    build: Callable[[list[float]], Any]
    numbers: Callable[[Any], tuple[float, ...]]

    def parse(self, text: str) -> tuple[Any, ...]:
        is_empty = text.strip().lower() in ("", "none")
        rows = [] if is_empty else [row.split(",") for row in text.split("_")]
        has_bad_row = any(len(row) != len(self.parts) for row in rows)
        if has_bad_row or not self.fewest <= len(rows) <= self.most:
            lower_limit = f"{self.fewest} to" if self.fewest else "none, or up to"
            names = ",".join(part.name for part in self.parts)
            raise InputError(
                f"{lower_limit} {self.most} {self.noun}s joined by _, each written {names}"
            )
        return tuple(self.build(list(map(self._parse_part, self.parts, row))) for row in rows)

    def _parse_part(self, part: Number, text: str) -> float:
        try:
            return part.parse(text)
        except InputError as allowed:
            raise InputError(f"{self.noun}s whose {part.name} is {allowed}") from None

    def spell(self, value: tuple[Any, ...]) -> str:
        rows = (",".join(map(spell_number, self.numbers(item))) for item in value)
        return "_".join(rows) or "none"

    def describe(self) -> dict[str, Any]:
        described = super().describe()
        del described["build"], described["numbers"]
        return described | {"parts": [part.describe() for part in self.parts]}
