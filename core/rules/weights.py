"""The weights of training rows, from scikit-learn's ``sample_weight`` and ``class_weight``.

Votes and splits compare sums of weights, and ties between them follow fixed conventions. In floats
0.1 + 0.2 exceeds 0.3, so rescaling the weights would break a tie at random. The weights are
therefore written as whole multiples of one unit where that is possible, and those sums are exact.
"""

import reprlib
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _checks
from .._arrays import Bools, Floats, Ints
from .._errors import InputError

ClassWeight: TypeAlias = Mapping[Any, float] | Literal["balanced"] | None

_MAX_TOTAL = 2**50
"""The most units in the total weight. It exceeds `_checks.MAX_N`, and is small enough that unequal
sums stay unequal when they are multiplied by the unit."""

_ROUNDING = 8 * np.finfo(float).eps
"""The relative error that a few multiplications leave in a ratio of two weights."""

_MAX_DENOMINATOR = 10**7
"""Fractions with larger denominators lie closer together than that error."""


@dataclass(frozen=True, eq=False)
class RowWeights:
    """The weights of the rows that have any. A row of weight 0 is left out.

    Attributes
    ----------
    is_kept : for every row of the sample, whether its weight is positive.
    multiples, unit : each kept row's weight is its multiple times the unit. The unit is the
        integer 1 if the weights are integers.
    points : how many observations each kept row stands for: its ``sample_weight``, or at least 1.
    """

    is_kept: Bools
    multiples: NDArray[Any]
    unit: float
    points: Floats

    def rounded(self) -> "RowWeights":
        """The same weights in whole multiples. Each moves by under 10⁻¹⁵ of the total."""
        if self.multiples.dtype.kind == "i":
            return self
        unit = self.multiples.sum() / _MAX_TOTAL
        multiples = np.maximum(np.rint(self.multiples / unit), 1).astype(np.int64)
        return RowWeights(self.is_kept, multiples, self.unit * unit, self.points)

    def effective_n(self, rows: Ints | slice = slice(None)) -> float:
        """The size of an unweighted sample whose mean is as precise as that of these kept rows.

        This is Kish's (Σw)²/Σw² over the observations. For counts it is their sum.
        """
        shares = self.multiples[rows] / self.multiples[rows].sum()
        size = max(1.0, float(1 / np.sum(shares**2 / self.points[rows])))
        return _checks.whole_number(size) or size


def row_weights(
    sample_weight: ArrayLike | None,
    class_weight: ClassWeight,
    classes: NDArray[Any],
    positive: Bools,
) -> RowWeights | None:
    """Check both kinds of weight and multiply them. Return None if every row has the weight 1.

    ``positive`` marks the rows whose label is the last of ``classes``.
    """
    if sample_weight is None and class_weight is None:
        return None
    given = _checked_sample_weight(sample_weight, n=len(positive))
    with np.errstate(over="ignore", invalid="ignore"):
        totals = np.array([given[~positive].sum(), given[positive].sum()])
        negative_factor, positive_factor = _class_factors(class_weight, classes, totals)
        weights = given * np.where(positive, positive_factor, negative_factor)
        total = weights.sum()
    if total == 0:
        raise InputError("Every row has the weight zero. Give at least one a positive weight.")
    if not np.isfinite(total):
        raise InputError("The weights' sum overflows. Divide them all by one number.")
    if (weights == 1).all():
        return None
    is_kept = weights > 0
    multiples, unit = _in_common_unit(weights[is_kept])
    return RowWeights(is_kept, multiples, unit, points=np.maximum(given[is_kept], 1))


def _checked_sample_weight(sample_weight: ArrayLike | None, n: int) -> Floats:
    """One weight for each of n rows. A single number is given to all of them."""
    weights = _checks.numbers("sample_weight", 1 if sample_weight is None else sample_weight)
    if weights.shape not in ((), (n,)):
        raise InputError(
            f"sample_weight must have shape ({n},), one weight for each row; got {weights.shape}."
        )
    weights = np.broadcast_to(weights, n)
    if len(bad := np.flatnonzero(~np.isfinite(weights) | (weights < 0))):
        raise InputError(
            f"sample_weight must be finite and not negative; got {weights[bad[0]]} in row {bad[0]}."
        )
    return weights


def _class_factors(class_weight: ClassWeight, classes: NDArray[Any], totals: Floats) -> Floats:
    """The factors of the labels −1 and +1, whose rows have these total weights."""
    if class_weight is None:
        return np.ones(2)
    if isinstance(class_weight, str) and class_weight == "balanced":
        return totals.mean() / totals if totals.all() else np.ones(2)
    if not isinstance(class_weight, Mapping):
        raise InputError(
            'class_weight must be None, "balanced" or a dict from labels to weights; got '
            f"{reprlib.repr(class_weight)}."
        )
    labels = classes[[0, -1]].tolist()
    # As in scikit-learn, a label that y lacks is a mistake only if a class is left without a key.
    unknown = [key for key in class_weight if key not in labels]
    if unknown and len(classes) == 2 and any(label not in class_weight for label in labels):
        raise InputError(
            f"class_weight must have the labels of y as its keys, {labels}; got {unknown[0]!r}."
        )
    return np.array(
        [
            _checks.number(f"class_weight[{key!r}]", class_weight.get(key, 1), low=0)
            for key in labels
        ]
    )


def _in_common_unit(weights: Floats) -> tuple[Floats | Ints, float]:
    """Positive weights as multiples of one unit. They are integers if some unit allows that.

    >>> _in_common_unit(np.array([0.5, 0.75, 2.0]))
    (array([2, 3, 8]), 0.25)
    """
    total, least = float(weights.sum()), float(weights.min())
    if total <= _MAX_TOTAL and (weights == np.rint(weights)).all():
        return weights.astype(np.int64), 1
    parts = 1  # The units in the least weight. Each turn at least doubles it.
    while parts * (total / least) <= _MAX_TOTAL:
        multiples = weights / least * parts
        whole = np.rint(multiples)
        is_fractional = np.abs(multiples - whole) > _ROUNDING * multiples
        if not is_fractional.any():
            return whole.astype(np.int64), least / parts
        multiple = float(multiples[is_fractional.argmax()])
        fraction = Fraction(multiple).limit_denominator(_MAX_DENOMINATOR)
        if fraction.denominator == 1 or abs(fraction - multiple) > _ROUNDING * multiple:
            break
        parts *= fraction.denominator
    return weights / total, total
