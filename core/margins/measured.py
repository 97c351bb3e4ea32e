"""Exponents measured on a grid, for a distribution that declares none. Derived here.

A plain fit is easily fooled, so an exponent is given only if the slopes between neighbouring
scales agree. It then describes those scales, and carries no guarantee.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.ndimage import distance_transform_cdt

from .._arrays import Floats
from .._slopes import fit_power
from ..distributions.planar import PlanarDistribution, check_planar
from ..integrals.rectangles import Rectangles

_PIXELS = 2048
_STEPS = 8 * 2 ** np.arange(5)
"""The distances at which tails are read, in pixels."""

_SHARES = 2.0 ** np.arange(-9, -3)
"""The shares of the square that lie below the levels of |2η − 1| at which q is read."""

_AGREE = 0.1
_STRIP = 64
_MOST_INTEGRATED = 100_000
"""Pixels at the boundary are integrated, since a density may be unbounded there. Up to so many."""


@dataclass(frozen=True, eq=False)
class MeasuredExponents:
    """α, β, γ and q as measured, each None where no single power fits. q is infinite at a jump.

    ``summary`` has a row for each ``exponent``: alpha, beta, lower_gamma, upper_gamma and q. Its
    columns are value (NaN where ``why_not`` gives a reason), least_slope and greatest_slope, and
    smallest_scale and largest_scale, which are distances Δ, or for q levels of |2η − 1|.
    ``table`` has the points on log-log axes: exponent, level and value.
    """

    alpha: float | None
    beta: float | None
    gamma: float | None
    q: float | None
    summary: pd.DataFrame
    table: pd.DataFrame


def measure_exponents(P: PlanarDistribution) -> MeasuredExponents:
    """Measure the exponents of ``P`` from its η and density alone, on up to 2048² pixels.

    At t = 8, 16, …, 128 pixels it takes the slopes of P_X(Δ ≤ t) for α, of the integral of
    |2η − 1| dP_X over Δ ≤ t for β, of the least |2η − 1| beyond t for the lower γ, and of the
    greatest within t for the upper γ. q comes from quantiles of |2η − 1|, never from α/γ. An
    exponent needs its slopes to agree within 10%, and γ needs its two values to agree too.
    """
    check_planar(P)
    size = round(8 / max(P.resolution, 8 / _PIXELS))
    curves = {name: (_STEPS * 2 / size, tail) for name, tail in _distance_tails(P, size).items()}
    levels, masses, least = _signal_tail(P, size * size // 5)
    curves["q"] = levels, masses
    gap = 0 < 0.95 * levels[0] <= least
    rows = {name: _judge(name, *curve, gap) for name, curve in curves.items()}
    summary = pd.DataFrame(rows.values())
    alpha, beta, lower, upper, q = summary["value"].tolist()
    gamma = (lower + upper) / 2 if _agree(np.array([lower, upper])) else math.nan
    table = pd.concat(
        pd.DataFrame({"exponent": name, "level": level, "value": value})
        for name, (level, value) in curves.items()
    )
    alpha, beta, gamma, q = (None if math.isnan(one) else one for one in (alpha, beta, gamma, q))
    drawn = table[
        (table["level"] > 0) & table["value"].between(0, math.inf, "neither")
    ].reset_index(drop=True)
    return MeasuredExponents(alpha, beta, gamma, q, summary, drawn)


def _agree(slopes: Floats) -> bool:
    return bool(np.isfinite(slopes).all() and np.ptp(slopes) <= _AGREE * abs(slopes.mean()))


def _judge(name: str, levels: Floats, values: Floats, gap: bool) -> dict[str, object]:
    """A row of the summary. ``gap`` says that |2η − 1| has a floor, as where η jumps."""
    with np.errstate(divide="ignore", invalid="ignore"):
        slopes = np.diff(np.log(values)) / np.diff(np.log(levels))
    slopes[np.abs(slopes) < 1e-6] = 0
    value, why_not = math.nan, ""
    if name == "q" and gap:
        value, slopes = math.inf, np.full(1, math.inf)
    elif np.isnan(values).any():
        why_not = "η does not cross ½, so there is no boundary to measure from"
    elif np.isinf(values).any():
        why_not = "the boundary is so dense that no point lies far enough from it"
    elif levels[0] == 0:
        why_not = "η is ½, to the last digit, on part of the square"
    elif values.min() == 0:
        why_not = f"the measured value is 0 at the scale {levels[values == 0][-1]:.2g}"
    elif not np.isfinite(slopes).all():
        why_not = f"|2η − 1| stops rising at {levels[1:][~np.isfinite(slopes)][0]:.2g}"
    elif not _agree(slopes):
        why_not = f"its slopes run from {slopes.min():.3g} to {slopes.max():.3g}"
    elif slopes.any():
        value = float(fit_power(levels, values).slope)
    elif gap and name.endswith("gamma"):
        value = 0.0
    else:
        why_not = f"the measured value stays at {values[0]:.2g} over all these scales"
    return {
        "exponent": name,
        "value": value,
        "least_slope": slopes.min(),
        "greatest_slope": slopes.max(),
        "smallest_scale": levels[0],
        "largest_scale": levels[-1],
        "why_not": why_not,
    }


def _distance_tails(P: PlanarDistribution, size: int) -> dict[str, Floats]:
    names = "alpha", "beta", "lower_gamma", "upper_gamma"
    centres = (2 * np.arange(size) + 1) / size - 1
    strips = [slice(start, start + _STRIP) for start in range(0, size, _STRIP)]
    signal = np.empty((size, size), np.float32)
    for strip in strips:
        signal[strip] = P.signal(*np.meshgrid(centres[strip], centres, indexing="ij"))
    if not signal.min() < 0 < signal.max():
        return dict.fromkeys(names, np.full(len(_STEPS), np.nan))
    pixels = distance_transform_cdt(signal <= 0, "chessboard")
    np.maximum(pixels, distance_transform_cdt(signal >= 0, "chessboard"), out=pixels)
    integrated = 2 if np.count_nonzero(pixels <= 2) <= _MOST_INTEGRATED else 0

    # Band k holds the pixels beyond _STEPS[k − 1] and within _STEPS[k].
    bands = len(_STEPS) + 1
    sums, least, greatest = np.zeros((2, bands)), np.full(bands, np.inf), np.zeros(bands)
    band_of = np.searchsorted(_STEPS, np.arange(size + 1))
    for strip in strips:
        band, strength = band_of[pixels[strip]], np.abs(signal[strip], dtype=float)
        np.minimum.at(least, band.ravel(), strength.ravel())
        np.maximum.at(greatest, band.ravel(), strength.ravel())
        i, j = np.nonzero((pixels[strip] > integrated) & (band < len(_STEPS)))
        mass = _finite(P.density(centres[strip][i], centres[j])) * (2 / size) ** 2
        sums += [np.bincount(band[i, j], part, bands) for part in (mass, mass * strength[i, j])]
    x1, x2 = (centres[place] for place in np.nonzero(pixels <= integrated))
    mass, positive, negative = P.integrals(Rectangles.at(x1, x2).grown(1 / size), 1).sum(axis=1)
    sums[:, 0] += mass, positive + negative
    lower = np.minimum.accumulate(least[::-1])[-2::-1]
    tails = *np.cumsum(sums, axis=1)[:, :-1], lower, np.maximum.accumulate(greatest)[:-1]
    return dict(zip(names, tails, strict=True))


def _signal_tail(P: PlanarDistribution, count: int) -> tuple[Floats, Floats, float]:
    """Levels of |2η − 1|, the mass at or below each, and the least value, on a golden lattice."""
    k = np.arange(count) + 0.5
    x1, x2 = 2 * k / count - 1, 2 * (k * (math.sqrt(5) - 1) / 2 % 1) - 1
    signal = np.abs(P.signal(x1, x2))
    levels = np.quantile(signal, _SHARES)
    low = signal <= levels[-1]
    mass = _finite(P.density(x1[low], x2[low])) * 4 / count
    masses = np.array([mass[signal[low] <= level].sum() for level in levels])
    return levels, masses, float(signal.min())


def _finite(density: Floats) -> Floats:
    """A point exactly on a boundary may have an infinite density, and has no mass."""
    return np.nan_to_num(density, posinf=0)
