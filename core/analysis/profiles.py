"""The margin conditions of [BS] as curves, measured from a distribution."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .. import _checks
from .._arrays import Floats
from ..distributions.margin import MarginDistribution
from .shells import Tail, distance_tail, shells, signal_tail


@dataclass(frozen=True, eq=False)
class Profile:
    """A tail on log-log axes, with its slope at the small end beside the declared exponent.

    ``table`` has the columns level and log10_mass. An infinite slope means that there is no
    mass below some level. Both exponents are None where q has no formula.
    """

    kind: str
    table: pd.DataFrame
    measured: float | None
    declared: float | None


def margin_tail(P: MarginDistribution) -> Tail:
    """P_X(Δ < t)."""
    pieces = shells(P.boundary)
    mass = pieces.weight(P.alpha)
    return distance_tail(pieces, mass / mass.sum(), P.alpha)


def margin_noise_tail(P: MarginDistribution) -> Tail:
    """∫ over {Δ < t} of |2η − 1| dP_X."""
    pieces = shells(P.boundary)
    size = np.abs(pieces.g)
    rising = size < P.width
    weight = np.where(rising, pieces.weight(P.beta) / size**P.gamma, pieces.weight(P.alpha))
    mass = weight * np.abs(P._signal(pieces.g, pieces.x1, pieces.x2))
    power = np.where(rising, P.beta, P.alpha)
    return distance_tail(pieces, mass * P._mean_signal / mass.sum(), power)


def margin_profile(P: MarginDistribution, kind: str = "margin") -> Profile:
    """Measure an exponent: "margin" (α), "margin_noise" (β) or "noise" (q)."""
    _checks.one_of("kind", kind, ("margin", "margin_noise", "noise"))
    if kind == "noise":
        # Two sources of noise with nearly the same exponent take many decades to tell apart.
        tail, declared, decades = signal_tail(P), P.q, 24 if P._critical else 6 * max(1, P.gamma)
    elif kind == "margin":
        tail, declared, decades = margin_tail(P), P.alpha, 5
    else:
        tail, declared, decades = margin_noise_tail(P), P.beta, 5
    top = 1.0 if kind == "noise" else 2.0
    levels = np.union1d(np.geomspace(10.0**-decades, top, 49), np.geomspace(0.02, top, 24))
    logs = tail.log_below(levels) / np.log(10)
    table = pd.DataFrame({"level": levels, "log10_mass": logs})[np.isfinite(logs)]
    measured = None if declared is None else _slope(levels[:9], logs[:9])
    return Profile(kind, table.reset_index(drop=True), measured, declared)


def _slope(levels: Floats, logs: Floats) -> float:
    if np.isinf(logs[0]):
        return np.inf
    return float((logs[-1] - logs[0]) / np.log10(levels[-1] / levels[0]))


def control_profile(P: MarginDistribution) -> pd.DataFrame:
    """The least and greatest |2η − 1| at each distance: columns distance, least and greatest.

    Points are grouped into narrow bands of Δ, and carried to the band's middle along Δ^γ.
    """
    pieces = shells(P.boundary)
    centres = np.array([region.center for region in P.noise]).reshape(-1, 2)
    x1, x2 = np.append(pieces.x1, centres[:, 0]), np.append(pieces.x2, centres[:, 1])
    distance = np.append(pieces.distance, _distances(P, centres))
    signal = np.abs(P._signal(P.boundary._g(x1, x2), x1, x2))
    shown = distance > 1e-3
    band = np.round(np.log(distance[shown]) * 12)
    middle = np.exp(band / 12)
    carried = np.minimum(signal[shown] * (middle / distance[shown]) ** P.gamma, P.contrast)
    at_plateau = np.abs(P.boundary._g(x1, x2))[shown] >= P.width
    points = pd.DataFrame(
        {"distance": middle, "signal": np.where(at_plateau, signal[shown], carried)}
    )
    return points.groupby("distance")["signal"].agg(least="min", greatest="max").reset_index()


def _distances(P: MarginDistribution, planar: Floats) -> Floats:
    if not len(planar):
        return np.empty(0)
    return P.distance(np.pad(planar, ((0, 0), (0, P.d - 2))))
