"""The theorems of [BS], with their real constants, above the true values."""

import math

import numpy as np
import pandas as pd

import core
from core._arrays import Floats, Ints
from core.plot import bounds
from core.theory.bounds import MarginConstants

from ..model import controls
from ..model.control_types import Number
from ..model.view import Result, Topic, Values, View
from ..model.words import figure
from . import assumptions
from .assumptions import find_constants
from .common import draw_sample, fit_histogram

TAU = Number(
    "tau",
    "τ, the confidence",
    "The bound holds for all but a share 2·exp(−τ) of samples.",
    1.0, 1.0, 10.0, 0.5,
)  # fmt: skip


def state_theorem(constants: MarginConstants, tau: float) -> Values:
    theorem = core.HistogramBound(constants, tau=tau)
    return locals()


def split_along_r(P: core.MarginDistribution, rule: core.HistogramRule) -> Values:
    parts = core.split_risks(P, rule, np.geomspace(0.01, 1, 31))
    return locals()


def balance(theorem: core.HistogramBound, parts: pd.DataFrame, n: int, s: float) -> Values:
    balanced_r = theorem.balanced_r(n, s)
    beyond = np.geomspace(1, max(1, 3 * balanced_r), 12)
    radii = pd.DataFrame({"r": np.union1d(parts["r"], beyond)})
    table = radii.merge(parts[["r", "near", "far"]], how="left")
    table["near_term"] = [theorem.near(n, s, r) for r in table["r"]]
    table["far_term"] = [theorem.far(n, s, r) for r in table["r"]]
    return locals()


def bound_variance(theorem: core.HistogramBound, parts: pd.DataFrame) -> Values:
    table = parts[["r", "far", "far_disagreement"]].copy()
    table["variance_bound"] = table["r"].map(theorem.variance_factor) * table["far"]
    return locals()


def follow_n(P: core.MarginDistribution, theorem: core.HistogramBound) -> Values:
    ns = [10**power for power in range(2, 16)]
    table = core.exact_learning_curve(P, ns, s="theorem", tau=theorem.tau)
    table["s_n"] = [theorem.schedule(n) for n in ns]
    table["bound"] = list(map(theorem.bound, ns, table["s_n"]))
    table["r"] = list(map(theorem.balanced_r, ns, table["s_n"]))
    table["largest_r"] = theorem.largest_r
    table[["condition_9", "condition_10"]] = list(map(theorem.conditions, ns, table["s_n"]))
    return locals()


def validate(P: core.MarginDistribution, X: Floats, y: Ints) -> Values:
    rule = core.TrainValidateHistogram().fit(X, y)
    half, errors = rule.n_train_, rule.validation_errors_
    table = pd.DataFrame({"s": rule.candidates_, "validation_error": errors / (len(y) - half)})
    candidates = [core.HistogramRule(s).fit(X[:half], y[:half]) for s in table["s"]]
    table["risk"] = [P.bayes_risk() + core.excess_risk(P, one).value for one in candidates]
    return locals()


def validate_on_less(P: core.MarginDistribution, X: Floats, y: Ints) -> Values:
    sizes = np.unique(np.geomspace(4, len(y), 8).round().astype(int)).tolist()
    curve = core.exact_learning_curve(P, sizes)
    rules = [core.TrainValidateHistogram().fit(X[:size], y[:size]) for size in sizes]
    curve["validated"] = [core.excess_risk(P, one).value for one in rules]
    return locals()


def _needs_lower_control(result: Result) -> str:
    if result.P.has_lower_control:
        return ""
    return (
        "This theorem needs lower control, and a critical noise region breaks it. Under More "
        "settings, remove that region or give it a depth below 1."
    )


def needs_positive_gamma(result: Result) -> str:
    no_balance = (
        "At γ = 0 the far term does not depend on r, so (25) has nothing to balance and the "
        "constants of (11) degenerate. Raise γ, or see Near + far, which still holds."
    )
    return _needs_lower_control(result) or (no_balance if result.gamma == 0 else "")


_MOST_VALIDATED = 20_000


def _needs_small_n(result: Result) -> str:
    if result.n <= _MOST_VALIDATED:
        return ""
    return f"This view scores every candidate s, so it takes n up to {_MOST_VALIDATED:,}. Lower n."


def _describe_balance(result: Result) -> str:
    table, r, theorem = result.table, result.balanced_r, result.theorem
    least = (table["near_term"] + table["far_term"]).min()
    sizes = (
        f"The two terms sum to at least **{figure(least)}** here, while this sample's true excess "
        f"risk is **{figure(result.parts['excess_risk'][0])}**."
    )
    if result.gamma == 0:
        return f"{sizes} At γ = 0 the far term is flat, so the smallest r allowed is best."
    inside = all(theorem.conditions(result.n, result.s))
    place = "inside" if inside else "outside"
    return f"{sizes} The balanced r of (25) is {figure(r)}, {place} the range where (44) is proved."


def _describe_variance(result: Result) -> str:
    wrong = result.table[result.table["far_disagreement"] > 1e-12]
    if wrong.empty:
        return (
            "This sample gets every far cell right, so both sides are 0. "
            "Lower n or s to see the lemma at work."
        )
    slack = (wrong["variance_bound"] / wrong["far_disagreement"]).min()
    return (
        f"Wherever a far cell is wrong, the bound is at least **{figure(slack)} times** the true "
        "variance. A small risk forces a small variance, which is why far cells are learnt fast."
    )


def _describe_bound(result: Result) -> str:
    theorem = result.theorem
    first = theorem.first_useful_n()
    if math.isinf(first):
        return "No n up to 10³⁰⁰ brings the bound below 1 while (9) and (10) hold."
    return (
        "The theorem first says something, a proved bound below 1, at **n ≈ "
        f"{figure(first, 2)}**. It then holds for at least "
        f"{math.floor(1e4 - 2e4 * math.exp(-result.tau)) / 100:g}% of samples. The exact curve "
        "uses the same s, capped at 1."
    )


def _best_s(result: Result) -> float:
    return float(result.table["s"][result.table["risk"].idxmin()])


def _describe_validation(result: Result) -> str:
    excess = (result.table.set_index("s")["risk"] - result.P.bayes_risk()).clip(lower=0)
    picked, best = result.rule.s_, _best_s(result)
    choice = (
        f"Knowing neither α nor γ, TV-HR picks **s = {picked:.3g}** (excess risk "
        f"{figure(excess[picked])})"
    )
    if excess[picked] <= excess[best]:
        return choice + ", and no candidate is truly better."
    return f"{choice}. The truly best candidate is **s = {best:.3g}** ({figure(excess[best])})."


_SAMPLE = (controls.S, controls.N, controls.GAMMA, controls.ALPHA)
_FIT = (draw_sample, fit_histogram, find_constants, state_theorem, split_along_r)

BALANCE = View(
    "balance",
    "Near + far",
    (*_FIT, balance),
    (lambda r: bounds.balance(r.table, r.balanced_r, (r.s, r.theorem.largest_r)),),
    _describe_balance,
    r"[BS] (44): excess risk $\le 6(c_{MNE}s)^\beta$ "
    r"$+\,4\big(8V(c_4rs^{-d}+\tau)/n\big)^{1/(2-\theta)}$ "
    r"$+\,32c_1(8^{d+1}s^{-d}+\tau)/(r^\gamma n)$: approximation, near and far.",
    (*_SAMPLE, TAU, controls.SEED),
    unavailable=_needs_lower_control,
)

VARIANCE = View(
    "variance",
    "Variance",
    (*_FIT, bound_variance),
    (lambda r: bounds.variance(r.table),),
    _describe_variance,
    r"[BS] Lemma 3.4: on $F_r$, the variance $P(f\neq f^*)$ is at most $c_{LC}/r^\gamma$ times the "
    "excess risk.",
    (*_SAMPLE, controls.SEED),
    more=(TAU,),
    unavailable=_needs_lower_control,
)

BOUND = View(
    "bound",
    "The bound",
    (find_constants, state_theorem, follow_n),
    (lambda r: bounds.bound_against_n(r.table), lambda r: bounds.schedule(r.table)),
    _describe_bound,
    r"[BS] (11): excess risk $\le 6(c_{MNE}s)^\beta+c\,(\tau/(s^dn))^{\kappa/(\kappa+\gamma^2)}$, "
    r"drawn at the $s_n$ of Theorem 3.6.",
    (TAU, controls.GAMMA, controls.ALPHA, controls.D),
    unavailable=needs_positive_gamma,
)

VALIDATION = View(
    "validation",
    "Choosing s",
    (draw_sample, validate, validate_on_less),
    (
        lambda r: bounds.validation_curve(r.table, r.rule.s_, _best_s(r)),
        lambda r: bounds.validated_learning_curve(r.curve),
    ),
    _describe_validation,
    r"[BS] Theorem 3.7, TV-HR: train on $\lfloor n/2\rfloor+1$ points for each $s$ in an "
    r"$n^{-1/d}$-net, and keep the $s$ with the fewest errors on the rest.",
    (controls.N, controls.GAMMA, controls.ALPHA, controls.SEED),
    unavailable=_needs_small_n,
)

TOPIC = Topic(
    "theorems",
    "Theorems",
    "Check the assumptions, and see the bounds with their real constants.",
    (assumptions.CHECKLIST, assumptions.EXPONENTS, assumptions.CONTROL, BALANCE, VARIANCE, BOUND,
     VALIDATION),
)  # fmt: skip
