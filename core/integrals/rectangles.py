"""Many axis-parallel rectangles of the (x₁, x₂) plane, held as four arrays."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .._arrays import Bools, Floats, Ints, ragged_indices

_BISECTION_STEPS = 0.5 ** np.arange(41)
"""1, ½, …, 2⁻⁴⁰. They add up to the side of the square, and the last is below 1e-12."""

_COUNT_ROUNDING = 1e-9
"""A length that exceeds a whole number of tiles by less than this many gets no further tile."""


class Rectangles(NamedTuple):
    """Axis-parallel rectangles, as the hooks of boundaries and distributions receive them.

    Parameters
    ----------
    left, right : ndarray
        The least and the greatest x₁ of each rectangle.
    bottom, top : ndarray
        The least and the greatest x₂. All four arrays have one shape.

    Examples
    --------
    >>> halves = Rectangles.grid(np.array([-1.0, 0.0, 1.0]), np.array([-1.0, 1.0]))
    >>> halves.corner_range(lambda x1, x2: x1 + x2)
    (array([-2., -1.]), array([1., 2.]))
    """

    left: Floats
    right: Floats
    bottom: Floats
    top: Floats

    @classmethod
    def square(cls) -> "Rectangles":
        """Return the one rectangle [−1, 1]²."""
        return cls(*np.array([[-1.0], [1.0], [-1.0], [1.0]]))

    @classmethod
    def at(cls, x1: Floats, x2: Floats) -> "Rectangles":
        """Return the points (``x1``, ``x2``) as rectangles of no extent."""
        return cls(left=x1, right=x1, bottom=x2, top=x2)

    @classmethod
    def grid(cls, x1: Floats, x2: Floats) -> "Rectangles":
        """Return the cells between the increasing grid lines ``x1`` and ``x2``.

        They are listed column by column, so cell (i, j) has the index i·rows + j.
        """
        columns, rows = len(x1) - 1, len(x2) - 1
        return cls(
            left=np.repeat(x1[:-1], rows),
            right=np.repeat(x1[1:], rows),
            bottom=np.tile(x2[:-1], columns),
            top=np.tile(x2[1:], columns),
        )

    @classmethod
    def under(cls, lower: Floats, upper: Floats) -> tuple["Rectangles", Floats]:
        """Clip boxes to the cube [−1, 1]^k, and project them onto the plane.

        ``lower`` and ``upper`` have shape (m, k), with k ≥ 2. Returns the m projections, and the
        share of the volume of the other k − 2 axes that each box takes.
        """
        lower, upper = np.clip(lower, -1, 1), np.clip(upper, -1, 1)
        share = np.prod((upper[:, 2:] - lower[:, 2:]) / 2, axis=1)
        return cls(left=lower[:, 0], right=upper[:, 0], bottom=lower[:, 1], top=upper[:, 1]), share

    @property
    def width(self) -> Floats:
        """The extent of each rectangle along x₁."""
        return self.right - self.left

    @property
    def height(self) -> Floats:
        """The extent of each rectangle along x₂."""
        return self.top - self.bottom

    @property
    def centre(self) -> tuple[Floats, Floats]:
        """x₁ and x₂ of each rectangle's centre."""
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def corners(self) -> tuple[Floats, Floats]:
        """Return x₁ and x₂, of shape (4, m): bottom left, bottom right, top left, top right."""
        left, right, bottom, top = self
        return np.stack([left, right, left, right]), np.stack([bottom, bottom, top, top])

    def corner_range(self, f: Callable[[Floats, Floats], Floats]) -> tuple[Floats, Floats]:
        """Return the least and the greatest value of f(x₁, x₂) at each rectangle's four corners."""
        values = f(*self.corners())
        return values.min(axis=0), values.max(axis=0)

    def nearest_to(self, x1: float, x2: float) -> Floats:
        """Return the Euclidean distance from the point (``x1``, ``x2``) to each rectangle."""
        gap1 = np.maximum(np.maximum(self.left - x1, x1 - self.right), 0)
        gap2 = np.maximum(np.maximum(self.bottom - x2, x2 - self.top), 0)
        return np.sqrt(gap1 * gap1 + gap2 * gap2)

    def pick(self, which: Bools | Ints | slice) -> "Rectangles":
        """Return the rectangles that ``which`` selects: a mask, indices or a slice."""
        return Rectangles(*(side[which] for side in self))

    def clipped(self) -> "Rectangles":
        """Return each rectangle's part in the square. It has no area if there is no such part."""
        return Rectangles(*np.clip(self, -1, 1))

    def intersection(self, others: "Rectangles") -> "Rectangles":
        """Intersect each rectangle with its counterpart in ``others``, which it must meet."""
        return Rectangles(
            left=np.maximum(self.left, others.left),
            right=np.minimum(self.right, others.right),
            bottom=np.maximum(self.bottom, others.bottom),
            top=np.minimum(self.top, others.top),
        )

    def grown(self, by: Floats | float) -> "Rectangles":
        """Return the points of the square within the sup-norm distance ``by`` of each rectangle."""
        return Rectangles(
            left=np.maximum(self.left - by, -1),
            right=np.minimum(self.right + by, 1),
            bottom=np.maximum(self.bottom - by, -1),
            top=np.minimum(self.top + by, 1),
        )

    def growth_until(self, holds: Callable[["Rectangles"], Bools]) -> Floats:
        """Return how far each rectangle must be `grown` for ``holds`` to become true of it.

        ``holds`` must stay true as a rectangle grows further. The method is bisection, to 1e-12.
        """
        distance = np.zeros(np.shape(self.left))
        for step in _BISECTION_STEPS:
            distance += step * ~holds(self.grown(distance + step))
        return distance

    def cut(self, side: Floats | float) -> tuple["Rectangles", Ints]:
        """Cut each rectangle into the fewest equal tiles that are no longer than ``side``.

        Returns the tiles, and for each the index of the rectangle that it came from.
        """
        columns = np.maximum(np.ceil(self.width / side - _COUNT_ROUNDING), 1).astype(np.int64)
        rows = np.maximum(np.ceil(self.height / side - _COUNT_ROUNDING), 1).astype(np.int64)
        counts = columns * rows
        if counts.max(initial=1) == 1:
            return self, np.arange(len(counts))
        parent, position = ragged_indices(counts)
        column, row = np.divmod(position, rows[parent])
        width = (self.width / columns)[parent]
        height = (self.height / rows)[parent]
        left = self.left[parent] + column * width
        bottom = self.bottom[parent] + row * height
        return Rectangles(left=left, right=left + width, bottom=bottom, top=bottom + height), parent

    def cut_at(self, seams: Sequence[float]) -> tuple["Rectangles", Ints]:
        """Cut the rectangles along the vertical lines at ``seams``, increasing values of x₁.

        Returns the parts, and for each the index of the rectangle that it came from.
        """
        if not len(seams):
            return self, np.arange(len(self.left))
        lines = np.array([-np.inf, *seams, np.inf])
        first_strip = np.searchsorted(lines, self.left, side="right") - 1
        strip_counts = np.maximum(np.searchsorted(lines, self.right) - first_strip, 1)
        parent, position = ragged_indices(strip_counts)
        strip = first_strip[parent] + position
        whole = self.pick(parent)
        left = np.maximum(whole.left, lines[strip])
        right = np.minimum(whole.right, lines[strip + 1])
        return Rectangles(left=left, right=right, bottom=whole.bottom, top=whole.top), parent
