"""The true excess risk of a fitted classifier, by Lemma A.1 of [BS]."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from .. import _checks
from .._arrays import Bools, Floats
from .._boxes import LabelledBoxes
from .._errors import InputError
from ..distributions.base import CrowdsPoints, Distribution, IntegratesBoxes, check_distribution
from ..distributions.planar import PlanarDistribution
from .fitted import boxes_of, cells_of, labels_of
from .histogram.estimators import HistogramRule, TrainValidateHistogram
from .leaf_costs import leaf_costs
from .tree.sklearn_tree import sklearn_boxes
from .votes import vote

REPLICATES = 8
"""Independent sets of points behind an estimate. Their spread gives its standard error."""

Points = Callable[[int, int], tuple[Floats, Floats]]


@dataclass(frozen=True)
class Risk:
    """An excess risk ``value``. ``std_error`` is 0 if it is an exact integral, and only then."""

    value: float
    std_error: float = 0.0

    @property
    def exact(self) -> bool:
        """Whether the value is an integral, and no estimate."""
        return self.std_error == 0


def excess_risk(P: Distribution, classifier: Any, *, points: int = 2**16, seed: int = 0) -> Risk:
    """R(f) − R*: the integral of |2η − 1| dP_X where ``classifier`` and the Bayes rule disagree.

    Exact for histograms and trees, scikit-learn's DecisionTreeClassifier among them, if ``P``
    integrates boxes. Any other fitted classifier is estimated on about ``points`` (quasi-)random
    points, which ``seed`` chooses. If none of them is wrong, the value is 0 and the standard error
    is the weight of one point. Labels are ±1 or 0 and 1; of any other two, the later one is +1.
    """
    points, seed = check_points(points, seed)
    check_dimension(P, classifier)
    if isinstance(P, IntegratesBoxes) and (read := _as_boxes(P, classifier)):
        boxes, predictions = read
        positive, negative = leaf_costs(P, boxes.lower, boxes.upper)
        costs = np.where(is_positive(classifier, predictions), negative, positive)
        return Risk(max(0.0, float(np.sum(costs * boxes.share))))

    def wrong(X: Floats, weight: Floats) -> Bools:
        return is_positive(classifier, np.asarray(classifier.predict(X))) != (weight > 0)

    draw: Points = P.weighted_points
    # A pilot of its own chooses the points: to keep or drop an estimate on sight would bias it.
    if isinstance(P, CrowdsPoints) and not wrong(*draw(points // REPLICATES, 2**63 + seed)).any():
        draw = P.crowded_points
    estimates, grains = [], []
    for X, weight in replicates(draw, points, seed):
        estimates.append(np.abs(weight[wrong(X, weight)]).sum())
        grains.append(np.abs(weight).mean())
    if not any(grains) and isinstance(P, PlanarDistribution) and not any(P.totals):
        return Risk(0.0)  # η is ½ everywhere, so every rule is a Bayes rule.
    return Risk(float(np.mean(estimates)), float(std_error(np.array(estimates), np.mean(grains))))


def _as_boxes(P: IntegratesBoxes, classifier: Any) -> tuple[LabelledBoxes, Any] | None:
    """The classifier's boxes and its prediction on each, if it is made of boxes."""
    histogram = isinstance(classifier, HistogramRule | TrainValidateHistogram)
    whole_cells = histogram and not isinstance(P, PlanarDistribution)
    boxes = _whole_cells(P, classifier) if whole_cells else boxes_of(classifier)
    if boxes is None:
        return sklearn_boxes(classifier)
    return boxes, labels_of(classifier, boxes.labels > 0)


def _whole_cells(P: IntegratesBoxes, rule: Any) -> LabelledBoxes:
    """A histogram where every axis counts: +1 everywhere, taken back on the cells that say −1."""
    cells = cells_of(rule)
    space = np.full((1, cells.d), np.inf)
    everywhere, on_cube = (np.sum(P.box_costs(-end, end)) for end in (space, np.sign(space)))
    if rule.outside != "clip" and everywhere > on_cube * (1 + 1e-9):
        raise InputError(
            "P has points outside the cube [-1, 1]^d, where this rule has no cells. Fit it with "
            'outside="clip".'
        )
    first = cells.indices()[vote(cells.positives, cells.negatives) < 0]
    lower = np.where(first > 0, cells.grid.edge(first), -np.inf)
    upper = np.where(first + 1 < cells.grid.count, cells.grid.edge(first + 1), np.inf)
    labels, share = np.repeat([[1, 1, -1], [1, -1, 1]], [1, len(first), len(first)], axis=1)
    lower, upper = np.vstack([-space, lower, lower]), np.vstack([space, upper, upper])
    return LabelledBoxes(lower, upper, labels, share.astype(float))


def replicates(draw: Points, points: int, seed: int) -> Iterator[tuple[Floats, Floats]]:
    """The sets of weighted points for one estimate."""
    return (draw(points // REPLICATES, seed * REPLICATES + k) for k in range(REPLICATES))


def std_error(estimates: Floats, grain: Any) -> Floats:
    """Of the mean along axis 0. Where all estimates are equal, what one point would add to it.

    ``grain`` is the mean weight of a point in one estimate.
    """
    spread = estimates.std(axis=0, ddof=1) / np.sqrt(REPLICATES)
    one_point = max(grain / REPLICATES, np.finfo(float).tiny)
    return np.where(spread > 1e-12 * estimates.mean(axis=0), spread, one_point)


def check_points(points: int, seed: int) -> tuple[int, int]:
    """The arguments of an estimate, as integers."""
    return _checks.integer("points", points, 16 * REPLICATES), _checks.integer("seed", seed, 0)


def check_dimension(P: Distribution, classifier: Any) -> None:
    """Refuse a classifier that is not fitted, or was fitted in another dimension."""
    check_distribution(P)
    if isinstance(classifier, type) or not hasattr(classifier, "predict"):
        raise InputError(f"classifier must be a fitted classifier; got {classifier!r}.")
    if hasattr(classifier, "__sklearn_tags__"):
        check_is_fitted(classifier)
    fitted_on = getattr(classifier, "n_features_in_", P.d)
    if fitted_on != P.d:
        raise InputError(f"classifier must be fitted on d = {P.d} columns; got {fitted_on}.")


def is_positive(classifier: Any, predictions: Floats) -> Any:
    """Which of a classifier's labels stand for +1."""
    classes: Any = getattr(classifier, "classes_", ())
    if len(classes) == 2 or predictions.dtype.kind not in "biuf":
        return predictions == classes[-1]
    return predictions > 0
