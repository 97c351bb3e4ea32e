"""What all the classifiers share: input checks, and two labels of any kind."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .._arrays import Bools, Floats, Ints
from .._boxes import LabelledBoxes
from .._errors import InputError
from ..distributions.base import IntegratesBoxes


class BinaryClassifier(ClassifierMixin, BaseEstimator):
    """Base class. The later of the two labels in sort order plays the papers' +1.

    A sample with one class fits. If that class is −1, the other is taken to be +1, so that ties
    and empty cells follow the papers however few points were drawn. A fit that is refused
    leaves the estimator unfitted, whatever it had learnt before.
    """

    classes_: NDArray[Any]
    n_features_in_: int

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "fit" in vars(cls):
            cls.fit = _all_or_nothing(cls.fit)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _as_boxes(self, P: IntegratesBoxes) -> LabelledBoxes | None:
        """The fitted classifier as labelled boxes that P can integrate, or None if it has none.

        A subclass whose decision regions are unions of boxes overrides this, and `excess_risk` is
        then exact for it.
        """
        return None

    def _training_data(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Bools]:
        """Check a sample, set ``classes_``, and return X with the mask of the positive rows."""
        ready = _is_sample(X, y)
        with _as_input_error():
            points, labels = validate_data(self, X, y, skip_check_array=ready, dtype=np.float64)
        self.classes_ = _classes(labels)
        return points, labels == self.classes_[-1]

    def _query_points(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        with _as_input_error():
            return validate_data(self, X, reset=False, dtype=np.float64)

    def _labels(self, positive: Bools) -> NDArray[Any]:
        return self.classes_[positive * (len(self.classes_) - 1)]

    def _shares(self, positives: Ints, negatives: Ints) -> Floats:
        """Counts as probabilities, in the order of ``classes_``.

        A tie gets ½ and one unit in the last place, so that the likelier class is the vote's.
        """
        share = positives / np.maximum(positives + negatives, 1)
        share[positives == negatives] = np.nextafter(0.5, 1)
        if len(self.classes_) == 1:
            return np.ones((len(share), 1))
        return np.column_stack([1 - share, share])


@contextmanager
def _as_input_error() -> Iterator[None]:
    """scikit-learn's validation refuses with a ValueError. Its checks expect its own words."""
    try:
        yield
    except ValueError as refusal:
        raise InputError(str(refusal)) from None


def _all_or_nothing(fit: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(fit)
    def guarded(self: BinaryClassifier, *arguments: Any, **named: Any) -> Any:
        try:
            return fit(self, *arguments, **named)
        except BaseException:
            for learnt in [name for name in vars(self) if name.endswith("_")]:
                delattr(self, learnt)
            raise

    return guarded


def _is_sample(X: Any, y: Any) -> bool:
    """Whether these are arrays such as ``sample`` gives, which need no costly conversion."""
    return (
        type(X) is type(y) is np.ndarray
        and (X.dtype, X.ndim, y.dtype.kind, y.shape) == (np.float64, 2, "i", X.shape[:1])
        and X.size > 0
        and bool(np.isfinite(X).all())
    )


def _classes(y: NDArray[Any]) -> NDArray[Any]:
    if y.dtype.kind == "i":  # The common case needs no sort.
        low, high = y.min(), y.max()
        if low < high and ((y == low) | (y == high)).all():
            return np.array([low, high])
    with _as_input_error():
        check_classification_targets(y)
    classes = np.unique(y)
    if len(classes) > 2:
        raise InputError(
            "Only binary classification is supported. "
            f"y must have one or two classes; got {len(classes)}. Merge or leave out the others."
        )
    return np.array([-1, 1], dtype=y.dtype) if classes.tolist() == [-1] else classes
