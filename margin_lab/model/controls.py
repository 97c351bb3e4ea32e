"""The controls that several pages share, and the distribution that they describe."""

from collections.abc import Iterator
from dataclasses import fields
from functools import lru_cache, partial
from itertools import chain

import core
from core.distributions.boundaries import BOUNDARIES
from core.theory import symbols

from . import limits
from .control_types import (
    Choice,
    Control,
    GridNumber,
    Number,
    Rows,
    Seed,
    Settings,
    Text,
    TreePenalty,
)

_SLIDER_SHAPES = {key: kind for key, kind in BOUNDARIES.items() if key != "spline"}
"""The boundaries whose shape is set by sliders. A spline has a list of points instead."""

# Values for a control's ``when``: with any boundary of the margin family, or with a typed η.
_FAMILY = {"boundary": (*_SLIDER_SHAPES, "spline")}
_TYPED = {"boundary": ("formula",)}

GAMMA = Number(
    name="gamma",
    label=symbols.GAMMA,
    help="Near the boundary, |2η − 1| grows like distance^γ. At 0, η jumps. The larger γ is, the "
    "farther from the boundary η stays near ½.",
    default=1.0,
    low=0.0,
    high=4.0,
    step=0.05,
    when=_FAMILY,
)
ALPHA = Number(
    name="alpha",
    label=symbols.ALPHA,
    help="The share of points within t of the boundary grows like t^α. At 1 points are spread "
    "evenly. Below 1 they crowd the boundary, and above 1 they avoid it.",
    default=1.0,
    low=0.2,
    high=4.0,
    step=0.05,
    when=_FAMILY,
)
CONTRAST = Number(
    name="contrast",
    label="contrast, how sure labels get",
    help="The largest |2η − 1|. At 1, labels far from the boundary are never flipped.",
    default=0.9,
    low=0.1,
    high=1.0,
    step=0.05,
    when=_FAMILY,
)
WIDTH = Number(
    name="width",
    label="width of the noisy band",
    help="How far from the boundary |2η − 1| reaches the contrast.",
    default=0.5,
    low=0.05,
    high=1.5,
    step=0.05,
    when=_FAMILY,
)
D = Number(
    name="d",
    label=symbols.D,
    help="Only x₁ and x₂ matter. The other coordinates are uniform and say nothing about the "
    "label.",
    default=2,
    low=2,
    high=limits.MAX_D,
    step=1,
)
BOUNDARY = Choice(
    name="boundary",
    label="boundary",
    help="Where η crosses ½.",
    default="line",
    options={key: kind.__name__ for key, kind in _SLIDER_SHAPES.items()}
    | {"spline": "Curve through points", "formula": "Type your own η"},
)
NOISE = Rows(
    name="noise",
    label="noise regions",
    help="Discs in which η is pulled towards ½. Tap the map of η to add one, then drag it.",
    default=(),
    noun="region",
    parts=(
        Number(
            name="x1",
            label="x₁ of its centre",
            help="Left to right.",
            default=-0.55,
            low=-1.0,
            high=1.0,
            step=0.01,
        ),
        Number(
            name="x2",
            label="x₂ of its centre",
            help="Bottom to top.",
            default=0.62,
            low=-1.0,
            high=1.0,
            step=0.01,
        ),
        Number(
            name="radius",
            label="radius",
            help="How far the region reaches.",
            default=0.35,
            low=0.1,
            high=1.0,
            step=0.01,
        ),
        Number(
            name="depth",
            label="depth (1 is critical)",
            help="At 1, η is ½ at the centre.",
            default=0.6,
            low=0,
            high=1,
            step=0.05,
        ),
        Number(
            name="flatness",
            label="flatness",
            help="How wide the region's floor is.",
            default=4.0,
            low=1.0,
            high=16.0,
            step=0.5,
        ),
    ),
    fewest=0,
    most=limits.MAX_NOISE_REGIONS,
    build=lambda row: core.NoiseRegion(
        center=(row[0], row[1]), radius=row[2], depth=row[3], flatness=row[4]
    ),
    numbers=lambda region: (*region.center, region.radius, region.depth, region.flatness),
    when=_FAMILY,
)
SPLINE = Rows(
    name="spline",
    label="points of the curve",
    help="The boundary passes through these points. Drag them on the map, and tap a + to add one.",
    default=((-1.0, 0.2), (-0.3, -0.35), (0.4, 0.3), (1.0, -0.1)),
    noun="point",
    parts=(
        Number(
            name="x", label="x₁", help="Left to right.", default=0.0, low=-1.0, high=1.0, step=0.01
        ),
        Number(
            name="y", label="x₂", help="Bottom to top.", default=0.0, low=-1.0, high=1.0, step=0.01
        ),
    ),
    fewest=2,
    most=limits.MAX_SPLINE_POINTS,
    build=tuple,
    numbers=tuple,
    when={"boundary": ("spline",)},
)
ETA = Text(
    name="eta",
    label=symbols.ETA,
    help="Arithmetic on x1 and x2, with ^, comparisons and functions such as exp, sin, abs, min "
    "and max. It must stay between 0 and 1 on the square.",
    default=core.EXAMPLE_FORMULAS["logistic"]["eta"],
    longest=limits.MAX_FORMULA_LENGTH,
    when=_TYPED,
)
DENSITY = Text(
    name="density",
    label="density, where points fall",
    help="Also a formula in x1 and x2. It is bounded and never negative, and need not add up to 1.",
    default=core.EXAMPLE_FORMULAS["logistic"]["density"],
    longest=limits.MAX_FORMULA_LENGTH,
    when=_TYPED,
)

_SAMPLE_SIZES = (
    4, 10, 20, 50, 100, 200, 300, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000,
    limits.MAX_N,
)  # fmt: skip
N = GridNumber(
    name="n",
    label=symbols.N,
    help="How many labelled points the rule learns from.",
    default=500,
    grid=_SAMPLE_SIZES,
)
SEED = Seed(
    name="seed",
    label="seed",
    help="Another seed draws other points from the same distribution.",
    default=0,
)
S = Number(
    name="s",
    label=symbols.S,
    help="Each cell takes a majority vote of the points in it.",
    default=0.25,
    low=limits.SMALLEST_S,
    high=1.0,
    step=0.01,
)
R = Number(
    name="r",
    label=symbols.R,
    help="A near cell lies wholly within 3r of the other class, and a far cell wholly beyond r.",
    default=0.2,
    low=0.01,
    high=1.0,
    step=0.005,
)
CUT = Number(
    name="cut",
    label="x₁ of the cross-section",
    help="The cross-section runs along the vertical line at this x₁.",
    default=-0.55,
    low=-1.0,
    high=1.0,
    step=0.01,
)
TAU = Number(
    name="tau",
    label="τ, the confidence",
    help="The bound holds for all but a share 2·exp(−τ) of samples.",
    default=1.0,
    low=1.0,
    high=10.0,
    step=0.5,
)
PENALTY = TreePenalty(
    name="penalty",
    label="penalty, the price of a leaf",
    help="Pruning minimises errors/n + penalty × leaves. Each stop is one tree of the sequence.",
    default=None,
)


def _shape_controls(key: str) -> Iterator[Number]:
    """A slider for each number that the boundary takes, over the range that its field declares.

    A field that holds a point gets two sliders, one for each coordinate.
    """
    for field in fields(_SLIDER_SHAPES[key]):  # type: ignore[arg-type]
        low, high = field.metadata["slider"]
        slider = partial(
            Number,
            help=f"Sets the {key}'s shape. Its handles on the map do so too.",
            low=low,
            high=high,
            step=0.01,
            when={"boundary": (key,)},
        )
        if isinstance(field.default, tuple):
            x1, x2 = field.default
            yield slider(name=f"{key}_x1", label=f"x₁ of the {key}", default=x1)
            yield slider(name=f"{key}_x2", label=f"x₂ of the {key}", default=x2)
        else:
            yield slider(name=f"{key}_{field.name}", label=field.name, default=field.default)


SHAPES = {key: tuple(_shape_controls(key)) for key in _SLIDER_SHAPES}
DISTRIBUTION: tuple[Control, ...] = (
    GAMMA, ALPHA, BOUNDARY, *chain(*SHAPES.values()), SPLINE, ETA, DENSITY, CONTRAST, WIDTH, D,
    NOISE,
)  # fmt: skip
"""The controls that describe the distribution."""

SHARED: tuple[Control, ...] = (*DISTRIBUTION, N, S, R, SEED)
"""Every link carries those of these that apply, since they follow the user from page to page."""


def distribution(settings: Settings) -> core.Distribution:
    """The distribution that the settings describe. An InputError says why there is none."""
    if settings["boundary"] == "formula":
        return _typed_distribution(settings["eta"], settings["density"], settings["d"])
    names = ("alpha", "gamma", "contrast", "width", "d", "noise")
    return _margin_distribution(_boundary(settings), **{name: settings[name] for name in names})


def _boundary(settings: Settings) -> core.Boundary:
    """The chosen boundary, from the values of its `_shape_controls`."""
    key = settings["boundary"]
    if key == "spline":
        return core.Spline(settings["spline"])
    shape = {}
    for field in fields(_SLIDER_SHAPES[key]):  # type: ignore[arg-type]
        if isinstance(field.default, tuple):
            shape[field.name] = (settings[f"{key}_x1"], settings[f"{key}_x2"])
        else:
            shape[field.name] = settings[f"{key}_{field.name}"]
    return _SLIDER_SHAPES[key](**shape)


# Distributions are reused, so that their integrals are computed once while n or s moves. Only two
# typed ones are kept, enough for a comparison, since each holds a large table.
_margin_distribution = lru_cache(maxsize=64)(core.MarginDistribution)


@lru_cache(maxsize=2)
def _typed_distribution(eta: str, density: str, d: int) -> core.Distribution:
    return core.CustomDistribution.from_formula(eta, density=density, d=d)
