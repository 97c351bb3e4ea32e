"""The proof of [BS] as one walk: split the cells, bound a variance, balance r, balance s."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

import core

from ..model import controls
from ..model.view import Headline, Sweep, Topic, View
from ..model.words import figure
from .near_far import SPLIT, is_slow, split_map
from .theorems import bounds
from .theorems.bounds import (
    NearPlusFar,
    near_plus_far,
    onset_of,
    sizes_past,
    terms_against_r,
    theorem_for,
)

CONSTANTS = replace(bounds.CONSTANTS, name="constants", default="one")


def balance_r(
    P: core.MarginDistribution, n: int, s: float, r: float, tau: float, seed: int, constants: str
) -> NearPlusFar:
    return near_plus_far(P, n, s, r, tau, seed, constants)


@dataclass(frozen=True)
class Rate:
    """``first_useful_n`` and its s are None for the guide, which is never a bound."""

    balance: core.Balance
    terms: pd.DataFrame
    curve: pd.DataFrame
    s: float
    balanced_s: float
    rate: float
    unsplit_rate: float
    first_useful_n: float | None
    first_useful_s: float | None


def balance_s(P: core.MarginDistribution, n: int, s: float, tau: float, constants: str) -> Rate:
    theorem = theorem_for(P, tau, constants)
    if isinstance(theorem, core.HistogramBound):
        onset = onset_of(theorem)
        curve = theorem.against_n(sizes_past(theorem, onset, count=53))
    else:
        onset, curve = None, theorem.against_n(np.geomspace(100, 1e9, 15))
    balance, rates = theorem.balance_s(n), core.rate_exponents(P.alpha, P.gamma, P.d)
    return Rate(
        balance=balance,
        terms=balance.table,
        curve=curve,
        s=s,
        balanced_s=balance.balanced,
        rate=rates["histogram"],
        unsplit_rate=rates["histogram_no_control"],
        first_useful_n=onset.first_useful_n if onset else None,
        first_useful_s=onset.first_useful_s if onset else None,
    )


def terms_against_s(report: Rate) -> core.plot.Figure:
    return core.plot.balance(report.balance, report.s)


def against_n(report: Rate) -> core.plot.Figure:
    if report.first_useful_n is None:
        return core.plot.guide_against_n(report.curve)
    return core.plot.bound_against_n(report.curve, report.first_useful_n)


def _needs_a_balance(P: core.MarginDistribution, constants: str) -> str:
    return (bounds.needs_lower_control if constants == "one" else bounds.needs_positive_gamma)(P)


def _describe_rate(report: Rate) -> str:
    low, high = report.balance.allowed
    outside = ", outside the allowed range" if low <= high else ", but no s is allowed at this n"
    choice = (
        "A larger s raises approximation and lowers estimation. "
        f"{'In this guide they' if report.balance.is_guide else 'They'} balance at "
        f"s = {figure(report.balanced_s)}"
        f"{'' if low <= report.balanced_s <= high else outside}."
    )
    rate = f"Balanced at every n, both fall like n to the power **−{report.rate:.3f}**"
    if math.isclose(report.rate, 0.5):
        rate += ", just as $n^{-1/2}$ does"
    elif report.rate > 0.5:
        rate += ": a fast rate, which beats $n^{-1/2}$"
    if report.first_useful_n is not None:
        first = bounds.first_useful(report.first_useful_n, report.first_useful_s)
        return f"{choice} {rate}. {first}"
    if math.isclose(report.rate, report.unsplit_rate):
        return f"{choice} {rate}. Here the split gains nothing."
    return f"{choice} {rate}. Without the split, the proof gives −{report.unsplit_rate:.3f}."


STEPS = (
    replace(SPLIT, title="Split the cells"),
    replace(bounds.VARIANCE, title="Bound the variance"),
    replace(
        bounds.BALANCE,
        key="balance_r",
        title="Balance r",
        compute=balance_r,
        plots=(split_map, terms_against_r),
        formula=r"[BS] (44), up to constants: $s^\beta+(r/(s^dn))^{\beta/(\beta+\gamma)}$ "
        r"$+\,1/(r^\gamma s^dn)$. The near cells are few, and the far ones have a small variance.",
        controls=(CONSTANTS, controls.R, controls.S, controls.N, controls.GAMMA),
        more=(controls.TAU, controls.SEED),
        sweeps=SPLIT.sweeps,
        slow=lambda n, s, constants: constants == "real" or is_slow(n, s),
    ),
    View(
        "balance_s",
        "Balance s",
        balance_s,
        (terms_against_s, against_n),
        _describe_rate,
        r"[BS] (11), up to constants: $s^\beta+(1/(s^dn))^{\kappa/(\kappa+\gamma^2)}$, with "
        r"$\kappa=(1+\gamma)\beta$. It gives (13), the exponent "
        r"$\beta/(\beta+\gamma+d-\frac{\gamma}{1+\gamma})$.",
        (CONSTANTS, controls.S, controls.N, controls.GAMMA, controls.ALPHA),
        more=(controls.TAU,),
        opens=SPLIT.opens,
        sweeps=(Sweep(controls.N, controls.N.rungs[1:]),),
        headline=Headline("rate's exponent", lambda report: report.rate),
        slow=lambda constants: constants == "real",
        unavailable=_needs_a_balance,
    ),
)

TOPIC = Topic("proof", "The proof", "The histogram's rate, in four steps.", STEPS, walk=True)
