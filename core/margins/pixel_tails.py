"""The curves from which `measure_exponents` reads slopes, computed from η and the density alone.

The sign of 2η − 1 is sampled at the centres of square pixels, and a chessboard distance transform
gives each pixel's Δ, to within a pixel. Masses are midpoint sums, except next to the boundary,
where a density may be unbounded and the pixels are integrated. The distribution of |2η − 1| is
sampled on a golden-ratio lattice. No error is estimated.
"""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import distance_transform_cdt

from .._arrays import Floats, Ints
from .._quasi_random import GOLDEN_FRACTION
from ..distributions.counts import cell_centres
from ..distributions.planar import PlanarDistribution
from ..integrals.accuracy import SUM_ACCURACY
from ..integrals.derived_tables import derived_table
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

_SEARCH_OFFSETS = np.mgrid[-1:1:9j, -1:1:9j].reshape(2, -1)
"""A step of the search for a critical point tries 9 × 9 points, in units of its radius."""

_ZERO_SIGNAL = 1e-14
"""A smaller |2η − 1| is 0, up to the rounding of a formula for η."""

_SQUARE_AREA = 4


class Curve(NamedTuple):
    """A function at rising levels. Its slope on log-log axes is an exponent."""

    levels: Floats
    values: Floats


class PixelScan(NamedTuple):
    """``curves`` has four functions of the distance t, by the exponent of each.

    alpha        P_X(Δ ≤ t)
    beta         the integral of |2η − 1| dP_X over {Δ ≤ t}
    lower_gamma  the least |2η − 1| where Δ > t, which is ∞ if there is no such pixel
    upper_gamma  the greatest |2η − 1| where Δ ≤ t

    All their values are NaN if η does not cross ½. ``critical_point`` is a point at which η = ½,
    further from the boundary than slopes are read, if one was found.
    """

    curves: dict[str, Curve]
    critical_point: tuple[float, float] | None


class SignalSample(NamedTuple):
    """|2η − 1| at the lattice's points in rising order, and the mass of the first 0, 1, 2, …."""

    magnitudes: Floats
    mass_of_first: Floats


def _pixels_per_axis(P: PlanarDistribution) -> int:
    """Enough pixels for four in each length ``P.resolution``, up to the limit."""
    axis_length = 2
    pixel_side = max(P.resolution / 4, axis_length / _MAX_PIXELS_PER_AXIS)
    return round(axis_length / pixel_side)


def pixels_to_other_sign(signal: np.ndarray) -> Ints:
    """Each pixel's chessboard distance to the nearest one of the other sign. Both must occur."""
    distance = distance_transform_cdt(signal <= 0, metric="chessboard")
    on_positive_side = distance_transform_cdt(signal >= 0, metric="chessboard")
    return np.maximum(distance, on_positive_side, out=distance)


@derived_table(keep=2)  # One for each of two settings that are compared.
def scan_pixels(P: PlanarDistribution) -> PixelScan:
    """Compute the curves against the distance, at t = 0, 1, 2, … pixels."""
    size = _pixels_per_axis(P)
    side = 2 / size
    count = max(size, _DISTANCES_IN_PIXELS[-1]) + 1
    distances = np.arange(count) * 2 / size
    centres = cell_centres(size)
    batches = [slice(start, start + _ROWS_PER_BATCH) for start in range(0, size, _ROWS_PER_BATCH)]
    signal = np.empty((size, size), np.float32)
    for rows in batches:
        signal[rows] = P.signal(*np.meshgrid(centres[rows], centres, indexing="ij"))
    if not signal.min() < 0 < signal.max():
        undefined = Curve(distances, np.full(count, np.nan))
        names = ("alpha", "beta", "lower_gamma", "upper_gamma")
        return PixelScan(curves=dict.fromkeys(names, undefined), critical_point=None)

    pixel_distance = pixels_to_other_sign(signal)
    boundary_pixels = np.count_nonzero(pixel_distance <= _INTEGRATED_LAYERS)
    integrated_layers = _INTEGRATED_LAYERS if boundary_pixels <= _MAX_INTEGRATED_PIXELS else 0

    # Entry k is for the layer of pixels at the distance k.
    layer_mass, layer_integral, layer_greatest = np.zeros((3, count))
    layer_least = np.full(count + 1, np.inf)
    for rows in batches:
        layer = pixel_distance[rows].ravel()
        magnitude = np.abs(signal[rows], dtype=float).ravel()
        np.minimum.at(layer_least, layer, magnitude)
        np.maximum.at(layer_greatest, layer, magnitude)
        density = _finite_density(P, *np.meshgrid(centres[rows], centres, indexing="ij")).ravel()
        mass = np.where(layer > integrated_layers, density * side**2, 0)
        layer_mass += np.bincount(layer, weights=mass, minlength=count)
        layer_integral += np.bincount(layer, weights=mass * magnitude, minlength=count)

    i, j = np.nonzero(pixel_distance <= integrated_layers)
    integrated_pixels = Rectangles.at(centres[i], centres[j]).grown(side / 2)
    mass, positive_part, negative_part = P.integrals(integrated_pixels, SUM_ACCURACY)
    np.add.at(layer_mass, pixel_distance[i, j], mass)
    np.add.at(layer_integral, pixel_distance[i, j], positive_part + negative_part)

    least_from_layer_on = np.minimum.accumulate(layer_least[::-1])[::-1]
    curves = {
        "alpha": Curve(distances, np.cumsum(layer_mass)),
        "beta": Curve(distances, np.cumsum(layer_integral)),
        "lower_gamma": Curve(distances, least_from_layer_on[1:]),
        "upper_gamma": Curve(distances, np.maximum.accumulate(layer_greatest)),
    }
    is_far = pixel_distance > _DISTANCES_IN_PIXELS[-1]
    if not is_far.any():
        return PixelScan(curves=curves, critical_point=None)
    noisiest = np.unravel_index(np.where(is_far, np.abs(signal), np.inf).argmin(), signal.shape)
    return PixelScan(curves=curves, critical_point=_zero_near(P, centres[[*noisiest]], side))


def _zero_near(P: PlanarDistribution, point: Floats, radius: float) -> tuple[float, float] | None:
    """A point close by at which 2η − 1 is 0, if a search on ever finer grids finds one."""
    while radius > np.finfo(float).eps:
        points = np.clip(point[:, None] + radius * _SEARCH_OFFSETS, -1, 1)
        magnitudes = np.abs(P.signal(*points))
        point = points[:, magnitudes.argmin()]
        if magnitudes.min() < _ZERO_SIGNAL:
            return float(point[0]), float(point[1])
        radius /= 2
    return None


@derived_table(keep=2, megabytes=14)
def signal_sample(P: PlanarDistribution) -> SignalSample:
    """Sample |2η − 1| and the density on a golden-ratio lattice."""
    count = _pixels_per_axis(P) ** 2 // _PIXELS_PER_LATTICE_POINT
    index = np.arange(count) + 0.5
    x1 = 2 * index / count - 1
    x2 = 2 * (index * GOLDEN_FRACTION % 1) - 1
    magnitudes = np.abs(P.signal(x1, x2))
    order = np.argsort(magnitudes)
    masses = _finite_density(P, x1, x2)[order] * _SQUARE_AREA / count
    return SignalSample(magnitudes[order], mass_of_first=np.append(0, np.cumsum(masses)))


def curves_at_small_scales(P: PlanarDistribution) -> dict[str, Curve]:
    """The points from which slopes are read: from `scan_pixels`, and for q, P_X(|2η − 1| ≤ t)."""
    curves = {
        name: Curve(levels[_DISTANCES_IN_PIXELS], values[_DISTANCES_IN_PIXELS])
        for name, (levels, values) in scan_pixels(P).curves.items()
    }
    magnitudes, mass_of_first = signal_sample(P)
    levels = np.quantile(magnitudes, _QUANTILES)
    masses = mass_of_first[np.searchsorted(magnitudes, levels, side="right")]
    return curves | {"q": Curve(levels, masses)}


def _finite_density(P: PlanarDistribution, x1: Floats, x2: Floats) -> Floats:
    """The density, with 0 for ∞. A point on the boundary may have that density, but has no mass."""
    return np.nan_to_num(P.density(x1, x2), posinf=0)
