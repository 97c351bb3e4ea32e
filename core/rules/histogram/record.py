"""The three rules that vote in the cells of a regular grid. They differ in how they choose s."""

from ..._errors import InputError
from ...distributions.base import Distribution
from ...distributions.support import on_cube
from ...theory.limits import family_slope
from ..exact_curve import ExactCurve
from ..method import Method, fixed_factory
from .estimators import HistogramRule, TrainValidateHistogram
from .learning_curve import histogram_curve
from .partitioning import PartitioningRule
from .risk_distribution import risk_quantiles
from .slice_votes import slice_votes

_NEEDS_EXPONENTS = (
    "it takes s from α and γ, which this distribution does not declare; "
    "the validated histogram takes s from the data"
)


def _histogram_at_theorem_rate(P: Distribution, n: int) -> HistogramRule:
    """s = n^(−κ/(β(κ + γ²) + dκ)): Theorem 3.6 of [BS], with its constant set to 1."""
    declared = P.declared_exponents
    if declared is None:
        raise InputError(f"The histogram rule cannot run on P: {_NEEDS_EXPONENTS}.")
    beta, gamma = declared.beta, declared.gamma
    kappa = (1 + gamma) * beta
    exponent = kappa / (beta * (kappa + gamma**2) + P.d * kappa)
    return HistogramRule(s=n**-exponent)


def _needs_cube(P: Distribution) -> str:
    if on_cube(P):
        return ""
    return "its cells cover the cube [−1, 1]^d, and this distribution has points outside it"


def _needs_cube_and_exponents(P: Distribution) -> str:
    if reason := _needs_cube(P):
        return reason
    return _NEEDS_EXPONENTS if P.declared_exponents is None else ""


RECORDS = (
    Method(
        key="histogram",
        name="Histogram rule",
        factory=_histogram_at_theorem_rate,
        largest_n=200_000,
        why_not=_needs_cube_and_exponents,
        guarantee="histogram",
        exact_curve=ExactCurve(
            compute=histogram_curve,
            phrase="the histogram",
            parameter="s",
            options=("s", "tau", "among"),
            fallback_guarantee="histogram_no_control",
            limit_slope=family_slope,
            predict=slice_votes,
            quantiles=risk_quantiles,
        ),
        tuning="Not tuned on the data: it is told α and γ, and s shrinks at the theorem's rate, "
        "with constant 1.",
        colour="#0f7373",
        position=10,
    ),
    Method(
        key="tv_histogram",
        name="Validated histogram",
        factory=fixed_factory(TrainValidateHistogram()),
        largest_n=100_000,
        why_not=_needs_cube,
        guarantee="histogram",
        tuning="TV-HR of [BS]: trains on half the sample, picks s by the errors on the other "
        "half, and does not refit.",
        colour="#8c5f50",
        position=20,
    ),
    Method(
        key="partitioning",
        name="Partitioning plug-in",
        factory=fixed_factory(PartitioningRule()),
        largest_n=100_000,
        why_not=_needs_cube,
        guarantee="plug_in",
        tuning="The histogram rule again, but it picks s by the 5-fold cross-validated squared "
        "error of η, then refits.",
        colour="#646900",
        position=70,
    ),
)
