"""A sample that is rounded to a grid on the square, and held as the counts of each label."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .._arrays import Floats, Ints


@dataclass(frozen=True, eq=False, kw_only=True)
class GridSample:
    """The number of points of each label in each cell of a grid with m cells along each side.

    Attributes
    ----------
    positives, negatives : the counts, with shape (m, m). Entry [i, j] is for the point
        (centres[i], centres[j]).
    centres : the m rising coordinates of the cells' centres. They need not be evenly spaced.
    seed : for a rule that makes random choices of its own. Each sample has a different one.
    """

    positives: Ints
    negatives: Ints
    centres: Floats
    seed: int = 0

    @property
    def n(self) -> int:
        """The number of points."""
        return int(self.positives.sum() + self.negatives.sum())

    def weighted_rows(self) -> tuple[Floats, Ints, Ints]:
        """X, the labels ±1 and the counts, with a row for each label that occurs in each cell."""
        counts = np.stack([self.negatives, self.positives], axis=-1)
        occurring = np.argwhere(counts)
        return self.centres[occurring[:, :2]], 2 * occurring[:, 2] - 1, counts[counts > 0]

    def coarsened(self, *, shifted: bool) -> Self:
        """The same points on about half as many cells along each side, by merging neighbours.

        If ``shifted``, the first cell stays alone, so that the other half of the grid's lines
        remain.
        """
        cells = len(self.centres)
        starts = np.union1d([0], np.arange(int(shifted), cells, 2))

        def merged(counts: Ints) -> Ints:
            return np.add.reduceat(np.add.reduceat(counts, starts, axis=0), starts, axis=1)

        return type(self)(
            positives=merged(self.positives),
            negatives=merged(self.negatives),
            centres=np.add.reduceat(self.centres, starts) / np.diff(starts, append=cells),
            seed=self.seed,
        )
