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

from .._arrays import Bools, Floats
from .._boxes import LabelledBoxes
from .._errors import InputError
from ..distributions.base import IntegratesBoxes
from .votes import plus_wins


class BinaryClassifier(ClassifierMixin, BaseEstimator):
    """The base class of the built-in rules. The later of two labels in sort order is +1.

    A sample with one class fits. If that class is −1, the other is taken to be +1, so that ties
    and empty cells follow the papers however few points were drawn. A fit that fails
    leaves the estimator unfitted, whatever it had learnt before.

    A subclass's ``fit`` starts with `_training_data`. Its ``predict`` starts with `_query_points`
    and ends with `_labels`.
    """

    classes_: NDArray[Any]
    n_features_in_: int

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "fit" in vars(cls):
            cls.fit = _reset_on_failure(cls.fit)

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
        """Check a sample, and set ``classes_``. Return X as floats, and which rows are +1."""
        is_valid = _needs_no_conversion(X, y)
        with _as_input_error():
            points, labels = validate_data(self, X, y, skip_check_array=is_valid, dtype=np.float64)
        self.classes_ = _sorted_classes(labels)
        return points, labels == self.classes_[-1]

    def _query_points(self, X: ArrayLike) -> Floats:
        """Check that the estimator is fitted and that X suits it. Return X as floats."""
        check_is_fitted(self)
        with _as_input_error():
            return validate_data(self, X, reset=False, dtype=np.float64)

    def _labels(self, positive: Bools) -> NDArray[Any]:
        """The user's own labels for votes of +1 (True) and −1 (False)."""
        positive_index = len(self.classes_) - 1
        return self.classes_[positive * positive_index]

    def _shares(self, positives: NDArray[Any], negatives: NDArray[Any]) -> Floats:
        """Turn m counts or weights of each label into probabilities, a column for each class.

        A tie gives +1 the next float above ½, so that the likelier class is the one predicted.
        """
        totals = positives + negatives
        share = positives / np.where(totals > 0, totals, 1)
        share[(share <= 0.5) & plus_wins(positives, negatives)] = np.nextafter(0.5, 1)
        if len(self.classes_) == 1:
            return np.ones((len(share), 1))
        return np.column_stack([1 - share, share])


@contextmanager
def _as_input_error() -> Iterator[None]:
    """Turn a ValueError of scikit-learn's validation into an InputError.

    The message is kept, because scikit-learn's estimator checks look for its words.
    """
    try:
        yield
    except ValueError as refusal:
        raise InputError(str(refusal)) from None


def _reset_on_failure(fit: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap ``fit`` so that an exception deletes the fitted attributes, whose names end in "_"."""

    @wraps(fit)
    def wrapper(self: BinaryClassifier, *args: Any, **kwargs: Any) -> Any:
        try:
            return fit(self, *args, **kwargs)
        except BaseException:
            fitted_attributes = [name for name in vars(self) if name.endswith("_")]
            for name in fitted_attributes:
                delattr(self, name)
            raise

    return wrapper


def _needs_no_conversion(X: Any, y: Any) -> bool:
    """Whether these are arrays such as ``sample`` gives, so that slower checks can be skipped."""
    return (
        type(X) is type(y) is np.ndarray
        and X.dtype == np.float64
        and X.ndim == 2
        and y.dtype.kind == "i"
        and y.shape == X.shape[:1]
        and X.size > 0
        and bool(np.isfinite(X).all())
    )


def _sorted_classes(y: NDArray[Any]) -> NDArray[Any]:
    """The one or two distinct labels. A sample of −1 alone is given the classes −1 and +1."""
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
