"""Two exact ways to draw the histogram rule's excess risk, from the counts in its uncertain cells.

The counts of all cells add up to n, so they are dependent, and both ways keep that. One costs as
much as there are cells, and the other as much as there are points in them.
"""

import numpy as np

from ..._arrays import Floats, Ints
from ..votes import plus_wins
from .uncertain_cells import UncertainCells

_GUIDE_SLOTS = 2**13
"""The guide table cuts [0, 1] into this many equal slots, few of which hold two outcomes."""

_MAX_TRIALS_PER_OUTCOME = 10
"""A count of NumPy's multinomial costs about as much as this many look-ups in the guide table."""


def draw_by_cell(cells: UncertainCells, repeats: int, rng: np.random.Generator) -> Floats:
    """Draw the counts of both labels in every cell as one multinomial. Groups must be whole."""
    group = np.repeat(np.arange(len(cells.count)), np.rint(cells.count).astype(np.int64))
    share_positive = np.clip((1 + cells.mean_label[group]) / 2, 0, 1)
    chances = (cells.mass[group] * [share_positive, 1 - share_positive]).ravel()
    chances /= max(chances.sum(), 1)  # The integrals may add up to a little more than 1.
    elsewhere = max(1 - chances.sum(), 0)
    counts = _multinomial(int(cells.n), np.append(chances, elsewhere), repeats, rng)
    positives, negatives = np.hsplit(counts[:, :-1], 2)
    costs = ~plus_wins(positives, negatives) * cells.cost[group]
    return cells.risk_if_all_positive + costs.sum(axis=1)


def draw_by_point(cells: UncertainCells, repeats: int, rng: np.random.Generator) -> Floats:
    """Draw the cell and the label of each point, and count in the occupied cells only.

    The cells are laid end to end on a line, each as long as its mass. A point is then one uniform
    number, and sorting these brings the points of a cell together.
    """
    edges = np.append(0, np.cumsum(cells.count * cells.mass))
    sizes = rng.binomial(int(cells.n), min(edges[-1], 1), size=repeats)
    sample = np.repeat(np.arange(repeats), sizes)
    position = (np.sort(sample + rng.random(len(sample))) - sample) * edges[-1]
    group = np.searchsorted(edges[1:-1], position, side="right")
    place_in_group = np.floor((position - edges[group]) / cells.mass[group])
    is_positive = rng.random(len(group)) < (1 + cells.mean_label[group]) / 2

    starts_cell = np.zeros(len(group), dtype=bool)
    for key in (sample, group, place_in_group):
        starts_cell |= np.diff(key, prepend=-1) != 0
    first = np.flatnonzero(starts_cell)
    positives = np.add.reduceat(is_positive, first, dtype=np.int64)
    negatives = np.diff(first, append=len(group)) - positives
    first = first[~plus_wins(positives, negatives)]
    costs = np.bincount(sample[first], weights=cells.cost[group[first]], minlength=repeats)
    return cells.risk_if_all_positive + costs.astype(np.float64)


def _multinomial(n: int, chances: Floats, repeats: int, rng: np.random.Generator) -> Ints:
    """So many rows of multinomial counts. For small n, each trial is drawn from a guide table.

    A trial is a uniform number, set against the cumulated chances. Its slot alone mostly gives the
    outcome, and its place within the slot is drawn only where it does not.
    """
    outcomes = len(chances)
    if n > _MAX_TRIALS_PER_OUTCOME * outcomes:
        return rng.multinomial(n, chances, size=repeats)
    ends = _GUIDE_SLOTS * np.cumsum(chances[:-1])
    at_edge = np.searchsorted(ends, np.arange(_GUIDE_SLOTS + 1), side="right")
    guide = np.where(at_edge[:-1] == at_edge[1:], at_edge[:-1], -1)
    slot = rng.integers(_GUIDE_SLOTS, size=repeats * n, dtype=np.uint16)
    outcome = guide.take(slot)
    unknown = np.flatnonzero(outcome < 0)
    outcome[unknown] = np.searchsorted(ends, slot[unknown] + rng.random(len(unknown)), side="right")
    keys = outcome.reshape(repeats, n)
    keys += outcomes * np.arange(repeats)[:, None]
    return np.bincount(keys.ravel(), minlength=repeats * outcomes).reshape(repeats, outcomes)
