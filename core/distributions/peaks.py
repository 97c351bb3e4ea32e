"""Refusal of a user's density that is unbounded, or has a peak too narrow for the mesh.

The mesh and the sampler see a density at finitely many points, so both would lose the mass of such
a peak. The square is cut into blocks, and in each the sharpest peak is climbed and then measured.
"""

from collections.abc import Callable

import numpy as np
from scipy.ndimage import grey_opening, maximum_filter, uniform_filter
from scipy.stats import qmc

from .._arrays import Bools, Floats
from .._errors import InputError
from ..integrals.rectangles import Rectangles
from .formula import Formula
from .formula_range import upper_bound

Density = Callable[[Floats, Floats], Floats]
"""Takes x₁ and x₂ of one shape to the density, up to a factor."""

_BLOCKS = 16
"""Along an axis. Each block is searched, so that a jump in one cannot hide a peak in another."""

_FLAT = 1e-3
"""A density that varies by less than this share of its value has no peak there."""

_SHRINK = 0.6
"""Of a search's window at each step. Over ½, so that the search can follow an oblique ridge."""

_FINEST = 1e-14
"""The window at which a search ends: a hundred times the spacing of floats near 1."""

_RADII = np.array([1e-6, 1e-8, 1e-10, 1e-12])
"""Distances from a peak at which its growth is compared. Their logarithms are evenly spaced."""

_HALVINGS = 30
"""Nested squares about a peak, each half as wide as the last. They end at a width near 1e-11."""

_NEGLIGIBLE, _NEGLIGIBLE_IF_TALL = 0.02, 1e-5
"""The share of the mass that narrow peaks may seem to hold. A tall one is twice as high as all that
is broad within ¼ of it. The others are mostly the harmless tips of wedges and crescents."""

_REMEDY = (
    "Its integrals and samples would be wrong. Cap or widen the peak, as in min(…, 10). For a "
    "density like |g|^(α−1) along the boundary, use the margin family with α < 1."
)


def refuse_narrow_peaks(density: Density, size: int, formula: Formula | None) -> None:
    """``size`` is the mesh's number of cells along an axis. A ``formula`` is searched as well."""
    spacing, x = 1 / size, np.linspace(-1, 1, 2 * size + 1)
    nodes = density(*np.meshgrid(x, x, indexing="ij"))
    starts = _sharpest_nodes(x, nodes)
    if formula is not None:
        starts = np.hstack([starts, _highest_bounds(formula, density)])
    peaks, heights = _climb(density, starts, spacing)
    if not len(heights):
        return

    unbounded = np.isinf(heights) | _grows_without_bound(density, peaks)
    if unbounded.any():
        place = _place(peaks[:, np.argmax(np.where(unbounded, heights, 0))])
        raise InputError(f"density must be bounded, but it grows without bound {place}. {_REMEDY}")

    # A peak may be part of a ridge, so it counts as if it ran across its block.
    masses = _narrow_cross_sections(density, peaks, heights, spacing) * 2 / _BLOCKS
    broad = grey_opening(nodes, 3)  # The density without what is thinner than three nodes.
    nearby = maximum_filter(broad, size // 2)[*np.rint((peaks + 1) * size).astype(int)]
    tall, total = heights > 2 * nearby, 4 * broad.mean()
    if masses.sum() > _NEGLIGIBLE * total or masses[tall].sum() > _NEGLIGIBLE_IF_TALL * total:
        place = _place(peaks[:, masses.argmax()])
        raise InputError(
            f"density has a peak {place} that is narrower than about {2 * spacing:.1g}. {_REMEDY}"
        )


def _place(point: Floats) -> str:
    x1, x2 = point.round(4) + 0.0  # Adding 0 turns −0 into 0.
    return f"near x1 = {x1:g}, x2 = {x2:g}"


def _around(density: Density, centres: Floats, offsets: Floats) -> tuple[Floats, Floats]:
    """Points at (2, k) offsets from (2, m) centres, mirrored into the square, and their values."""
    points = centres[:, :, None] + offsets[:, None]
    points = 2 * np.clip(points, -1, 1) - points
    return points, density(*points)


def _sharpest_nodes(x: Floats, nodes: Floats) -> Floats:
    """In each block, the node that stands highest above its neighbours, unless none stands out."""
    excess = nodes - uniform_filter(nodes, 3, mode="nearest")
    excess = np.where(excess > _FLAT * (nodes + nodes.mean()), excess, 0)
    side = -(-len(x) // _BLOCKS)
    excess = np.pad(excess, (0, side * _BLOCKS - len(x)))
    blocks = excess.reshape(_BLOCKS, side, _BLOCKS, side).swapaxes(1, 2).reshape(_BLOCKS**2, -1)
    (found,) = np.nonzero(blocks.max(axis=1) > 0)
    corner, inside = np.divmod(found, _BLOCKS), np.divmod(blocks[found].argmax(axis=1), side)
    return x[side * np.array(corner) + inside]


def _highest_bounds(formula: Formula, density: Density) -> Floats:
    """Quarter each block again and again, and keep the quarter with the highest upper bound.

    A block drops out once its bound is so near the density that it cannot hide a tall peak.
    """
    edges = np.linspace(-1, 1, _BLOCKS + 1)
    centres, half = np.array(Rectangles.grid(edges, edges).centre), 1 / _BLOCKS
    quarters = np.array([[-1, -1, 1, 1], [-1, 1, -1, 1]])
    floor = _FLAT * np.median(density(*centres))
    found = []
    while half > _RADII[1] and centres.size:
        half /= 2
        points, values = _around(density, centres, half * quarters)
        bounds = upper_bound(formula, Rectangles.at(*points).grown(half))
        best = np.arange(len(bounds)), np.nan_to_num(bounds).argmax(axis=1)
        centres, hides = points[:, *best], bounds[best] > 1.5 * values[best] + floor
        if half < 1 / _BLOCKS**2:  # A bound that took this long to reach marks a sharp feature.
            found.append(centres[:, ~hides])
        centres = centres[:, hides]
    return np.hstack([centres, *found])


def _climb(density: Density, starts: Floats, window: float) -> tuple[Floats, Floats]:
    """Pattern search for a local maximum from each start. Gives the places and their heights."""
    steps = np.array([0, -0.5, 0.5, -1, 1])  # The centre is first, so that it wins a tie.
    pattern = np.reshape(np.meshgrid(steps, steps), (2, -1))
    peaks, heights = starts.copy(), np.zeros(starts.shape[1])
    climbing = np.arange(len(heights))
    while window > _FINEST and len(climbing):
        points, values = _around(density, peaks[:, climbing], window * pattern)
        best = np.arange(len(values)), values.argmax(axis=1)
        peaks[:, climbing], heights[climbing] = points[:, *best], values[best]
        climbing = climbing[values.min(axis=1) < (1 - _FLAT / 100) * values[best]]
        window *= _SHRINK
    return peaks, heights


def _grows_without_bound(density: Density, peaks: Floats) -> Bools:
    """Whether the density still gains as much near each peak as it did farther out.

    From one of `_RADII` to the next, a logarithm gains equal amounts, a pole more and more, and a
    bounded cusp less and less. A jump gains once.
    """
    angles = (np.arange(8) + 0.3) * np.pi / 4  # Off the axes and diagonals, where ridges often lie.
    circle = np.array([np.cos(angles), np.sin(angles)])
    levels = np.array([_around(density, peaks, r * circle)[1].max(axis=1) for r in _RADII])
    with np.errstate(invalid="ignore"):
        gains = np.diff(levels, axis=0)
        sustained = (gains[0] > _FLAT * levels[1]) & (gains[1:] > 0.9 * gains[:-1]).all(axis=0)
    return np.isinf(levels[-1]) | sustained


def _narrow_cross_sections(
    density: Density, peaks: Floats, heights: Floats, spacing: float
) -> Floats:
    """Each peak's mass above its surroundings, for a unit of length. It is 0 unless it is narrow.

    A peak is narrow if its mean within ``spacing`` is under half its height, and yet over twice its
    mean within four times that. The edge or corner of a plateau fails the second test.
    """
    square = 2 * qmc.Sobol(2, rng=0).random_base2(7).T - 1
    frame = square[:, np.abs(square).max(axis=0) > 0.5]  # The square less its middle quarter.
    radius = 4 * spacing
    base = _around(density, peaks, radius * frame)[1].min(axis=1)
    masses = np.zeros((_HALVINGS, len(heights)))
    open_peaks = np.arange(len(heights))
    for level in range(_HALVINGS):
        values = _around(density, peaks[:, open_peaks], radius * frame)[1]
        means = values.mean(axis=1) - base[open_peaks]
        # Once a frame is near the peak's height, the square inside it is taken to be as high.
        filled = (level >= 2) & (means >= 0.8 * (heights - base)[open_peaks])
        masses[level, open_peaks] = means * np.where(filled, 4, 3) * radius**2
        open_peaks, radius = open_peaks[~filled], radius / 2
        if not len(open_peaks):
            break
    outer = masses.sum(axis=0) / (8 * spacing) ** 2
    inner = masses[2:].sum(axis=0) / (2 * spacing) ** 2
    narrow = (heights - base > 2 * inner) & (inner > 2 * outer) & (inner > 0)
    return np.where(narrow, inner * 2 * spacing, 0)
