"""How the coordinates 3 to d thin a ball. They are uniform, and the cube's walls cut the ball.

Let G(r) be the chance that those coordinates lie within r of a centre z. The votes depend on z
only through G, so a few typical centres stand for all: one for each stratum of G at every r.
"""

from functools import lru_cache

import numpy as np
from scipy.stats import qmc

from ..._arrays import Floats

_CENTRES = 1024

_SHARES = (
    np.diff(np.rint(_CENTRES * np.sin(np.linspace(0, 1, 17) ** 1.1 * np.pi / 2) ** 2)) / _CENTRES
)
"""The strata, from the centres in a corner to those in the middle. They are finest at the ends."""

_LOG_RADII = np.linspace(np.log(2e-3), np.log(24), 160)

_MOST_IN_SINGLE = 25
"""With more coordinates, 1/r^extra at the greatest radius underflows in single precision."""


def shares(d: int) -> Floats:
    return _SHARES if d > 2 else np.ones(1)


def reach(d: int, metric: str, radius: Floats) -> Floats:
    """G at each radius, for each stratum along a first axis."""
    if d == 2:
        return np.ones((1, *radius.shape))
    logs, table = np.log(np.maximum(radius, 1e-300)), _strata(d - 2, metric)
    place = np.interp(logs, _LOG_RADII, np.arange(len(_LOG_RADII)))
    below = np.minimum(place.astype(np.intp), len(_LOG_RADII) - 2)
    level = table.take(below, axis=1) + (place - below) * np.diff(table).take(below, axis=1)
    return np.exp(np.minimum(level + (d - 2) * logs, 0))


@lru_cache(maxsize=32)
def _strata(extra: int, metric: str) -> Floats:
    """log(G(r)/r^extra) for each stratum. The strata keep the mean and the variance of log G."""
    centres = qmc.Sobol(extra, scramble=False).random(_CENTRES) + 0.5 / _CENTRES
    logs = np.sort(np.log(_levels(centres, metric)), axis=0)
    counts = (_SHARES * _CENTRES).astype(int)
    apart = logs - logs.mean(axis=0)
    means = np.add.reduceat(apart, np.cumsum(counts) - counts) / counts[:, None]
    means *= np.sqrt(logs.var(axis=0) / np.maximum(_SHARES @ means**2, 1e-300))
    return logs.mean(axis=0) + means


def _levels(centres: Floats, metric: str) -> Floats:
    """G(r)/r^extra for each centre in [0, 1]^extra, at each tabulated radius."""
    # Single precision is ample, and its sines and logarithms are several times as quick.
    dtype = np.float32 if centres.shape[1] <= _MOST_IN_SINGLE else np.float64
    r, centres = np.exp(_LOG_RADII).astype(dtype), centres.astype(dtype)
    walls = np.minimum(np.stack([1 - centres.T, 1 + centres.T], axis=1)[..., None] / r, 1)
    if metric == "chebyshev":
        return walls.mean(axis=1).prod(axis=0)
    # One more coordinate, at r·sin θ from the centre, leaves r·cos θ for the earlier ones.
    points, weights = np.polynomial.legendre.leggauss(8)
    level, rows = walls[0].mean(axis=0), np.arange(_CENTRES)[:, None] * len(r)
    rungs, step = np.arange(len(r), dtype=np.float32), float(_LOG_RADII[1] - _LOG_RADII[0])
    for earlier, wall in enumerate(walls[1:], start=1):
        logs, level, widest = np.log(level).ravel(), np.zeros_like(level), np.arcsin(wall)
        rise = np.diff(logs, append=logs[-1])
        for point, weight in zip(((points + 1) / 2).tolist(), (weights / 4).tolist(), strict=True):
            left = np.log(np.cos(widest * point))
            place = np.maximum(rungs + left / step, 0)
            below = np.floor(place)
            at = rows + below.astype(np.intp)
            before = logs.take(at) + (place - below) * rise.take(at)
            level += weight * np.sum(widest * np.exp((earlier + 1) * left + before), axis=0)
    return level.astype(float)
