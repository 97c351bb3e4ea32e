"""The true excess risk of a fitted classifier f, by Lemma A.1 of [BS].

    R(f) − R* = ∫ |2η − 1| dP_X over the set where f and the Bayes rule disagree.

If f is constant on boxes and P integrates boxes, this is a sum of P's integrals, and has their
tolerance. Otherwise it is estimated by randomised (quasi-)Monte Carlo, and the spread of
independent replicates gives a standard error. See docs/methods.md.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from .. import _checks
from .._arrays import Bools, Floats
from .._errors import InputError
from ..distributions.base import CrowdsPoints, Distribution, IntegratesBoxes, check_distribution
from ..distributions.planar import PlanarDistribution
from .fitted import boxes_and_predictions
from .leaf_costs import leaf_costs

REPLICATES = 8
"""The independent sets of points behind an estimate.

More would make the standard error steadier. But quasi-Monte Carlo gains from large sets, so for
the same number of points they would also make it larger.
"""

_FEWEST_POINTS_PER_REPLICATE = 16

_PILOT_SEED_OFFSET = 2**63
"""Added to the seed of the pilot, to keep it apart from the replicates' seeds."""

_ROUNDING = 1e-12
"""Replicates whose standard error is below this fraction of their mean are taken to be equal."""

PointSampler = Callable[[int, int], tuple[Floats, Floats]]
"""From a count and a seed to points and their signed weights, as `Distribution.weighted_points`."""


@dataclass(frozen=True, eq=False)
class Risk(float):
    """An excess risk. It is a float, which also knows its standard error.

    It formats, compares and computes as its ``value`` does. Arithmetic gives plain floats.

    Attributes
    ----------
    value : the risk, as a plain float.
    std_error : the standard error of an estimate. It is 0 for an exact integral, and only then.

    Examples
    --------
    >>> risk = Risk(0.012345, std_error=0.00021)
    >>> risk
    <Risk 0.01235 ± 0.00021>
    >>> f"{risk:.1%}", risk < 0.02, 2 * risk
    ('1.2%', True, 0.02469)
    """

    value: float
    std_error: float = 0.0

    def __new__(cls, value: float, std_error: float = 0.0) -> Self:
        return super().__new__(cls, value)

    def __repr__(self) -> str:
        accuracy = ", exact" if self.exact else f" ± {self.std_error:.2g}"
        return f"<Risk {self.value:.4g}{accuracy}>"

    def __str__(self) -> str:
        return str(float(self))

    @property
    def exact(self) -> bool:
        """Whether the value is an integral, and not an estimate."""
        return self.std_error == 0


def excess_risk(P: Distribution, classifier: Any, *, points: int = 2**16, seed: int = 0) -> Risk:
    """How far a fitted classifier's risk lies above the Bayes risk, R(f) − R*.

    It is exact for histograms and trees, scikit-learn's DecisionTreeClassifier among them, if P
    integrates boxes. For any other classifier it is estimated from the true η.

    Parameters
    ----------
    P : the distribution.
    classifier : anything fitted that has ``predict(X)``. Its labels are ±1, or 0 and 1. Of any
        other two labels, the later in sort order stands for +1.
    points : about how many (quasi-)random points an estimate uses.
    seed : the seed of those points.

    Returns
    -------
    A `Risk`, which is a float with a ``std_error``. If the classifier is right on every point of
    an estimate, the value is 0 and the standard error is the weight of one point.

    Examples
    --------
    >>> from core import HistogramRule, MarginDistribution
    >>> P = MarginDistribution()
    >>> risk = excess_risk(P, HistogramRule(s=0.5).fit(*P.sample(500, seed=0)))
    >>> risk.exact, 0 < risk < 0.05
    (True, True)
    """
    points, seed = check_points(points, seed)
    check_dimension(P, classifier)
    if isinstance(P, IntegratesBoxes) and (found := boxes_and_predictions(classifier, P)):
        boxes, predictions = found
        cost_of_minus, cost_of_plus = leaf_costs(P, boxes.lower, boxes.upper)
        costs = np.where(is_positive(classifier, predictions), cost_of_plus, cost_of_minus)
        return Risk(max(0.0, float(np.sum(costs * boxes.share))))
    return _estimate(P, classifier, points, seed)


def _estimate(P: Distribution, classifier: Any, points: int, seed: int) -> Risk:
    """The mean, over the replicates, of the total |weight| of the misclassified points."""

    def is_wrong(X: Floats, weights: Floats) -> Bools:
        # A weight has the sign of 2η − 1, and so of the Bayes rule.
        return is_positive(classifier, np.asarray(classifier.predict(X))) != (weights > 0)

    sampler: PointSampler = P.weighted_points
    if isinstance(P, CrowdsPoints):
        # If a pilot sample finds no error, sample more densely near the boundary. The pilot is
        # discarded: to keep or drop an estimate according to its value would bias it.
        pilot = sampler(points // REPLICATES, _PILOT_SEED_OFFSET + seed)
        if not is_wrong(*pilot).any():
            sampler = P.crowded_points
    estimates, mean_weights = [], []
    for X, weights in replicates(sampler, points, seed):
        estimates.append(np.abs(weights[is_wrong(X, weights)]).sum())
        mean_weights.append(np.abs(weights).mean())
    if not any(mean_weights) and isinstance(P, PlanarDistribution) and not any(P.totals):
        return Risk(0.0)  # η is ½ everywhere, so every rule is a Bayes rule.
    error = std_error(np.array(estimates), np.mean(mean_weights))
    return Risk(float(np.mean(estimates)), std_error=float(error))


def replicates(sampler: PointSampler, points: int, seed: int) -> Iterator[tuple[Floats, Floats]]:
    """Yield `REPLICATES` independent sets of points and weights, with about ``points`` in all."""
    for replicate in range(REPLICATES):
        yield sampler(points // REPLICATES, seed * REPLICATES + replicate)


def std_error(estimates: Floats, mean_weight: Any) -> Floats:
    """The standard error of the mean of ``estimates``, whose axis 0 runs over the replicates.

    Where they are all equal, as when no point is misclassified, their spread says nothing. The
    result is then what one more point would add to the mean, so that it is never 0.
    ``mean_weight`` is the mean |weight| of a point in one replicate.
    """
    from_spread = estimates.std(axis=0, ddof=1) / np.sqrt(REPLICATES)
    one_point = max(mean_weight / REPLICATES, np.finfo(float).tiny)
    return np.where(from_spread > _ROUNDING * estimates.mean(axis=0), from_spread, one_point)


def check_points(points: int, seed: int) -> tuple[int, int]:
    """Return the number of points and the seed of an estimate, as integers."""
    return (
        _checks.integer("points", points, low=_FEWEST_POINTS_PER_REPLICATE * REPLICATES),
        _checks.integer("seed", seed, low=0),
    )


def check_dimension(P: Distribution, classifier: Any) -> None:
    """Refuse a classifier that is not fitted, or was fitted in another dimension than P's."""
    check_distribution(P)
    if isinstance(classifier, type) or not hasattr(classifier, "predict"):
        raise InputError(f"classifier must be a fitted classifier; got {classifier!r}.")
    if hasattr(classifier, "__sklearn_tags__"):
        check_is_fitted(classifier)
    fitted_on = getattr(classifier, "n_features_in_", P.d)
    if fitted_on != P.d:
        raise InputError(f"classifier must be fitted on d = {P.d} columns; got {fitted_on}.")


def is_positive(classifier: Any, predictions: NDArray[Any]) -> Any:
    """Which of a classifier's ``predictions`` stand for +1, as an array of booleans.

    That is the later of its two ``classes_``. Without two classes, it is any positive number.
    """
    classes: Any = getattr(classifier, "classes_", ())
    is_numeric = predictions.dtype.kind in "biuf"
    if len(classes) == 2 or not is_numeric:
        return predictions == classes[-1]
    return predictions > 0
