"""A sample of any size, drawn as the counts of each label in the cells of a grid on the square.

A point falls in a given cell with the label ±1 with probability (P_X ± (a₊ − a₋))/2, where the
three terms are the cell's integrals. So all the counts together are one multinomial draw, whose
cost does not depend on n. The method is derived here, and is in neither paper.

Arrays have the shape (2, cells, cells). Entry [0, i, j] is for the label +1 in the i-th cell along
x₁ and the j-th along x₂, and entry [1, i, j] is for the label −1 there.
"""

from collections.abc import Hashable
from typing import Any, Protocol, runtime_checkable

import numpy as np

from .. import _checks
from .._arrays import Floats, Ints
from .._errors import InputError
from ..integrals.accuracy import PER_RECTANGLE_ACCURACY
from ..integrals.derived_tables import derived_table
from ..integrals.rectangles import Rectangles
from ..integrals.summed_area import cell_integrals

MAX_CELLS = 2048
"""Along a side of the grid. The probabilities then take 67 MB."""

_OUTCOMES_PER_SINGLE_DRAW = 32
"""Poisson counts leave some √n points to be drawn singly. They are used if there are this many
outcomes for each. The value is empirical, and affects only the speed."""

_MAX_DRAWN_POINTS = 10**7
"""The largest n for a distribution without integrals, whose points must all be drawn."""

_SUPPORT_CHECK_POINTS = 1000
"""So many points of such a distribution must lie in the square, however small n is."""


@runtime_checkable
class IntegratesRectangles(Protocol):
    """A distribution on the cube with the method `PlanarDistribution.integrals`."""

    def integrals(self, boxes: Rectangles, accuracy: float = ..., /) -> Floats:
        """Return the rows P_X, a₊ and a₋ of the rectangles."""


def label_counts(P: Any, n: int, cells: int, seed: int | np.random.Generator) -> Ints:
    """Draw n points of the `Distribution` ``P``, and count each label in each cell.

    >>> from core import MarginDistribution
    >>> positive, negative = label_counts(MarginDistribution(), n=10**9, cells=8, seed=0)
    >>> positive.shape, int(positive.sum() + negative.sum())
    ((8, 8), 1000000000)
    """
    n = _checks.sample_size(n)
    cells = _checks.integer("cells", cells, low=1, high=MAX_CELLS)
    if not isinstance(seed, np.random.Generator):
        seed = _checks.integer("seed", seed, low=0)
    rng = np.random.default_rng(seed)
    if P.d != 2:
        raise InputError(
            f"Label counts need a distribution on the square [-1, 1]², so d must be 2; got {P.d}. "
            "Draw the points themselves with sample(n)."
        )
    if not isinstance(P, IntegratesRectangles):
        return _count_drawn_points(P, n, cells, seed=int(rng.integers(2**32)))

    probabilities = label_probabilities(P, cells)
    return _multinomial(n, probabilities.ravel(), rng).reshape(probabilities.shape)


def _multinomial(n: int, p: Floats, rng: np.random.Generator) -> Ints:
    """An exact multinomial draw, which over many outcomes is quicker than NumPy's."""
    if n > (len(p) / _OUTCOMES_PER_SINGLE_DRAW) ** 2:
        # NumPy draws one binomial after another, and gives the last outcome whatever is left, with
        # all the rounding error. So the likeliest outcome is put last, and never an impossible one.
        shift = int(p.argmax()) + 1
        return np.roll(rng.multinomial(n, np.roll(p, -shift)), shift)

    # Given their total, independent Poisson counts are multinomial. Their mean total is two
    # standard deviations below n, so that they seldom exceed it and have to be drawn again.
    counts = np.zeros(len(p), np.int64)
    while n > len(p) / 2:  # Fewer points are quicker to draw singly.
        counts = rng.poisson((n - 2 * np.sqrt(n)) * p)
        if counts.sum() <= n:
            break
    cumulative = p.cumsum()
    quantiles = cumulative[-1] * np.sort(rng.random(n - counts.sum()))
    return counts + np.bincount(cumulative.searchsorted(quantiles, side="right"), minlength=len(p))


def label_probabilities(P: Any, cells: int) -> Floats:
    """Return the probability that a point has each label and falls in each cell. They sum to 1.

    ``P`` must be an `IntegratesRectangles`. The result is kept for later calls, and is read-only.
    """
    build = _kept_probabilities if isinstance(P, Hashable) else _integrate_probabilities
    return build(P, cells)


def _integrate_probabilities(P: Any, cells: int) -> Floats:
    P.check_level_set()
    mass, positive, negative = cell_integrals(P, cells, PER_RECTANGLE_ACCURACY)
    signal = positive - negative
    probabilities: Floats = np.stack([mass + signal, mass - signal]).clip(min=0)
    probabilities /= probabilities.sum()
    probabilities.flags.writeable = False
    return probabilities


# A learning curve compares a few grids of one distribution.
_kept_probabilities = derived_table(keep=4)(_integrate_probabilities)


def _count_drawn_points(P: Any, n: int, cells: int, seed: int) -> Ints:
    """Count the labels of an ordinary sample, for a distribution that has no integrals."""
    name = type(P).__name__
    remedy = f" Label counts need a distribution on the square, and {name} has points outside it."
    _checks.in_cube(P.sample(_SUPPORT_CHECK_POINTS, seed)[0], remedy)
    if n > _MAX_DRAWN_POINTS:
        raise InputError(
            f"{name} has no method integrals, so every point must be drawn, and n can be at most "
            f"{_MAX_DRAWN_POINTS:,}; got {n:,}. Give it that method, as core.PlanarDistribution "
            "describes, or use core.CustomDistribution."
        )
    X, y = P.sample(n, seed)
    _checks.in_cube(X, remedy)
    i, j = np.clip(((X + 1) * (cells / 2)).astype(np.int64), 0, cells - 1).T
    shape = (2, cells, cells)
    outcomes = np.ravel_multi_index((np.where(y > 0, 0, 1), i, j), shape)
    return np.bincount(outcomes, minlength=2 * cells**2).reshape(shape)


def cell_centres(cells: int) -> Floats:
    """Return the centres of ``cells`` equal parts of [−1, 1]."""
    return (2 * np.arange(cells) + 1) / cells - 1


def weighted_rows(counts: Ints) -> tuple[Floats, Ints, Ints]:
    """Return X, y and the weights, with one row for each cell and label whose count is not 0."""
    i, j, is_negative = np.nonzero(np.moveaxis(counts, 0, -1))
    centres = cell_centres(counts.shape[1])
    return np.column_stack([centres[i], centres[j]]), 1 - 2 * is_negative, counts[is_negative, i, j]
