"""The pruning sequence: the nested subtrees that minimise errors/n + penalty·leaves."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..._arrays import Floats, Ints
from .nodes import TreeNodes
from .printing import counted

_MAX_PRINTED_STEPS = 10


@dataclass(frozen=True, eq=False)
class PruningPath:
    """A tree's pruning sequence. Each array has one value for each step, and step 0 is the root.

    Attributes
    ----------
    leaves : the size of the step's subtree.
    errors : the number of training rows that it gets wrong, or their weight.
    penalties : step k is the smallest minimiser of errors/n + penalty·leaves for every penalty in
        [penalties[k], penalties[k − 1]). With weights, n is their total.
    cv_error : the cross-validated error rate e, or None without cross-validation.
    cv_std_error : √(e·(1 − e)/n), for the (effective) number n of rows ever held out, or None.
    """

    leaves: Ints
    errors: NDArray[Any]
    penalties: Floats
    cv_error: Floats | None = None
    cv_std_error: Floats | None = None

    def __len__(self) -> int:
        return len(self.leaves)

    def __repr__(self) -> str:
        columns = {name: values for name, values in vars(self).items() if values is not None}
        table = pd.DataFrame(columns).to_string(
            max_rows=_MAX_PRINTED_STEPS, float_format="{:.3g}".format
        )
        return f"PruningPath of {counted(len(self), 'step')}, the root first\n{table}"

    @property
    def typical_penalties(self) -> Floats:
        """The geometric mean of each step's interval of penalties.

        The root's interval has no upper end, so its lower end is given.
        """
        means = self.penalties.copy()
        means[1:] = np.sqrt(self.penalties[1:] * self.penalties[:-1])
        return means


def one_standard_error_step(cv_error: Floats, cv_std_error: Floats) -> int:
    """The smallest tree whose error is within one standard error of the least, as in rpart.

    The standard error is that of the least error.
    """
    best = cv_error.argmin()
    return int(np.argmax(cv_error <= cv_error[best] + cv_std_error[best]))


def trace_path(grown: TreeNodes, strengths: Floats) -> tuple[PruningPath, Ints]:
    """The pruning sequence of a full tree, from the strength of each split (see `_pruning`).

    Also returns the step at which each node is first split, which is ``len(path)`` if it never is.
    """
    rising = np.unique(strengths)  # It starts at 0, the strength of a leaf.
    split_steps = len(rising) - rising.searchsorted(strengths)
    path = PruningPath(
        leaves=sum_over_leaves(grown, split_steps, np.ones(len(grown))).astype(np.int64),
        errors=sum_over_leaves(grown, split_steps, grown.errors).astype(np.int64),
        penalties=rising[::-1].copy(),
    )
    return path, split_steps


def sum_over_leaves(grown: TreeNodes, split_steps: Ints, values: Floats | Ints) -> Floats:
    """For each step of the path, the sum of ``values`` over the leaves of that step's subtree.

    ``values`` has one number for each node of ``grown``, and ``split_steps`` is from `trace_path`.
    Each split replaces a node's value by its children's, so the sums are cumulated changes.
    """
    # A leaf's change is meaningless, but it falls in the last bin, which is dropped.
    changes = values[grown.left] + values[grown.left + 1] - values
    change_at_step = np.bincount(split_steps, weights=changes)[:-1]
    return values[0] + change_at_step.cumsum()
