"""Refusal of a user's density that is unbounded, or has a peak too narrow for the mesh.

The mesh and the sampler see a density at finitely many points, so both would lose the mass of such
a peak. `peak_search` finds the sharpest peaks. Each is tested here for unbounded growth, and the
mass of the narrow ones is estimated. The thresholds were found by trial, on the densities that
tests/core/distributions/test_peaks.py accepts and refuses.
"""

import numpy as np
from scipy.ndimage import grey_opening, maximum_filter
from scipy.stats import qmc

from .._arrays import Bools, Floats
from .._errors import InputError
from .formula import Formula
from .peak_search import BLOCKS, FLAT, Density, climb, highest_bounds, sharpest_nodes, values_around

_RADII = np.array([1e-6, 1e-8, 1e-10, 1e-12])
"""Distances from a peak at which its growth is compared. Their logarithms are evenly spaced."""

_ANGLES = (np.arange(8) + 0.3) * np.pi / 4
"""Directions from a peak. They avoid the axes and the diagonals, on which ridges often lie."""

_SUSTAINED_GAIN = 0.9
"""Growth is unbounded if each gain between two of `_RADII` exceeds this share of the one before."""

_NESTED_SQUARES, _LOG2_POINTS = 30, 7
"""A peak's mass is summed over up to 30 nested squares, each half as wide as the last, down to a
width near 1e-10. Each is sampled on 2⁷ Sobol' points, less those in the next square."""

_NEAR_TOP = 0.8
"""Within one node spacing, the sum ends at the first ring on which the density has risen by this
share of the peak's prominence, which is its height above its surroundings."""

_NEGLIGIBLE, _NEGLIGIBLE_IF_TALL = 0.02, 1e-5
"""The share of the mass that narrow peaks may seem to hold. A tall one is twice as high as all that
is broad within ¼ of it. The others are mostly the harmless tips of wedges and crescents."""

_REMEDY = (
    "Its integrals and samples would be wrong. Cap or widen the peak, as in min(…, 10). For a "
    "density like |g|^(α−1) along the boundary, use the margin family with α < 1."
)


def refuse_narrow_peaks(density: Density, size: int, formula: Formula | None) -> None:
    """Raise an InputError if ``density`` is unbounded, or too peaked for a mesh of size² cells.

    ``formula`` is the same density as a formula, if it is one. That allows a better search.
    """
    spacing = 1 / size
    x = np.linspace(-1, 1, 2 * size + 1)
    nodes = density(*np.meshgrid(x, x, indexing="ij"))
    starts = sharpest_nodes(x, nodes)
    if formula is not None:
        starts = np.hstack([starts, highest_bounds(formula, density)])
    peaks, heights = climb(density, starts, window=spacing)
    if not len(heights):
        return

    unbounded = np.isinf(heights) | _grows_without_bound(density, peaks)
    if unbounded.any():
        where = _describe(peaks[:, np.argmax(np.where(unbounded, heights, 0))])
        raise InputError(f"density must be bounded, but it grows without bound {where}. {_REMEDY}")

    # A peak may be part of a ridge, so it counts as if it ran across its block.
    block_side = 2 / BLOCKS
    masses = _narrow_cross_sections(density, peaks, heights, spacing) * block_side
    broad = grey_opening(nodes, size=3)  # The density without what is thinner than three nodes.
    total_mass = 4 * broad.mean()  # The square has the area 4.
    nearest_node = np.rint((peaks + 1) * size).astype(int)
    broad_nearby = maximum_filter(broad, size=size // 2)  # The window reaches ¼ to each side.
    is_tall = heights > 2 * broad_nearby[*nearest_node]
    if (
        masses.sum() > _NEGLIGIBLE * total_mass
        or masses[is_tall].sum() > _NEGLIGIBLE_IF_TALL * total_mass
    ):
        where = _describe(peaks[:, masses.argmax()])
        raise InputError(
            f"density has a peak {where} that is narrower than about {2 * spacing:.1g}. {_REMEDY}"
        )


def _describe(point: Floats) -> str:
    x1, x2 = point.round(decimals=4) + 0.0  # Adding 0 turns −0 into 0.
    return f"near x1 = {x1:g}, x2 = {x2:g}"


def _grows_without_bound(density: Density, peaks: Floats) -> Bools:
    """Return whether the density gains as much close to each of the ``peaks`` as farther out.

    From one of `_RADII` to the next, a logarithm gains equal amounts, a pole more and more, and a
    bounded cusp less and less. A jump gains only once.
    """
    circle = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
    maxima = np.array(
        [values_around(density, peaks, radius * circle)[1].max(axis=1) for radius in _RADII]
    )
    with np.errstate(invalid="ignore"):
        gains = np.diff(maxima, axis=0)
        grows = gains[0] > FLAT * maxima[1]
        keeps_growing = (gains[1:] > _SUSTAINED_GAIN * gains[:-1]).all(axis=0)
    return np.isinf(maxima[-1]) | (grows & keeps_growing)


def _narrow_cross_sections(
    density: Density, peaks: Floats, heights: Floats, spacing: float
) -> Floats:
    """Return each narrow peak's mass within ``spacing``, over the width 2·``spacing``, or else 0.

    For a ridge, that is its mass per unit length. Masses, means and heights are measured above a
    baseline, the least density from 2 to 4 times ``spacing`` away, in the sup-norm.

    A peak is narrow if its mean within ``spacing`` is under half its height, and yet over twice its
    mean within four times that distance. The edge or corner of a plateau fails the second test.
    """
    square = 2 * qmc.Sobol(d=2, rng=0).random_base2(_LOG2_POINTS).T - 1
    ring = square[:, np.abs(square).max(axis=0) > 0.5]  # The square less the next one inside it.
    half_side = 4 * spacing
    baseline = values_around(density, peaks, half_side * ring)[1].min(axis=1)
    prominence = heights - baseline

    # Row k is the mass above the baseline in ring k. The rings from 2 on lie within `spacing`.
    masses = np.zeros((_NESTED_SQUARES, len(heights)))
    active = np.arange(len(heights))
    for k in range(_NESTED_SQUARES):
        _, values = values_around(density, peaks[:, active], half_side * ring)
        means = values.mean(axis=1) - baseline[active]
        is_last = (k >= 2) & (means >= _NEAR_TOP * prominence[active])
        # A ring has the area 3·half_side². The last one stands for its whole square.
        masses[k, active] = means * np.where(is_last, 4, 3) * half_side**2
        active = active[~is_last]
        half_side /= 2
        if not len(active):
            break

    outer_mean = masses.sum(axis=0) / (8 * spacing) ** 2
    inner_mean = masses[2:].sum(axis=0) / (2 * spacing) ** 2
    is_narrow = (prominence > 2 * inner_mean) & (inner_mean > 2 * outer_mean) & (inner_mean > 0)
    return np.where(is_narrow, inner_mean * 2 * spacing, 0)
