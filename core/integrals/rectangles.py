"""Many axis-parallel rectangles of the (x₁, x₂) plane at once."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .._arrays import Bools, Floats, Ints, runs


class Rectangles(NamedTuple):
    """Rectangles with x₁ from ``left`` to ``right`` and x₂ from ``bottom`` to ``top``.

    The four arrays have one shape, with an entry for each rectangle.
    """

    left: Floats
    right: Floats
    bottom: Floats
    top: Floats

    @classmethod
    def square(cls) -> "Rectangles":
        """The one rectangle [−1, 1]²."""
        return cls(*np.array([[-1.0], [1.0], [-1.0], [1.0]]))

    @classmethod
    def at(cls, x1: Floats, x2: Floats) -> "Rectangles":
        """Points, as rectangles with no extent."""
        return cls(x1, x1, x2, x2)

    @classmethod
    def grid(cls, x1: Floats, x2: Floats) -> "Rectangles":
        """The cells between the rising edges ``x1`` and ``x2``, column by column."""
        rows, columns = len(x2) - 1, len(x1) - 1
        left, right = np.repeat(x1[:-1], rows), np.repeat(x1[1:], rows)
        return cls(left, right, np.tile(x2[:-1], columns), np.tile(x2[1:], columns))

    @classmethod
    def under(cls, lower: Floats, upper: Floats) -> tuple["Rectangles", Floats]:
        """The rectangles under boxes cut to the cube, and each box's share of the other axes."""
        lower, upper = np.clip(lower, -1, 1), np.clip(upper, -1, 1)
        share = np.prod((upper[:, 2:] - lower[:, 2:]) / 2, axis=1)
        return cls(lower[:, 0], upper[:, 0], lower[:, 1], upper[:, 1]), share

    @property
    def width(self) -> Floats:
        return self.right - self.left

    @property
    def height(self) -> Floats:
        return self.top - self.bottom

    @property
    def centre(self) -> tuple[Floats, Floats]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def corners(self) -> tuple[Floats, Floats]:
        """x₁ and x₂, each (4, m): bottom left, bottom right, top left, top right."""
        left, right, bottom, top = self
        return np.stack([left, right, left, right]), np.stack([bottom, bottom, top, top])

    def corner_range(self, f: Callable[[Floats, Floats], Floats]) -> tuple[Floats, Floats]:
        """The least and the greatest f(x₁, x₂) over each rectangle's four corners."""
        values = f(*self.corners())
        return values.min(axis=0), values.max(axis=0)

    def pick(self, which: Bools | Ints | slice) -> "Rectangles":
        """Some of the rectangles, by a mask, by their places or by a slice."""
        return Rectangles(*(side[which] for side in self))

    def grown(self, by: Floats | float) -> "Rectangles":
        """The points of the square within sup-norm distance ``by`` of each rectangle."""
        return Rectangles(
            np.maximum(self.left - by, -1),
            np.minimum(self.right + by, 1),
            np.maximum(self.bottom - by, -1),
            np.minimum(self.top + by, 1),
        )

    def within(self, others: "Rectangles") -> "Rectangles":
        """The part of each rectangle that lies in its like among ``others``, which it must meet."""
        return Rectangles(
            np.maximum(self.left, others.left),
            np.minimum(self.right, others.right),
            np.maximum(self.bottom, others.bottom),
            np.minimum(self.top, others.top),
        )

    def growth_until(self, holds: Callable[["Rectangles"], Bools]) -> Floats:
        """How far each rectangle must be `grown` before ``holds`` is true of it, to 1e-12."""
        reach = np.zeros(np.shape(self.left))
        for step in 0.5 ** np.arange(41):
            reach += step * ~holds(self.grown(reach + step))
        return reach

    def nearest_to(self, x1: float, x2: float) -> Floats:
        """The Euclidean distance from a point to each rectangle."""
        across = np.maximum(np.maximum(self.left - x1, x1 - self.right), 0)
        up = np.maximum(np.maximum(self.bottom - x2, x2 - self.top), 0)
        return np.sqrt(across * across + up * up)

    def tiles_within(self, wide: Floats | float, tall: Floats | float) -> tuple[Ints, Ints]:
        """The columns and rows of equal tiles, at most ``wide`` by ``tall``, in each."""
        columns = np.maximum(np.ceil(self.width / wide - 1e-9), 1).astype(np.int64)
        return columns, np.maximum(np.ceil(self.height / tall - 1e-9), 1).astype(np.int64)

    def cut(self, side: Floats | float, tall: Floats | None = None) -> tuple["Rectangles", Ints]:
        """Cut into equal tiles within ``side``, or ``side`` by ``tall``. Gives parents too."""
        columns, rows = self.tiles_within(side, side if tall is None else tall)
        counts = columns * rows
        if counts.max(initial=1) == 1:
            return self, np.arange(len(counts))
        parent, place = runs(counts)
        column, row = np.divmod(place, rows[parent])
        width, height = (self.width / columns)[parent], (self.height / rows)[parent]
        left, bottom = self.left[parent] + column * width, self.bottom[parent] + row * height
        return Rectangles(left, left + width, bottom, bottom + height), parent

    def cut_at(self, seams: Sequence[float]) -> tuple["Rectangles", Ints]:
        """Cut along the lines x₁ = seam, for rising ``seams``. Gives parents too."""
        if not len(seams):
            return self, np.arange(len(self.left))
        lines = np.array([-np.inf, *seams, np.inf])
        first = np.searchsorted(lines, self.left, "right") - 1
        parent, place = runs(np.maximum(np.searchsorted(lines, self.right) - first, 1))
        left, right, bottom, top = self.pick(parent)
        strip = first[parent] + place
        left, right = np.maximum(left, lines[strip]), np.minimum(right, lines[strip + 1])
        return Rectangles(left, right, bottom, top), parent
