"""The controls that several pages share, and the distribution that they describe."""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from functools import lru_cache
from typing import Any

import core
from core.distributions.boundaries import BOUNDARIES

from . import limits
from .control_types import Choice, Control, Ladder, Number, Regions, Seed, TreePenalty

Settings = Mapping[str, Any]
"""A value for each control, by name."""

GAMMA = Number(
    "gamma",
    "γ, how fast noise fades",
    "Near the boundary, |2η − 1| grows like distance^γ. At 0, η jumps. The larger γ is, the "
    "longer η lingers near ½ before the noise fades.",
    1.0, 0.0, 4.0, 0.05,
)  # fmt: skip
ALPHA = Number(
    "alpha",
    "α, how empty the margin is",
    "The share of points within t of the boundary grows like t^α. At 1 points are spread evenly. "
    "Below 1 they crowd the boundary, and above 1 they avoid it.",
    1.0, 0.2, 4.0, 0.05,
)  # fmt: skip
CONTRAST = Number(
    "contrast",
    "contrast, how sure labels get",
    "The largest |2η − 1|. At 1, labels far from the boundary are never flipped.",
    0.9, 0.1, 1.0, 0.05,
)  # fmt: skip
WIDTH = Number(
    "width",
    "width of the noisy band",
    "How far from the boundary |2η − 1| reaches the contrast.",
    0.5, 0.05, 1.5, 0.05,
)  # fmt: skip
D = Number(
    "d",
    "d, the dimension",
    "Only x₁ and x₂ matter. The other coordinates are uniform and say nothing about the label.",
    2, 2, limits.MAX_D, 1,
)  # fmt: skip
BOUNDARY = Choice(
    "boundary",
    "boundary",
    "Where η crosses ½.",
    "line",
    {key: kind.__name__ for key, kind in BOUNDARIES.items()},
)
NOISE = Regions("noise", "noise regions", "Discs in which η is pulled towards ½.", ())

N = Ladder(
    "n",
    "n, the sample size",
    "How many labelled points the rule learns from.",
    500,
    (4, 10, 20, 50, 100, 200, 300, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000,
     limits.MAX_N),
)  # fmt: skip
SEED = Seed("seed", "New sample", "Draw other points from the same distribution.", 0)
S = Number(
    "s",
    "s, the side of a cell",
    "Each cell takes a majority vote of the points in it.",
    0.25, limits.SMALLEST_S, 1.0, 0.01,
)  # fmt: skip
R = Number(
    "r",
    "r, where near ends",
    "A near cell lies wholly within 3r of the other class, and a far cell wholly beyond r.",
    0.2, 0.01, 1.0, 0.005,
)  # fmt: skip
PENALTY = TreePenalty(
    "penalty",
    "penalty for each leaf",
    "Pruning minimises errors/n + penalty × leaves. Each stop is one tree of the sequence.",
    None,
)


def _shape_controls(key: str) -> Iterator[Number]:
    """A slider for each number that the boundary takes, from the ranges that it declares."""
    for field in fields(BOUNDARIES[key]):  # type: ignore[arg-type]
        (low, high), step = field.metadata["slider"], 0.01
        words = f"Sets the {key}'s shape."
        if isinstance(field.default, tuple):
            for axis, sign, value in zip("12", "₁₂", field.default, strict=True):
                label = f"x{sign} of the {key}"
                yield Number(f"{key}_x{axis}", label, words, value, low, high, step)
        else:
            yield Number(f"{key}_{field.name}", field.name, words, field.default, low, high, step)


SHAPES = {key: tuple(_shape_controls(key)) for key in BOUNDARIES}
DISTRIBUTION = (GAMMA, ALPHA, BOUNDARY, CONTRAST, WIDTH, D, NOISE)
SHARED: tuple[Control, ...] = (*DISTRIBUTION, N, S, R, SEED)
"""Every link carries these, since they follow the user from page to page."""


def distribution(settings: Settings) -> core.MarginDistribution:
    """The distribution that the settings describe."""
    key = settings["boundary"]
    values = iter([settings[control.name] for control in SHAPES[key]])
    shape = [
        (next(values), next(values)) if isinstance(field.default, tuple) else next(values)
        for field in fields(BOUNDARIES[key])  # type: ignore[arg-type]
    ]
    rest = (settings[name] for name in ("alpha", "gamma", "contrast", "width", "d", "noise"))
    return _remembered(BOUNDARIES[key](*shape), *rest)


_remembered = lru_cache(maxsize=256)(core.MarginDistribution)
"""One object for each distribution, so that its normalising integral is computed once."""
