"""The nested subtrees that minimise errors/n + penalty·leaves as the penalty falls."""

from dataclasses import dataclass

import numpy as np

from ..._arrays import Floats, Ints
from .nodes import TreeNodes


@dataclass(frozen=True, eq=False)
class PruningPath:
    """One value per step, the root first. ``errors`` are counts on the training sample.

    Step k is the smallest minimiser for a penalty in [penalties[k], penalties[k − 1]).
    Where cross-validation ran, ``cv_error`` is its error rate e, and ``cv_std_error`` is
    √(e·(1 − e)/n), for the n rows that were ever held out.
    """

    leaves: Ints
    errors: Ints
    penalties: Floats
    cv_error: Floats | None = None
    cv_std_error: Floats | None = None

    def __len__(self) -> int:
        return len(self.leaves)

    @property
    def typical_penalties(self) -> Floats:
        """The geometric mean of each step's interval. The root's has no end: its lower one."""
        means = self.penalties.copy()
        means[1:] = np.sqrt(self.penalties[1:] * self.penalties[:-1])
        return means


def trace_path(grown: TreeNodes, strengths: Floats) -> tuple[PruningPath, Ints]:
    """The path, and the step at which each node is first split: ``len(path)`` if it never is."""
    rising = np.unique(strengths)  # It starts at 0, the strength of a leaf.
    steps = len(rising) - rising.searchsorted(strengths)
    leaves = sum_over_leaves(grown, steps, np.ones(len(grown)))
    errors = sum_over_leaves(grown, steps, grown.errors)
    return PruningPath(leaves.astype(np.int64), errors.astype(np.int64), rising[::-1].copy()), steps


def sum_over_leaves(grown: TreeNodes, steps: Ints, values: Floats | Ints) -> Floats:
    """For each step of the path, the sum of the nodes' ``values`` over that subtree's leaves."""
    # What this reads for a leaf lands in the last bin, which is dropped.
    change = values[grown.left] + values[grown.left + 1] - values
    return values[0] + np.bincount(steps, change)[:-1].cumsum()
