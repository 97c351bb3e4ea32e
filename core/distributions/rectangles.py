"""Many axis-parallel rectangles of the (x₁, x₂) plane at once."""

from typing import NamedTuple

import numpy as np

from .._arrays import Bools, Floats, Ints


class Rectangles(NamedTuple):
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

    def pick(self, which: Bools | Ints | slice) -> "Rectangles":
        return Rectangles(*(side[which] for side in self))

    def grown(self, by: Floats | float) -> "Rectangles":
        """The points of the square within sup-norm distance ``by`` of each rectangle."""
        return Rectangles(
            np.maximum(self.left - by, -1),
            np.minimum(self.right + by, 1),
            np.maximum(self.bottom - by, -1),
            np.minimum(self.top + by, 1),
        )

    def nearest_to(self, x1: float, x2: float) -> Floats:
        """The Euclidean distance from a point to each rectangle."""
        across = np.maximum(np.maximum(self.left - x1, x1 - self.right), 0)
        up = np.maximum(np.maximum(self.bottom - x2, x2 - self.top), 0)
        return np.sqrt(across * across + up * up)

    def cut(self, side: Floats | float, tall: Floats | None = None) -> tuple["Rectangles", Ints]:
        """Cut into equal tiles within ``side``, or ``side`` by ``tall``. Gives parents too."""
        height = side if tall is None else tall
        columns = np.maximum(np.ceil(self.width / side - 1e-9), 1).astype(np.int64)
        rows = np.maximum(np.ceil(self.height / height - 1e-9), 1).astype(np.int64)
        counts = columns * rows
        if counts.max(initial=1) == 1:
            return self, np.arange(len(counts))
        parent = np.repeat(np.arange(len(counts)), counts)
        place = np.arange(len(parent)) - (np.cumsum(counts) - counts)[parent]
        column, row = np.divmod(place, rows[parent])
        width, height = (self.width / columns)[parent], (self.height / rows)[parent]
        left, bottom = self.left[parent] + column * width, self.bottom[parent] + row * height
        return Rectangles(left, left + width, bottom, bottom + height), parent
