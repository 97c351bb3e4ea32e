"""The controls that several pages share, and the distribution that they describe."""

from collections.abc import Iterator
from dataclasses import fields
from functools import lru_cache

import core
from core.distributions.boundaries import BOUNDARIES
from core.theory import symbols

from . import limits
from .control_types import Choice, Control, Ladder, Number, Rows, Seed, Settings, Text, TreePenalty

_SLIDER_SHAPES = {key: kind for key, kind in BOUNDARIES.items() if key != "spline"}
_FAMILY = {"boundary": (*_SLIDER_SHAPES, "spline")}
_TYPED = {"boundary": ("formula",)}

GAMMA = Number(
    "gamma",
    symbols.GAMMA,
    "Near the boundary, |2η − 1| grows like distance^γ. At 0, η jumps. The larger γ is, the "
    "farther from the boundary η stays near ½.",
    1.0, 0.0, 4.0, 0.05, when=_FAMILY,
)  # fmt: skip
ALPHA = Number(
    "alpha",
    symbols.ALPHA,
    "The share of points within t of the boundary grows like t^α. At 1 points are spread evenly. "
    "Below 1 they crowd the boundary, and above 1 they avoid it.",
    1.0, 0.2, 4.0, 0.05, when=_FAMILY,
)  # fmt: skip
CONTRAST = Number(
    "contrast",
    "contrast, how sure labels get",
    "The largest |2η − 1|. At 1, labels far from the boundary are never flipped.",
    0.9, 0.1, 1.0, 0.05, when=_FAMILY,
)  # fmt: skip
WIDTH = Number(
    "width",
    "width of the noisy band",
    "How far from the boundary |2η − 1| reaches the contrast.",
    0.5, 0.05, 1.5, 0.05, when=_FAMILY,
)  # fmt: skip
D = Number(
    "d",
    symbols.D,
    "Only x₁ and x₂ matter. The other coordinates are uniform and say nothing about the label.",
    2, 2, limits.MAX_D, 1,
)  # fmt: skip
BOUNDARY = Choice(
    "boundary",
    "boundary",
    "Where η crosses ½.",
    "line",
    {key: kind.__name__ for key, kind in _SLIDER_SHAPES.items()}
    | {"spline": "Curve through points", "formula": "Type your own η"},
)
NOISE = Rows(
    "noise",
    "noise regions",
    "Discs in which η is pulled towards ½. Tap the map of η to add one, then drag it.",
    (),
    "region",
    (
        Number("x1", "x₁ of its centre", "Left to right.", -0.55, -1.0, 1.0, 0.01),
        Number("x2", "x₂ of its centre", "Bottom to top.", 0.62, -1.0, 1.0, 0.01),
        Number("radius", "radius", "How far the region reaches.", 0.35, 0.1, 1.0, 0.01),
        Number("depth", "depth (1 is critical)", "At 1, η is ½ at the centre.", 0.6, 0, 1, 0.05),
        Number("flatness", "flatness", "How wide the region's floor is.", 4.0, 1.0, 16.0, 0.5),
    ),
    0,
    limits.MAX_NOISE_REGIONS,
    lambda row: core.NoiseRegion((row[0], row[1]), *row[2:]),
    lambda one: (*one.center, one.radius, one.depth, one.flatness),
    when=_FAMILY,
)
SPLINE = Rows(
    "spline",
    "points of the curve",
    "The boundary passes through these points. Drag them on the map, and tap a + to add one.",
    ((-1.0, 0.2), (-0.3, -0.35), (0.4, 0.3), (1.0, -0.1)),
    "point",
    (
        Number("x", "x₁", "Left to right.", 0.0, -1.0, 1.0, 0.01),
        Number("y", "x₂", "Bottom to top.", 0.0, -1.0, 1.0, 0.01),
    ),
    2,
    limits.MAX_SPLINE_POINTS,
    tuple,
    tuple,
    when={"boundary": ("spline",)},
)
ETA = Text(
    "eta",
    symbols.ETA,
    "Arithmetic on x1 and x2, with ^, comparisons and functions such as exp, sin, abs, min and "
    "max. It must stay between 0 and 1 on the square.",
    core.EXAMPLE_FORMULAS["logistic"]["eta"], limits.MAX_FORMULA_LENGTH, when=_TYPED,
)  # fmt: skip
DENSITY = Text(
    "density",
    "density, where points fall",
    "Also a formula in x1 and x2. It is bounded and never negative, and need not add up to 1.",
    core.EXAMPLE_FORMULAS["logistic"]["density"], limits.MAX_FORMULA_LENGTH, when=_TYPED,
)  # fmt: skip

N = Ladder(
    "n",
    symbols.N,
    "How many labelled points the rule learns from.",
    500,
    (4, 10, 20, 50, 100, 200, 300, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000,
     limits.MAX_N),
)  # fmt: skip
SEED = Seed("seed", "seed", "Another seed draws other points from the same distribution.", 0)
S = Number(
    "s",
    symbols.S,
    "Each cell takes a majority vote of the points in it.",
    0.25, limits.SMALLEST_S, 1.0, 0.01,
)  # fmt: skip
R = Number(
    "r",
    symbols.R,
    "A near cell lies wholly within 3r of the other class, and a far cell wholly beyond r.",
    0.2, 0.01, 1.0, 0.005,
)  # fmt: skip
CUT = Number("cut", "x₁ of the cross-section", "Where the map is cut open.", -0.55, -1.0, 1.0, 0.01)
TAU = Number(
    "tau",
    "τ, the confidence",
    "The bound holds for all but a share 2·exp(−τ) of samples.",
    1.0, 1.0, 10.0, 0.5,
)  # fmt: skip
PENALTY = TreePenalty(
    "penalty",
    "penalty, the price of a leaf",
    "Pruning minimises errors/n + penalty × leaves. Each stop is one tree of the sequence.",
    None,
)


def _shape_controls(key: str) -> Iterator[Number]:
    """A slider for each number that the boundary takes, from the ranges that it declares."""
    words, when = f"Sets the {key}'s shape. Its handles on the map do so too.", {"boundary": (key,)}
    for field in fields(_SLIDER_SHAPES[key]):  # type: ignore[arg-type]
        low, high = field.metadata["slider"]
        if isinstance(field.default, tuple):
            for axis, sign, value in zip("12", "₁₂", field.default, strict=True):
                name, label = f"{key}_x{axis}", f"x{sign} of the {key}"
                yield Number(name, label, words, value, low, high, 0.01, when=when)
        else:
            name = f"{key}_{field.name}"
            yield Number(name, field.name, words, field.default, low, high, 0.01, when=when)


SHAPES = {key: tuple(_shape_controls(key)) for key in _SLIDER_SHAPES}
DISTRIBUTION: tuple[Control, ...] = (
    GAMMA, ALPHA, BOUNDARY, *(one for shape in SHAPES.values() for one in shape), SPLINE, ETA,
    DENSITY, CONTRAST, WIDTH, D, NOISE,
)  # fmt: skip
SHARED: tuple[Control, ...] = (*DISTRIBUTION, N, S, R, SEED)
"""Every link carries those of these that apply, since they follow the user from page to page."""


def distribution(settings: Settings) -> core.Distribution:
    """The distribution that the settings describe. An InputError says why there is none."""
    if settings["boundary"] == "formula":
        return _typed(settings["eta"], settings["density"], settings["d"])
    rest = (settings[name] for name in ("alpha", "gamma", "contrast", "width", "d", "noise"))
    return _member(_boundary(settings), *rest)


def _boundary(settings: Settings) -> core.Boundary:
    key = settings["boundary"]
    if key == "spline":
        return core.Spline(settings["spline"])
    values = iter([settings[control.name] for control in SHAPES[key]])
    shape = [
        (next(values), next(values)) if isinstance(field.default, tuple) else next(values)
        for field in fields(_SLIDER_SHAPES[key])  # type: ignore[arg-type]
    ]
    return _SLIDER_SHAPES[key](*shape)


# One object for each distribution, so that its integrals are computed once while n or s moves.
_member = lru_cache(maxsize=64)(core.MarginDistribution)


@lru_cache(maxsize=2)
def _typed(eta: str, density: str, d: int) -> core.Distribution:
    return core.CustomDistribution.from_formula(eta, density=density, d=d)
