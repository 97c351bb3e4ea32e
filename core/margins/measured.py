"""Exponents measured on a grid, for a distribution that declares none. This is in neither paper.

An exponent is the least-squares slope, on log-log axes, of one of the curves of `pixel_tails`.
A fitted line has a slope even where the curve is no power. So an exponent is given only if the
slopes between neighbouring scales agree within 10%. It then describes those scales, and carries
no guarantee.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._arrays import Floats
from .._slopes import fit_power
from ..distributions.planar import PlanarDistribution, check_planar
from .pixel_tails import Curve, curves_at_small_scales, scan_pixels, signal_sample

_SLOPE_RTOL = 0.1
"""Slopes agree if their range is at most this share of their mean. It is a judgement: a smaller
value withholds true exponents because of the pixels' error, and a larger one passes bent curves."""

_ZERO_SLOPE = 1e-6
"""A smaller slope is 0, up to the rounding of values that are held in single precision."""

_GAP_RATIO = 0.95
"""|2η − 1| is taken to be bounded away from 0 if its least value is at least this share of its
lowest quantile. That is a judgement too."""


@dataclass(frozen=True, eq=False)
class MeasuredExponents:
    """The result of `measure_exponents`.

    Attributes
    ----------
    alpha, beta, gamma, q : the exponents, each None where no single power fits. q is infinite
        where η stays away from ½.
    summary : a row for each ``exponent``: alpha, beta, lower_gamma, upper_gamma and q. Its other
        columns are value (NaN where ``why_not`` gives a reason), least_slope and greatest_slope,
        and smallest_scale and largest_scale, which are distances Δ, or for q levels of |2η − 1|.
    table : the points behind the slopes, in the columns exponent, level and value.
    critical_point : a point (x₁, x₂) away from the boundary at which η = ½, so that lower control
        fails. None if none was found, which does not prove that there is none.
    """

    alpha: float | None
    beta: float | None
    gamma: float | None
    q: float | None
    summary: pd.DataFrame
    table: pd.DataFrame
    critical_point: tuple[float, float] | None

    def __repr__(self) -> str:
        exponents = {"alpha": self.alpha, "beta": self.beta, "gamma": self.gamma, "q": self.q}
        values = [
            f"{name}={'None' if value is None else format(value, '.3g')}"
            for name, value in exponents.items()
        ]
        rows = self.summary.set_index("exponent")
        reasons = [f"No {name}: {why}." for name, why in rows["why_not"].items() if why]
        lower, upper = rows["value"][["lower_gamma", "upper_gamma"]]
        if self.gamma is None and not math.isnan(lower + upper):
            reasons.append(f"No gamma: its lower value is {lower:.3g}, and its upper {upper:.3g}.")
        return "\n".join([f"MeasuredExponents: {', '.join(values)}", *reasons])


def measure_exponents(P: PlanarDistribution) -> MeasuredExponents:
    """Measure the exponents of a distribution from its η and density alone.

    The square is divided into up to 2048² pixels. At t = 8, 16, …, 128 pixels, α is the slope of
    P_X(Δ ≤ t), and β that of the integral of |2η − 1| dP_X over Δ ≤ t. The lower γ is the slope of
    the least |2η − 1| beyond t, and the upper γ that of the greatest within t. q comes from
    quantiles of |2η − 1|, and never from α/γ. An exponent needs its slopes to agree within 10%,
    and γ needs its two values to agree too.

    Parameters
    ----------
    P : any distribution whose η depends on x₁ and x₂ alone.

    Returns
    -------
    `MeasuredExponents`.
    """
    check_planar(P)
    curves = curves_at_small_scales(P)
    critical_point = scan_pixels(P).critical_point
    least_signal = 0 if critical_point else signal_sample(P).magnitudes[0]
    has_gap = 0 < _GAP_RATIO * curves["q"].levels[0] <= least_signal
    summary = pd.DataFrame(
        _summary_row(name, curve, has_gap=has_gap, is_critical=critical_point is not None)
        for name, curve in curves.items()
    )

    alpha, beta, lower_gamma, upper_gamma, q = summary["value"].tolist()
    gammas_agree = _slopes_agree(np.array([lower_gamma, upper_gamma]))
    points = pd.concat(
        pd.DataFrame({"exponent": name, "level": curve.levels, "value": curve.values})
        for name, curve in curves.items()
    )
    has_logarithm = (points["level"] > 0) & (points["value"] > 0) & np.isfinite(points["value"])
    return MeasuredExponents(
        alpha=_none_if_nan(alpha),
        beta=_none_if_nan(beta),
        gamma=(lower_gamma + upper_gamma) / 2 if gammas_agree else None,
        q=_none_if_nan(q),
        summary=summary,
        table=points[has_logarithm].reset_index(drop=True),
        critical_point=critical_point,
    )


def _none_if_nan(value: float) -> float | None:
    return None if math.isnan(value) else value


def _slopes_agree(slopes: Floats) -> bool:
    return bool(np.isfinite(slopes).all() and np.ptp(slopes) <= _SLOPE_RTOL * abs(slopes.mean()))


def _summary_row(name: str, curve: Curve, *, has_gap: bool, is_critical: bool) -> dict[str, object]:
    """One exponent's value, or the reason why it has none, with the slopes and scales behind it.

    ``has_gap`` says that |2η − 1| is bounded away from 0, as it is where η jumps.
    ``is_critical`` says that η reaches ½ away from the boundary.
    """
    levels, values = curve
    with np.errstate(divide="ignore", invalid="ignore"):
        slopes = np.diff(np.log(values)) / np.diff(np.log(levels))
    slopes[np.abs(slopes) < _ZERO_SLOPE] = 0
    value = math.nan
    why_not = ""
    if name == "q" and has_gap:
        value = math.inf
        slopes = np.array([math.inf])
    elif name == "lower_gamma" and is_critical:
        why_not = "η reaches ½ away from the boundary, so lower control fails"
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
    elif not _slopes_agree(slopes):
        why_not = f"its slopes run from {slopes.min():.3g} to {slopes.max():.3g}"
    elif slopes.any():
        value = float(fit_power(levels, values).slope)
    elif has_gap and name.endswith("gamma"):
        value = 0.0
    else:
        why_not = "the measured value does not change over these scales"
    return {
        "exponent": name,
        "value": value,
        "least_slope": slopes.min(),
        "greatest_slope": slopes.max(),
        "smallest_scale": levels[0],
        "largest_scale": levels[-1],
        "why_not": why_not,
    }
