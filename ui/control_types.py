"""Kinds of control. Each knows its values, and how they are spelled in a link."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import core

from . import limits


@dataclass(frozen=True, eq=False)
class Control(ABC):
    """``name`` is the control's name in links, and so must never change."""

    name: str
    label: str
    help: str
    default: Any

    @abstractmethod
    def parse(self, text: str) -> Any:
        """The value that a link spells this way. A ValueError says what is allowed."""

    def spell(self, value: Any) -> str:
        return spell_number(value)


def spell_number(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(value).removesuffix(".0")


def _read_number(text: str, low: float, high: float, whole: bool = False) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not low <= value <= high or (whole and not value.is_integer()):
        raise ValueError(f"{'a whole' if whole else 'a'} number from {low:,} to {high:,}")
    return int(value) if whole else value + 0.0


@dataclass(frozen=True, eq=False)
class Number(Control):
    """A slider. It is over whole numbers if the default is an int."""

    low: float
    high: float
    step: float

    def parse(self, text: str) -> float:
        return _read_number(text, self.low, self.high, isinstance(self.default, int))


@dataclass(frozen=True, eq=False)
class Ladder(Control):
    """A slider over uneven rungs. A link may give any value between the ends."""

    rungs: tuple[float, ...]

    def parse(self, text: str) -> float:
        return _read_number(text, self.rungs[0], self.rungs[-1], isinstance(self.default, int))


@dataclass(frozen=True, eq=False)
class Seed(Control):
    """A "New sample" button."""

    COUNT = 2**32

    def parse(self, text: str) -> float:
        return _read_number(text, 0, self.COUNT - 1, whole=True)


@dataclass(frozen=True, eq=False)
class Choice(Control):
    """One of ``options``, which map the spelling in a link to the words on the page."""

    options: Mapping[str, str]

    def parse(self, text: str) -> str:
        if (key := text.strip().lower()) not in self.options:
            raise ValueError("one of " + ", ".join(self.options))
        return key

    def spell(self, value: str) -> str:
        return value


@dataclass(frozen=True, eq=False)
class Several(Control):
    """Some of ``options``, as a tuple in their order."""

    options: Mapping[str, str]

    def parse(self, text: str) -> tuple[str, ...]:
        keys = {key.strip().lower() for key in text.split(",")} - {"", "none"}
        if not keys <= set(self.options):
            raise ValueError("none, or a list with commas from " + ", ".join(self.options))
        return tuple(key for key in self.options if key in keys)

    def spell(self, value: tuple[str, ...]) -> str:
        return ",".join(value) or "none"


@dataclass(frozen=True, eq=False)
class TreePenalty(Control):
    """A slider along a tree's pruning sequence. None leaves the choice to cross-validation."""

    def parse(self, text: str) -> float | None:
        try:
            return None if text.strip().lower() == "cv" else _read_number(text, 0, 1)
        except ValueError as error:
            raise ValueError(f"cv, or {error}") from None

    def spell(self, value: float | None) -> str:
        return "cv" if value is None else spell_number(value)


REGION_PARTS = (
    Number("x1", "x₁ of its centre", "Left to right.", -0.55, -1.0, 1.0, 0.01),
    Number("x2", "x₂ of its centre", "Bottom to top.", 0.62, -1.0, 1.0, 0.01),
    Number("radius", "radius", "How far the region reaches.", 0.35, 0.1, 1.0, 0.01),
    Number("depth", "depth (1 is critical)", "At 1, η is ½ at the centre.", 0.6, 0.0, 1.0, 0.05),
    Number("flatness", "flatness", "How wide the region's floor is.", 4.0, 1.0, 16.0, 0.5),
)


def region_values(region: core.NoiseRegion) -> list[float]:
    return [float(v) for v in (*region.center, region.radius, region.depth, region.flatness)]


def region_from(values: list[float]) -> core.NoiseRegion:
    x1, x2, radius, depth, flatness = values
    return core.NoiseRegion((x1, x2), radius, depth, flatness)


@dataclass(frozen=True, eq=False)
class Regions(Control):
    """Noise regions, spelled x1,x2,radius,depth,flatness with _ between regions."""

    def parse(self, text: str) -> tuple[core.NoiseRegion, ...]:
        if text.strip().lower() in ("", "none"):
            return ()
        regions = [region.split(",") for region in text.split("_")]
        if len(regions) > limits.MAX_NOISE_REGIONS or {len(one) for one in regions} != {5}:
            raise ValueError(
                f"none, or up to {limits.MAX_NOISE_REGIONS} regions joined by _, "
                "each written x1,x2,radius,depth,flatness"
            )
        return tuple(region_from(list(map(_region_part, REGION_PARTS, one))) for one in regions)

    def spell(self, value: tuple[core.NoiseRegion, ...]) -> str:
        return "_".join(",".join(map(spell_number, region_values(one))) for one in value) or "none"


def _region_part(part: Number, text: str) -> float:
    try:
        return part.parse(text)
    except ValueError as error:
        raise ValueError(f"regions whose {part.name} is {error}") from None
