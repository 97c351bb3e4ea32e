"""Theorem 3.7 of [BS]: the histogram that picks its own s."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import core

from ...model import controls
from ...model.view import Headline, View
from ...model.words import figure

_MAX_N = 20_000


@dataclass(frozen=True, kw_only=True)
class ValidationReport:
    X: np.ndarray
    y: np.ndarray
    candidates: pd.DataFrame  # A row for each candidate s.
    curve: pd.DataFrame  # The rule on the sample's first n points, and the mean at the best s.
    picked_s: float
    picked_excess_risk: float
    best_s: float  # The candidate with the least true risk.
    best_excess_risk: float


def validate(P: core.PlanarDistribution, n: int, seed: int) -> ValidationReport:
    X, y = P.sample(n, seed=seed)
    rule = core.TrainValidateHistogram().fit(X, y)
    n_train, sides = rule.n_train_, rule.candidates_
    trained = [core.HistogramRule(s).fit(X[:n_train], y[:n_train]) for s in sides]
    excess_risk = pd.Series([core.excess_risk(P, one).value for one in trained], index=sides)
    candidates = pd.DataFrame(
        {
            "s": sides,
            "validation_error": rule.validation_errors_ / (n - n_train),
            "risk": P.bayes_risk() + excess_risk.to_numpy(),
        }
    )
    sizes = np.unique(np.geomspace(start=4, stop=n, num=8).round().astype(int)).tolist()
    curve = core.exact_learning_curve(P, sizes)
    smaller = [core.TrainValidateHistogram().fit(X[:size], y[:size]) for size in sizes[:-1]]
    curve["validated"] = [core.excess_risk(P, one).value for one in (*smaller, rule)]
    best_s = sides[candidates["risk"].argmin()]
    return ValidationReport(
        X=X,
        y=y,
        candidates=candidates,
        curve=curve,
        picked_s=rule.s_,
        picked_excess_risk=excess_risk[rule.s_],
        best_s=best_s,
        best_excess_risk=excess_risk[best_s],
    )


def validation_curve(report: ValidationReport) -> core.plot.Figure:
    return core.plot.validation_curve(report.candidates, report.picked_s)


def validated_learning_curve(report: ValidationReport) -> core.plot.Figure:
    return core.plot.validated_learning_curve(report.curve)


def _needs_small_n(n: int) -> str:
    if n <= _MAX_N:
        return ""
    return f"This view scores every candidate s, so it takes n up to {_MAX_N:,}. Lower n."


def _describe(report: ValidationReport) -> str:
    choice = (
        f"From the sample alone, validation picks **s = {report.picked_s:.3g}** (excess risk "
        f"{figure(report.picked_excess_risk)})"
    )
    if figure(report.picked_excess_risk) == figure(report.best_excess_risk):
        return choice + ", and no candidate is noticeably better."
    return (
        f"{choice}. The truly best candidate is **s = {report.best_s:.3g}** "
        f"({figure(report.best_excess_risk)})."
    )


VALIDATION = View(
    key="validation",
    title="Choosing s",
    question="Can the histogram choose its own cell size?",
    compute=validate,
    plots=(validation_curve, validated_learning_curve),
    sentence=_describe,
    formula=r"[BS] Theorem 3.7 (TV-HR): train on $\lfloor n/2\rfloor+1$ points for each $s$ in an "
    r"$n^{-1/d}$-net, and keep the $s$ with the fewest errors on the rest.",
    controls=(controls.N, controls.GAMMA, controls.ALPHA, controls.SEED),
    headline=Headline("excess risk at the picked s", lambda report: report.picked_excess_risk),
    slow=True,
    unavailable=_needs_small_n,
)
