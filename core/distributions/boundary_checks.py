"""Checks that the hooks of a `Boundary` agree with its g.

They compare values at finitely many points, so they catch mistakes and prove nothing. Their
thresholds were found by trial: loose enough for correct boundaries, and tight enough for the
mistakes in tests/core/distributions/test_hooks.py.
"""

from collections.abc import Hashable

import numpy as np

from .._errors import InputError
from .._quasi_random import GOLDEN_FRACTION
from ..integrals.derived_tables import derived_table
from ..integrals.level_curves import in_square
from ..integrals.rectangles import Rectangles
from .boundary import Boundary

_ROUNDING = 1e-9

_RANDOM_RECTANGLES, _POINTS_PER_SIDE = 40, 65
"""`g_range` is compared with g on a grid of 65² points in each of 40 rectangles and the square."""

_SMALLEST_CHECKED_TILE = 1 / 128
"""It bounds the number of tiles that are checked."""

_CORNERS_AND_CENTRE = [(0, 0), (1, 0), (0, 1), (1, 1), (0.5, 0.5)]
_OTHER_POINTS = [(0.21, 0.63), (0.68, 0.17), (0.37, 0.89)]
"""Positions in a tile: those that integration evaluates, and three arbitrary ones between them."""

_SEEMS_AFFINE, _CLEARLY_BENT = 0.01, 0.1
"""Departures of g from an affine function, as shares of its range on the tile."""

_LATTICE_POINTS = 46_368
"""Points (t, u) at which `level` is checked. A Fibonacci number suits the golden-ratio lattice."""

_LEVEL_TOLERANCE = 1e-7
"""How far g may be from t at a point of the curve g = t."""

_BINS, _AREA_TOLERANCE = 3, 0.05
"""Each of 3 by 3 equal parts of the square must get its share of the area, to within 5%."""


def check_boundary(boundary: object) -> None:
    """Raise an InputError unless ``boundary`` is a hashable `Boundary` whose hooks agree."""
    if not isinstance(boundary, Boundary):
        raise InputError(f"boundary must be a boundary such as Line(); got {boundary!r}.")
    if not isinstance(boundary, Hashable):
        name = type(boundary).__name__
        raise InputError(f"{name} must be hashable. Declare it with @dataclass(frozen=True).")
    if boundary.check_hooks:
        compare_hooks(boundary)


@derived_table(keep=64)
def compare_hooks(boundary: Boundary) -> None:
    """Compare `g_range`, `tile` and `level` with g itself. A success is remembered."""
    least, greatest = _check_g_range(boundary)
    if not least < 0 < greatest:
        raise InputError(
            f"{type(boundary).__name__} must cross the square; got a g from {least:.3g} to "
            f"{greatest:.3g} on it."
        )
    _check_tile(boundary)
    _check_level(boundary, least, greatest)


def _check_g_range(boundary: Boundary) -> tuple[float, float]:
    """Check that `g_range` contains g on a grid, and exceeds it by at most a step of that grid.

    Returns the least and the greatest g on the square.
    """
    rng = np.random.default_rng(seed=0)
    x1_ends, x2_ends = np.sort(rng.uniform(low=-1, high=1, size=(2, 2, _RANDOM_RECTANGLES)), axis=1)
    boxes = Rectangles(*np.append([*x1_ends, *x2_ends], Rectangles.square(), axis=1))
    fractions = np.linspace(0, 1, _POINTS_PER_SIDE)
    u, v = np.array(np.meshgrid(fractions, fractions, indexing="ij"))[..., None]
    g = boundary.g(boxes.left + u * boxes.width, boxes.bottom + v * boxes.height)

    seen_least, seen_greatest = g.min(axis=(0, 1)), g.max(axis=(0, 1))
    largest_step = sum(np.abs(np.diff(g, axis=axis)).max(axis=(0, 1)) for axis in (0, 1))
    least, greatest = boundary.g_range(boxes)
    excess = np.stack([seen_least - least, greatest - seen_greatest])
    agrees = ((excess >= -_ROUNDING) & (excess <= largest_step + _ROUNDING)).all(axis=0)
    if not agrees.all():
        k = np.flatnonzero(~agrees)[-1]  # The square is last, and makes the clearest example.
        left, right, bottom, top = (side[k] for side in boxes)
        raise InputError(
            f"{type(boundary).__name__}.g_range must give the least and greatest g on a rectangle. "
            f"On [{left:.3g}, {right:.3g}] × [{bottom:.3g}, {top:.3g}] it gives {least[k]:.3g} and "
            f"{greatest[k]:.3g}, but g runs from {seen_least[k]:.3g} to {seen_greatest[k]:.3g}."
        )
    return least[-1], greatest[-1]


def _check_tile(boundary: Boundary) -> None:
    """Check that where g seems affine at a tile's corners and centre, it is nearly so between."""
    strips, _ = Rectangles.square().cut_at(boundary.seams)
    tiles, _ = strips.cut(max(boundary.tile, _SMALLEST_CHECKED_TILE))
    u, v = np.array(_CORNERS_AND_CENTRE + _OTHER_POINTS).T[..., None]
    g = boundary.g(tiles.left + u * tiles.width, tiles.bottom + v * tiles.height)

    # The distance of g from the affine function through three of the corners.
    departure = np.abs(g - g[0] - u * (g[1] - g[0]) - v * (g[2] - g[0]))
    evaluated = slice(len(_CORNERS_AND_CENTRE))
    spread = np.ptp(g[evaluated], axis=0)
    seems_affine = departure[evaluated].max(axis=0) < _SEEMS_AFFINE * spread
    is_bent = departure.max(axis=0) > _CLEARLY_BENT * spread
    if (seems_affine & is_bent).any():
        raise InputError(
            f"{type(boundary).__name__}.tile must be so short that g at a tile's corners and "
            f"centre shows how it varies there; got {boundary.tile:g}. Give a smaller tile."
        )


def _check_level(boundary: Boundary, least: float, greatest: float) -> None:
    """Check that `level` gives points with g = t, which cover the square evenly when weighted.

    t runs from ``least`` to ``greatest``. The weight of a point is its area element.
    """
    name = type(boundary).__name__
    index = np.arange(_LATTICE_POINTS) + 0.5
    t = least + (greatest - least) * index / _LATTICE_POINTS
    u = index * GOLDEN_FRACTION % 1
    x1, x2, area = boundary.level(t, u)
    inside = in_square(x1, x2, area)
    t, x1, x2, area = t[inside], x1[inside], x2[inside], area[inside]
    if not inside.any() or not np.allclose(boundary.g(x1, x2), t, rtol=0, atol=_LEVEL_TOLERANCE):
        raise InputError(f"{name}.level(t, u) must give points of the square at which g = t.")

    binned, _, _ = np.histogram2d(x1, x2, bins=_BINS, range=[(-1, 1), (-1, 1)], weights=area)
    relative_share = binned * _BINS**2 / area.sum()
    if area.max() > 1 + _ROUNDING or np.abs(relative_share - 1).max() > _AREA_TOLERANCE:
        raise InputError(
            f"{name}.level must cover each curve g = t once, and give the area dx/(dt du) scaled "
            f"into [0, 1]. Its areas reach {area.max():.3g}, and give equal parts of the square "
            f"from {relative_share.min():.2f} to {relative_share.max():.2f} times their share."
        )
