"""The support vector machine with a Gaussian kernel, with which [BS] compares the histogram."""

from ..method import Method, fixed_factory
from ..simulated_curve import SimulatedCurve
from .candidates import GRIDS
from .count_fit import fit_counts
from .estimator import GaussianSVM
from .search import best_tuning, repeats_on
from .true_risk import true_risk

RECORDS = (
    Method(
        key="svm",
        name="Gaussian SVM",
        factory=fixed_factory(GaussianSVM()),
        largest_n=1_000,
        simulated_curve=SimulatedCurve(
            best_tuning,
            fit_counts,
            phrase="the SVM",
            parameters=("width", "C"),
            repeats=repeats_on,
            risk=true_risk,
            max_cells=GRIDS[-1],
        ),
        guarantee="svm",
        tuning="Picks the kernel's width and the cost C by 5-fold cross-validated errors, then "
        "refits.",
        colour="#784bbe",
        position=40,
    ),
)
