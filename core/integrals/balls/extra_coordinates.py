"""How coordinates 3 to d, which are uniform on [−1, 1], reduce the mass of a ball.

Let G(r) be the chance that those coordinates lie within r of a centre z. It depends on z, because
the cube's walls cut the ball. An integral over z is replaced by a sum over 16 strata. At each
radius, log G is computed for 1,024 Sobol centres and sorted, and each stratum takes the mean of a
run of those values. The strata reproduce the sample's mean and variance of log G.

G is exact in the Chebyshev metric. In the Euclidean metric it is built one coordinate at a time by
Gauss–Legendre quadrature. Between the tabulated radii, log G is linear in log r.
"""

from functools import lru_cache

import numpy as np
from scipy.stats import qmc

from ..._arrays import Floats

_CENTRES, _STRATA = 1024, 16

_STRATUM_EDGES = np.sin(np.linspace(0, 1, _STRATA + 1) ** 1.1 * np.pi / 2) ** 2
"""Quantile levels, from the centres in a corner to those in the middle. The spacing is empirical:
it is finest at both ends, and the power 1.1 makes it finer still in the long tail of the corners.
"""

_SHARES = np.diff(np.rint(_CENTRES * _STRATUM_EDGES)) / _CENTRES

_LOG_RADII = np.linspace(np.log(2e-3), np.log(24), 160)
"""In steps of 6%, from about one cell of the table to beyond the cube's diagonal at d = 100."""

_GAUSS_POINTS = 8
"""Of the Gauss–Legendre rule that adds a Euclidean coordinate, on each side of the centre."""

_MOST_IN_SINGLE_PRECISION = 25
"""With more coordinates m, the factor 1/r^m at the greatest radius nears underflow in float32."""


def stratum_shares(d: int) -> Floats:
    """The probability of each stratum. At d = 2 there is only one."""
    return _SHARES if d > 2 else np.ones(1)


def chance_within(d: int, metric: str, radius: Floats) -> Floats:
    """G at each ``radius``, with shape (strata, *radius.shape)."""
    if d == 2:
        return np.ones((1, *radius.shape))
    table = _stratum_table(d - 2, metric)
    log_radius = np.log(np.maximum(radius, 1e-300))
    index = np.interp(log_radius, _LOG_RADII, np.arange(len(_LOG_RADII)))
    below = np.minimum(index.astype(np.intp), len(_LOG_RADII) - 2)
    scaled = table.take(below, axis=1) + (index - below) * np.diff(table).take(below, axis=1)
    return np.exp(np.minimum(scaled + (d - 2) * log_radius, 0))


@lru_cache(maxsize=32)
def _stratum_table(coordinates: int, metric: str) -> Floats:
    """log(G(r)/r^coordinates), with a row for each stratum and a column for each radius."""
    # By symmetry the centres need only fill [0, 1]^coordinates.
    centres = qmc.Sobol(coordinates, scramble=False).random(_CENTRES) + 0.5 / _CENTRES
    logs = np.sort(np.log(_scaled_chances(centres, metric)), axis=0)
    counts = (_SHARES * _CENTRES).astype(int)
    deviations = logs - logs.mean(axis=0)
    means = np.add.reduceat(deviations, np.cumsum(counts) - counts) / counts[:, None]
    # Averaging loses the variance within the strata. Stretching the means restores it.
    means *= np.sqrt(logs.var(axis=0) / np.maximum(_SHARES @ means**2, 1e-300))
    return logs.mean(axis=0) + means


def _scaled_chances(centres: Floats, metric: str) -> Floats:
    """G(r)/r^m for ``centres`` of shape (count, m), with a column for each tabulated radius."""
    # Single precision is ample, and its sines and logarithms are several times as quick.
    dtype = np.float32 if centres.shape[1] <= _MOST_IN_SINGLE_PRECISION else np.float64
    radii: Floats = np.exp(_LOG_RADII).astype(dtype)
    centres = centres.astype(dtype)
    to_walls = np.stack([1 - centres.T, 1 + centres.T], axis=1)
    # How far a ball extends, as a share of its radius. Axes: coordinate, direction, centre, radius.
    extents = np.minimum(to_walls[..., None] / radii, 1)
    if metric == "chebyshev":
        return extents.mean(axis=1).prod(axis=0)
    scaled = extents[0].mean(axis=0)
    for earlier, extent in enumerate(extents[1:], start=1):
        scaled = _add_coordinate(scaled, earlier, extent)
    return scaled.astype(float)


def _add_coordinate(scaled: Floats, m: int, extent: Floats) -> Floats:
    """From the Euclidean G(r)/r^m of m coordinates to that of m + 1.

    The new coordinate, at r·sin θ from the centre, leaves the radius r·cos θ to the others. So the
    new G(r) is ½ ∫ G(r·cos θ)·r·cos θ dθ, where |sin θ| runs up to the ``extent`` on each side.
    """
    radius_count = len(_LOG_RADII)
    log_step = float(_LOG_RADII[1] - _LOG_RADII[0])
    columns = np.arange(radius_count, dtype=np.float32)
    row_starts = np.arange(_CENTRES)[:, None] * radius_count
    logs = np.log(scaled).ravel()
    differences = np.diff(logs, append=logs[-1])
    greatest_angle = np.arcsin(extent)

    points, weights = np.polynomial.legendre.leggauss(_GAUSS_POINTS)
    total = np.zeros_like(scaled)
    # The rule is mapped to [0, 1], and the weights take in the density ½.
    for point, weight in zip(((points + 1) / 2).tolist(), (weights / 4).tolist(), strict=True):
        log_cosine = np.log(np.cos(greatest_angle * point))
        index = np.maximum(columns + log_cosine / log_step, 0)
        below = np.floor(index)
        at = row_starts + below.astype(np.intp)
        interpolated = logs.take(at) + (index - below) * differences.take(at)
        integrand = np.exp((m + 1) * log_cosine + interpolated)
        total += weight * np.sum(greatest_angle * integrand, axis=0)
    return total
