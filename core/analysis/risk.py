"""The true excess risk of a fitted classifier, by Lemma A.1 of [BS]."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from .. import _checks
from .._arrays import Floats
from ..distributions.base import Distribution, IntegratesBoxes

_REPLICATES = 8


@dataclass(frozen=True)
class Risk:
    """An excess risk. ``std_error`` is 0 where the value is an exact integral."""

    value: float
    std_error: float = 0.0


def excess_risk(P: Distribution, classifier: Any, *, points: int = 2**16, seed: int = 0) -> Risk:
    """R(f) − R*: the integral of |2η − 1| over the set where f and the Bayes rule disagree.

    Exact for histograms and trees. Any other fitted classifier is estimated on about ``points``
    (quasi-)random points. Labels are ±1 or 0 and 1; of any other two, the later one is +1.
    """
    points = _checks.integer("points", points, 16 * _REPLICATES)
    seed = _checks.integer("seed", seed, 0)
    check_dimension(P, classifier)
    if hasattr(classifier, "_boxes") and isinstance(P, IntegratesBoxes):
        boxes = classifier._boxes()
        positive, negative = P.box_costs(boxes.lower, boxes.upper)
        says_positive = _is_positive(classifier, classifier._labels(boxes.labels > 0))
        return Risk(float(np.sum(np.where(says_positive, negative, positive) * boxes.share)))
    estimates = []
    for replicate in range(_REPLICATES):
        X, weight = P.weighted_points(points // _REPLICATES, seed * _REPLICATES + replicate)
        wrong = _is_positive(classifier, np.asarray(classifier.predict(X))) != (weight > 0)
        estimates.append(np.abs(weight[wrong]).sum())
    return Risk(float(np.mean(estimates)), float(np.std(estimates, ddof=1) / np.sqrt(_REPLICATES)))


def check_dimension(P: Distribution, classifier: Any) -> None:
    """Refuse a classifier that is not fitted, or was fitted in another dimension."""
    if not hasattr(P, "weighted_points"):
        raise ValueError(f"P must be a distribution such as MarginDistribution(); got {P!r}.")
    if isinstance(classifier, type) or not hasattr(classifier, "predict"):
        raise ValueError(f"classifier must be a fitted classifier; got {classifier!r}.")
    if hasattr(classifier, "__sklearn_tags__"):
        check_is_fitted(classifier)
    fitted_on = getattr(classifier, "n_features_in_", P.d)
    if fitted_on != P.d:
        raise ValueError(f"classifier must be fitted on d = {P.d} columns; got {fitted_on}.")


def _is_positive(classifier: Any, predictions: Floats) -> Any:
    """Which of a classifier's labels stand for +1."""
    classes: Any = getattr(classifier, "classes_", ())
    if len(classes) == 2 or predictions.dtype.kind not in "biuf":
        return predictions == classes[-1]
    return predictions > 0
