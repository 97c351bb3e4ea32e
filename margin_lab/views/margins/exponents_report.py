"""The numbers of the exponents' view."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

import core


@dataclass(frozen=True, kw_only=True)
class Exponents:
    """The margin family's tails are followed to tiny scales. A typed η is measured on a grid."""

    masses: pd.DataFrame  # Against the level.
    exponents: pd.DataFrame  # For each symbol: measured and declared, or NaN where there is none.
    alpha_plus_gamma: float  # Of the declared values, or else of the measured ones, or else NaN.
    alpha_over_gamma: float
    # For the margin family.
    gap: float = 0.0  # The least |2η − 1|, if q is infinite.
    caveat: str = ""  # Why the measured q is not the declared one, if that is known.
    # For a typed η.
    on_grid: core.MeasuredExponents | None = None
    slopes: pd.DataFrame | None = None
    points: pd.DataFrame | None = None  # Behind the slopes.


@lru_cache(maxsize=2)  # Moving t or ε changes none of this. A comparison has two settings.
def exponents_of(P: core.PlanarDistribution) -> Exponents:
    if isinstance(P, core.MarginDistribution):
        tails = [core.margin_profile(P, kind) for kind in ("margin", "margin_noise", "noise")]
        measured = [*(tail.measured for tail in tails), None]
        declared = [P.alpha, P.beta, P.q, P.gamma]
        more: dict[str, Any] = {"gap": tails[-1].gap, "caveat": tails[-1].caveat}
    else:
        found = core.measure_exponents(P)
        measured, declared = [found.alpha, found.beta, found.q, found.gamma], [None] * 4
        more = {"on_grid": found, "slopes": found.summary, "points": found.table}
    table = pd.DataFrame({"measured": measured, "declared": declared}, dtype=float)
    alpha, _, _, gamma = table["declared"].fillna(table["measured"])
    # The curves bend near 1, so they have more points there.
    levels = np.union1d(np.geomspace(0.001, 0.1, num=13), np.linspace(0.1, 1, num=19).round(2))
    return Exponents(
        masses=core.margin_masses(P, levels),
        exponents=table.assign(symbol=["α", "β", "q", "γ"]),
        alpha_plus_gamma=alpha + gamma,
        alpha_over_gamma=alpha / gamma if gamma else alpha * np.inf,
        **more,
    )


@dataclass(frozen=True, kw_only=True)
class ExponentsReport(Exponents):
    P: core.PlanarDistribution
    profile: str
    t: float
    epsilon: float
    band_mass: float
    weighted_mass: float
    mass_below_epsilon: float
    # For the margin family's chart of control: lower_factor·Δ^γ ≤ |2η − 1| ≤ upper_factor·Δ^γ.
    constants: core.MarginConstants | None = None
    envelope: pd.DataFrame | None = None  # The least and the greatest |2η − 1| at each distance.
    lower_factor: float = np.nan
    upper_factor: float = np.nan


def measure(P: core.PlanarDistribution, t: float, epsilon: float, profile: str) -> ExponentsReport:
    exponents = exponents_of(P)
    masses = pd.concat([exponents.masses, core.margin_masses(P, [t, epsilon])])
    masses = masses.drop_duplicates("level").sort_values("level", ignore_index=True)
    at = masses.set_index("level")
    control = {}
    if profile == "control" and isinstance(P, core.MarginDistribution):
        constants = core.margin_constants(P)
        control = {
            "constants": constants,
            "envelope": core.control_profile(P),
            "lower_factor": 1 / constants.c_lc,
            "upper_factor": constants.c_uc,
        }
    return ExponentsReport(
        **vars(replace(exponents, masses=masses)),
        **control,
        P=P,
        profile=profile,
        t=t,
        epsilon=epsilon,
        band_mass=at.loc[t, "margin"],
        weighted_mass=at.loc[t, "margin_noise"],
        mass_below_epsilon=at.loc[epsilon, "noise"],
    )
