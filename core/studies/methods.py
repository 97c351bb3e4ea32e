"""The methods that can enter a race. A new classifier is one more record."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from .. import _checks
from ..classifiers.histogram.partitioning import PartitioningRule
from ..classifiers.histogram.rules import HistogramRule, TrainValidateHistogram
from ..classifiers.kernel import KernelRule
from ..classifiers.neighbours import NeighbourRule
from ..classifiers.svm import GaussianSVM
from ..classifiers.tree.pruned import PrunedTree
from ..distributions.margin import MarginDistribution


@dataclass(frozen=True)
class Method:
    """A way to learn from a sample.

    ``factory(P, n)`` makes the unfitted estimator. Studies leave the method out above
    ``largest_n``, where one fit would hold up a lecture. ``guarantee`` is a key of the published
    rates. Those are proved for the theorem's own tuning, which need not be the one used here.
    """

    key: str
    name: str
    tuning: str
    factory: Callable[[MarginDistribution, int], Any]
    largest_n: int
    guarantee: str


def _scheduled_histogram(P: MarginDistribution, n: int) -> HistogramRule:
    """s = n^(−κ/(β(κ + γ²) + dκ)): Theorem 3.6 of [BS], with its constant set to 1."""
    kappa = (1 + P.gamma) * P.beta
    return HistogramRule(n ** (-kappa / (P.beta * (kappa + P.gamma**2) + P.d * kappa)))


_RECORDS = (
    Method(
        "histogram",
        "Histogram rule",
        "Not tuned on the data: it is told α and γ, and s shrinks at the theorem's rate, "
        "with constant 1.",
        _scheduled_histogram,
        200_000,
        "histogram",
    ),
    Method(
        "tv_histogram",
        "Validated histogram (TV-HR)",
        "Trains on half the sample, picks s by the errors on the other half, and does not refit.",
        lambda P, n: TrainValidateHistogram(),
        100_000,
        "histogram",
    ),
    Method(
        "tree",
        "Pruned tree",
        "Picks the penalty by 10-fold cross-validated errors, and prunes the whole sample's tree.",
        lambda P, n: PrunedTree(cv=10, random_state=0),
        50_000,
        "penalized_tree",
    ),
    Method(
        "svm",
        "Gaussian SVM",
        "Picks the kernel's width and the cost C by 5-fold cross-validated errors, then refits.",
        lambda P, n: GaussianSVM(),
        1_000,
        "svm",
    ),
    Method(
        "kernel",
        "Kernel rule",
        "Picks the bandwidth by the 5-fold cross-validated squared error of η, then refits.",
        lambda P, n: KernelRule(),
        4_000,
        "plug_in",
    ),
    Method(
        "neighbours",
        "Nearest neighbours",
        "Picks k by the 5-fold cross-validated squared error of η, then refits.",
        lambda P, n: NeighbourRule(),
        4_000,
        "plug_in",
    ),
    Method(
        "partitioning",
        "Partitioning rule",
        "The histogram rule again, but it picks s by the 5-fold cross-validated squared error "
        "of η, then refits.",
        lambda P, n: PartitioningRule(),
        100_000,
        "plug_in",
    ),
)

METHODS = {method.key: method for method in _RECORDS}


def entrants(P: MarginDistribution, methods: Iterable[str] | None, smallest_n: int) -> list[str]:
    """The keys of the chosen methods, or of all, once it is checked that some of them can run."""
    if not isinstance(P, MarginDistribution):
        raise ValueError(f"P must be a MarginDistribution; got {P!r}.")
    methods = METHODS if methods is None else methods
    several = isinstance(methods, Iterable) and not isinstance(methods, str)
    keys = list(methods) if several else []
    if not keys:
        raise ValueError(f"methods must list at least one of {list(METHODS)}; got {methods!r}.")
    for key in keys:
        _checks.one_of("methods", key, METHODS)
    _checks.integer("n", smallest_n, 1, max(METHODS[key].largest_n for key in keys))
    return list(dict.fromkeys(keys))
