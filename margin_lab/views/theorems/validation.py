"""Theorem 3.7 of [BS]: the histogram that picks its own s."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import core

from ...model import controls
from ...model.view import Headline, View
from ...model.words import figure

_MOST_VALIDATED = 20_000


@dataclass(frozen=True)
class Validation:
    X: np.ndarray
    y: np.ndarray
    candidates: pd.DataFrame
    curve: pd.DataFrame
    picked_s: float
    picked_risk: float
    best_s: float
    best_risk: float


def validate(P: core.PlanarDistribution, n: int, seed: int) -> Validation:
    X, y = P.sample(n, seed=seed)
    rule = core.TrainValidateHistogram().fit(X, y)
    half, sides = rule.n_train_, rule.candidates_
    trained = [core.HistogramRule(s).fit(X[:half], y[:half]) for s in sides]
    excess = pd.Series([core.excess_risk(P, one).value for one in trained], sides)
    candidates = pd.DataFrame(
        {
            "s": sides,
            "validation_error": rule.validation_errors_ / (n - half),
            "risk": P.bayes_risk() + excess.to_numpy(),
        }
    )
    sizes = np.unique(np.geomspace(4, n, 8).round().astype(int)).tolist()
    curve = core.exact_learning_curve(P, sizes)
    rules = [core.TrainValidateHistogram().fit(X[:size], y[:size]) for size in sizes[:-1]]
    curve["validated"] = [core.excess_risk(P, one).value for one in (*rules, rule)]
    best = sides[candidates["risk"].argmin()]
    return Validation(X, y, candidates, curve, rule.s_, excess[rule.s_], best, excess[best])


def validation_curve(report: Validation) -> core.plot.Figure:
    return core.plot.validation_curve(report.candidates, report.picked_s)


def validated_learning_curve(report: Validation) -> core.plot.Figure:
    return core.plot.validated_learning_curve(report.curve)


def _needs_small_n(n: int) -> str:
    if n <= _MOST_VALIDATED:
        return ""
    return f"This view scores every candidate s, so it takes n up to {_MOST_VALIDATED:,}. Lower n."


def _describe(report: Validation) -> str:
    choice = (
        f"From the sample alone, validation picks **s = {report.picked_s:.3g}** (excess risk "
        f"{figure(report.picked_risk)})"
    )
    if figure(report.picked_risk) == figure(report.best_risk):
        return choice + ", and no candidate is noticeably better."
    return (
        f"{choice}. The truly best candidate is **s = {report.best_s:.3g}** "
        f"({figure(report.best_risk)})."
    )


VALIDATION = View(
    "validation",
    "Choosing s",
    validate,
    (validation_curve, validated_learning_curve),
    _describe,
    r"[BS] Theorem 3.7 (TV-HR): train on $\lfloor n/2\rfloor+1$ points for each $s$ in an "
    r"$n^{-1/d}$-net, and keep the $s$ with the fewest errors on the rest.",
    (controls.N, controls.GAMMA, controls.ALPHA, controls.SEED),
    headline=Headline("excess risk at the picked s", lambda report: report.picked_risk),
    slow=True,
    unavailable=_needs_small_n,
)
