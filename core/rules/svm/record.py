"""The support vector machine with a Gaussian kernel, with which [BS] compares the histogram."""

from ..method import Method, fixed_factory
from .estimator import GaussianSVM

RECORDS = (
    Method(
        key="svm",
        name="Gaussian SVM",
        factory=fixed_factory(GaussianSVM()),
        largest_n=1_000,
        guarantee="svm",
        tuning="Picks the kernel's width and the cost C by 5-fold cross-validated errors, then "
        "refits.",
        colour="#8a63e0",
        position=40,
    ),
)
