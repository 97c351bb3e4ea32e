"""The built-in methods, and the choice of a study's entrants."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from types import MappingProxyType
from typing import Any, TypeAlias

from .. import _checks
from .._errors import InputError
from ..distributions.base import Distribution, check_distribution
from ..distributions.margin import MarginDistribution
from ..distributions.support import on_cube
from .histogram.estimators import HistogramRule, TrainValidateHistogram
from .histogram.partitioning import PartitioningRule
from .method import Method, copy_of
from .plug_in.kernel_rule import KernelRule
from .plug_in.neighbour_rule import NeighbourRule
from .svm.estimator import GaussianSVM
from .tree.pruned import PrunedTree

Entrants: TypeAlias = Mapping[str, Any] | Iterable[Any] | None


def _scheduled_histogram(P: MarginDistribution, n: int) -> HistogramRule:
    """s = n^(−κ/(β(κ + γ²) + dκ)): Theorem 3.6 of [BS], with its constant set to 1."""
    kappa = (1 + P.gamma) * P.beta
    return HistogramRule(n ** (-kappa / (P.beta * (kappa + P.gamma**2) + P.d * kappa)))


def _needs_cube(P: Distribution) -> str:
    outside = "its cells cover the cube [−1, 1]^d, and this distribution has points outside it"
    return "" if on_cube(P) else outside


def _needs_exponents(P: Distribution) -> str:
    undeclared = (
        "it takes s from α and γ, which this distribution does not declare; "
        "the validated histogram takes s from the data"
    )
    return _needs_cube(P) or ("" if isinstance(P, MarginDistribution) else undeclared)


def _given(estimator: Any, P: Distribution, n: int) -> Any:
    return estimator


_BUILT_IN = (
    Method(
        "histogram",
        "Histogram rule",
        _scheduled_histogram,
        largest_n=200_000,
        why_not=_needs_exponents,
        guarantee="histogram",
        tuning="Not tuned on the data: it is told α and γ, and s shrinks at the theorem's rate, "
        "with constant 1.",
        colour="#0f9fa8",
    ),
    Method(
        "tv_histogram",
        "Validated histogram",
        partial(_given, TrainValidateHistogram()),
        largest_n=100_000,
        why_not=_needs_cube,
        guarantee="histogram",
        tuning="TV-HR of [BS]: trains on half the sample, picks s by the errors on the other "
        "half, and does not refit.",
        colour="#4f8fe8",
    ),
    Method(
        "tree",
        "Pruned tree",
        partial(_given, PrunedTree(cv=10, random_state=0)),
        largest_n=50_000,
        guarantee="penalized_tree",
        tuning="Picks the penalty by 10-fold cross-validated errors, and prunes the whole "
        "sample's tree.",
        colour="#3f9e4d",
    ),
    Method(
        "svm",
        "Gaussian SVM",
        partial(_given, GaussianSVM()),
        largest_n=1_000,
        guarantee="svm",
        tuning="Picks the kernel's width and the cost C by 5-fold cross-validated errors, then "
        "refits.",
        colour="#8a63e0",
    ),
    Method(
        "kernel",
        "Kernel plug-in",
        partial(_given, KernelRule()),
        largest_n=4_000,
        guarantee="plug_in",
        tuning="Estimates η by a Gaussian-weighted mean of the labels, and says +1 from ½ up. "
        "Picks the bandwidth by the 5-fold cross-validated squared error of η, then refits.",
        colour="#d653a4",
    ),
    Method(
        "neighbours",
        "Neighbours plug-in",
        partial(_given, NeighbourRule()),
        largest_n=4_000,
        guarantee="plug_in",
        tuning="Estimates η from the k nearest points, and says +1 from ½ up. Picks k by the "
        "5-fold cross-validated squared error of η, then refits.",
        colour="#b8901c",
    ),
    Method(
        "partitioning",
        "Partitioning plug-in",
        partial(_given, PartitioningRule()),
        largest_n=100_000,
        why_not=_needs_cube,
        guarantee="plug_in",
        tuning="The histogram rule again, but it picks s by the 5-fold cross-validated squared "
        "error of η, then refits.",
        colour="#b5705a",
    ),
)

METHODS: Mapping[str, Method] = MappingProxyType({method.key: method for method in _BUILT_IN})
"""The built-in methods by key. Each ``largest_n`` is where one fit would hold up a lecture."""


def entrants(P: Distribution, methods: Entrants, name: str, largest_n: int) -> list[Method]:
    """The chosen methods, once it is checked that all can run on P, and one up to ``largest_n``.

    ``name`` is the parameter that ``largest_n`` came from.
    """
    check_distribution(P)
    if methods is None:
        chosen = [method for method in METHODS.values() if not method.why_not(P)]
    elif isinstance(methods, Mapping):
        chosen = [_named(_method(entry), key) for key, entry in methods.items()]
    elif isinstance(methods, Iterable) and not (
        isinstance(methods, str) or hasattr(methods, "fit")
    ):
        # A key that is listed twice runs once.
        listed = {entry if isinstance(entry, str) else id(entry): entry for entry in methods}
        chosen = [_method(entry) for entry in listed.values()]
    else:
        chosen = []
    if not chosen:
        raise InputError(
            f"methods must list at least one of {list(METHODS)}, or map names to estimators; "
            f"got {methods!r}."
        )
    for key, count in Counter(method.key for method in chosen).items():
        if count > 1:
            raise InputError(
                f"methods must differ in name; got {key!r} twice. Name them in a dict."
            )
    for method in chosen:
        if reason := method.why_not(P):
            raise InputError(f"The method {method.key!r} cannot run on P: {reason}.")
    if not any(method.reaches(largest_n) for method in chosen):
        raise InputError(
            f"{name} must be at most {max(method.largest_n or 0 for method in chosen)}, where the "
            f"last of these methods stops; got {largest_n}. To go on, enter "
            "dataclasses.replace(core.METHODS[key], largest_n=None)."
        )
    return chosen


def _method(entry: Any) -> Method:
    if isinstance(entry, Method):
        return entry
    if isinstance(entry, str):
        _checks.one_of("methods", entry, METHODS)
        return METHODS[entry]
    estimator = copy_of(entry, "Each of methods must be a key, a Method or")
    return Method(type(entry).__name__, type(entry).__name__, partial(_given, estimator))


def _named(method: Method, key: str) -> Method:
    return method if key == method.key else replace(method, key=key, name=key)
