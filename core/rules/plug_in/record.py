"""The plug-in rules: each estimates η by a local mean of the labels, and says +1 from ½ up."""

from functools import partial

from ...distributions.margin import MarginDistribution
from ...theory.limits import plug_in_slope
from ..exact_curve import ExactCurve
from ..method import Method, fixed_factory
from .kernel_rule import KernelRule
from .neighbour_rule import NeighbourRule
from .slice_votes import slice_votes
from .tuning import tuned_curve
from .window_rule import WindowRule


def _limit_slope(P: MarginDistribution) -> float | None:
    limit = plug_in_slope(P)
    if limit is None:
        return None
    slope, _kind_of_bias = limit
    return slope


RECORDS = (
    Method(
        key="kernel",
        name="Kernel plug-in",
        factory=fixed_factory(KernelRule()),
        largest_n=4_000,
        guarantee="plug_in",
        tuning="Estimates η by a Gaussian-weighted mean of the labels, and says +1 from ½ up. "
        "Picks the bandwidth by the 5-fold cross-validated squared error of η, then refits.",
        colour="#c85fff",
        position=50,
    ),
    Method(
        key="neighbours",
        name="Neighbours plug-in",
        factory=fixed_factory(NeighbourRule()),
        largest_n=4_000,
        guarantee="plug_in",
        exact_curve=ExactCurve(
            compute=partial(tuned_curve, rule="neighbours"),
            phrase="neighbours",
            parameter="k",
            options=("metric",),
            dense_guarantee="plug_in_dense",
            limit_slope=_limit_slope,
            predict=slice_votes,
        ),
        tuning="Estimates η from the k nearest points, and says +1 from ½ up. Picks k by the "
        "5-fold cross-validated squared error of η, then refits.",
        colour="#af8c00",
        position=60,
    ),
    Method(
        key="window",
        name="Moving-window plug-in",
        factory=fixed_factory(WindowRule()),
        largest_n=4_000,
        guarantee="plug_in",
        exact_curve=ExactCurve(
            compute=partial(tuned_curve, rule="window"),
            phrase="the window",
            parameter="h",
            options=("metric",),
            dense_guarantee="plug_in_dense",
            limit_slope=_limit_slope,
            predict=slice_votes,
        ),
        tuning="Estimates η from the points within the distance h, and says +1 from ½ up or if "
        "there are none. Picks h by the 5-fold cross-validated squared error of η, then refits.",
        colour="#e650af",
        position=80,
    ),
)
