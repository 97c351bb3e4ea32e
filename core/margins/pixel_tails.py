"""The curves from which `measure_exponents` reads slopes, computed from η and the density alone.

The sign of 2η − 1 is sampled at the centres of square pixels, and a chessboard distance transform
gives each pixel's Δ, to within a pixel. Masses are midpoint sums, except next to the boundary,
where a density may be unbounded and the pixels are integrated. The distribution of |2η − 1| is
sampled on a golden-ratio lattice. No error is estimated.
"""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import distance_transform_cdt

from .._arrays import Floats
from .._quasi_random import GOLDEN_FRACTION
from ..distributions.planar import PlanarDistribution
from ..integrals.accuracy import SUM_ACCURACY
from ..integrals.rectangles import Rectangles

_MAX_PIXELS_PER_AXIS = 2048
"""Time and memory grow with the square of this."""

_DISTANCES_IN_PIXELS = 8 * 2 ** np.arange(5)
"""The distances at which tails are read. At the smallest, one pixel is an eighth of Δ."""

_QUANTILES = 2.0 ** np.arange(-9, -3)
"""The tail of |2η − 1| is read at these quantiles of its values over the square."""

_PIXELS_PER_LATTICE_POINT = 5
"""The lattice has a fifth as many points as there are pixels. This is empirical."""

_ROWS_PER_BATCH = 64
"""Pixels are handled this many rows at a time, which bounds the temporary arrays."""

_INTEGRATED_LAYERS = 2
_MAX_INTEGRATED_PIXELS = 100_000
"""Two layers of pixels on each side of the boundary are integrated. If those are more pixels than
the limit, which bounds the time, none is."""

_SQUARE_AREA = 4


class Curve(NamedTuple):
    """A function at a few rising levels. Its slope on log-log axes is an exponent."""

    levels: Floats
    values: Floats


def pixels_per_axis(P: PlanarDistribution) -> int:
    """Enough pixels for four in each length ``P.resolution``, up to the limit."""
    axis_length = 2
    pixel_side = max(P.resolution / 4, axis_length / _MAX_PIXELS_PER_AXIS)
    return round(axis_length / pixel_side)


def distance_curves(P: PlanarDistribution, size: int) -> dict[str, Curve]:
    """Four functions of the distance t, on ``size`` × ``size`` pixels, by the exponent of each.

    alpha        P_X(Δ ≤ t)
    beta         the integral of |2η − 1| dP_X over {Δ ≤ t}
    lower_gamma  the least |2η − 1| where Δ > t, which is ∞ if there is no such pixel
    upper_gamma  the greatest |2η − 1| where Δ ≤ t

    All values are NaN if η does not cross ½.
    """
    side = 2 / size
    distances = _DISTANCES_IN_PIXELS * 2 / size
    centres = (2 * np.arange(size) + 1) / size - 1
    batches = [slice(start, start + _ROWS_PER_BATCH) for start in range(0, size, _ROWS_PER_BATCH)]
    signal = np.empty((size, size), np.float32)
    for rows in batches:
        signal[rows] = P.signal(*np.meshgrid(centres[rows], centres, indexing="ij"))
    if not signal.min() < 0 < signal.max():
        undefined = Curve(distances, np.full(len(distances), np.nan))
        return dict.fromkeys(("alpha", "beta", "lower_gamma", "upper_gamma"), undefined)

    # Each pixel's distance, in pixels, to the nearest one of the other sign.
    pixel_distance = distance_transform_cdt(signal <= 0, metric="chessboard")
    on_positive_side = distance_transform_cdt(signal >= 0, metric="chessboard")
    np.maximum(pixel_distance, on_positive_side, out=pixel_distance)
    del on_positive_side
    boundary_pixels = np.count_nonzero(pixel_distance <= _INTEGRATED_LAYERS)
    integrated_layers = _INTEGRATED_LAYERS if boundary_pixels <= _MAX_INTEGRATED_PIXELS else 0

    # Band k holds the pixels beyond distance k − 1 and within distance k. The last holds the rest.
    last_band = len(distances)
    band_count = last_band + 1
    band_at_distance = np.searchsorted(_DISTANCES_IN_PIXELS, np.arange(size + 1))
    band_mass = np.zeros(band_count)
    band_integral = np.zeros(band_count)
    band_least = np.full(band_count, np.inf)
    band_greatest = np.zeros(band_count)
    for rows in batches:
        band = band_at_distance[pixel_distance[rows]]
        magnitude = np.abs(signal[rows], dtype=float)
        np.minimum.at(band_least, band.ravel(), magnitude.ravel())
        np.maximum.at(band_greatest, band.ravel(), magnitude.ravel())
        i, j = np.nonzero((pixel_distance[rows] > integrated_layers) & (band < last_band))
        mass = _finite_density(P, centres[rows][i], centres[j]) * side**2
        band_mass += np.bincount(band[i, j], weights=mass, minlength=band_count)
        integral = mass * magnitude[i, j]
        band_integral += np.bincount(band[i, j], weights=integral, minlength=band_count)

    i, j = np.nonzero(pixel_distance <= integrated_layers)
    integrated_pixels = Rectangles.at(centres[i], centres[j]).grown(side / 2)
    mass, positive_part, negative_part = P.integrals(integrated_pixels, SUM_ACCURACY).sum(axis=1)
    band_mass[0] += mass
    band_integral[0] += positive_part + negative_part

    least_from_band_on = np.minimum.accumulate(band_least[::-1])[::-1]
    return {
        "alpha": Curve(distances, np.cumsum(band_mass)[:-1]),
        "beta": Curve(distances, np.cumsum(band_integral)[:-1]),
        "lower_gamma": Curve(distances, least_from_band_on[1:]),
        "upper_gamma": Curve(distances, np.maximum.accumulate(band_greatest)[:-1]),
    }


def noise_curve(P: PlanarDistribution, size: int) -> tuple[Curve, float]:
    """P_X(|2η − 1| ≤ t) at low quantiles t of |2η − 1|, and the least |2η − 1| that was sampled.

    ``size`` is the number of pixels along an axis, which sets the number of lattice points.
    """
    count = size * size // _PIXELS_PER_LATTICE_POINT
    index = np.arange(count) + 0.5
    x1 = 2 * index / count - 1
    x2 = 2 * (index * GOLDEN_FRACTION % 1) - 1
    magnitude = np.abs(P.signal(x1, x2))
    levels = np.quantile(magnitude, _QUANTILES)
    in_tail = magnitude <= levels[-1]
    mass = _finite_density(P, x1[in_tail], x2[in_tail]) * _SQUARE_AREA / count
    masses = np.array([mass[magnitude[in_tail] <= level].sum() for level in levels])
    return Curve(levels, masses), float(magnitude.min())


def _finite_density(P: PlanarDistribution, x1: Floats, x2: Floats) -> Floats:
    """The density, with 0 for ∞. A point on the boundary may have that density, but has no mass."""
    return np.nan_to_num(P.density(x1, x2), posinf=0)
