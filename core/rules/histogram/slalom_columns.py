"""The columns of a grid on the slalom family, grouped into types with equal contents.

A cell is a row, which is its range of x₂, times a column, which is its range of the other d − 1
coordinates. A column holds some islands, whole or in part. The vote in its cells depends only on
its volume, on the total size of those pieces, and on the sum of the pieces with their signs.

On one member of the family that signed sum is known, and the grouping is exact. Under independent
random signs it is a random variable. The signs of the largest pieces are then enumerated, and the
sum over the rest is taken as normal and integrated by Gauss-Hermite quadrature. With `FULL`, the
tests hold the resulting risk to 0.3% of the mean over all members.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from ..._arrays import Floats
from ..._quasi_random import GOLDEN_FRACTION
from ...distributions.slalom import Slalom, sign_grid


@dataclass(frozen=True)
class Accuracy:
    """How closely the columns are described when the risk is averaged over the signs."""

    sampled_cells: int  # An axis with more cells is represented by a stratified sample this large.
    merge_tolerance: float  # Columns merge if the logs of their volume and contents agree to this.
    enumerated_pieces: int  # So many of a column's largest pieces get every combination of signs.
    hermite_nodes: int  # The number of nodes for the normal sum over its other pieces.


FULL = Accuracy(sampled_cells=4096, merge_tolerance=0.03, enumerated_pieces=6, hermite_nodes=6)
"""For a risk that is reported. The values are empirical, and trade time for accuracy."""

DRAFT = Accuracy(sampled_cells=128, merge_tolerance=0.2, enumerated_pieces=2, hermite_nodes=3)
"""For ranking sides."""

DECIMALS = 9
"""Sizes that agree to this many decimals differ by rounding error alone."""

# Under random signs, each type of column is a row of a table with these columns: how many columns
# it stands for, their volume, the sum of their pieces of island and of the pieces' squares, and
# then the largest pieces. A whole island is a piece of size 1.
_COUNT, _VOLUME, _ISLANDS, _SQUARES = range(4)
_TOTALS, _PIECES = slice(None, 4), slice(4, None)

_MERGE_FLOORS = (1e-300, 0.01, 1e-4)
"""Added to the volume, the sum of pieces and the sum of squares before logs are compared, so that
slivers below 1% of an island all count as alike."""

_KEY_STRIDES = (2**40, 2**20, 1)
"""Packs the three bin numbers into one integer."""


@dataclass(frozen=True)
class ColumnTypes:
    """The types of column of one grid, and the law of the signed sum of islands in each."""

    count: Floats  # (types,): the number of columns of the type.
    volume: Floats  # (types,): one column's share of a row.
    islands: Floats  # (types,): the islands in one column, with pieces counted by their size.
    signed_islands: Floats  # (types, outcomes): the same sum, with each island's sign.
    probability: Floats  # (outcomes,): that of each outcome.


def cells_per_axis(s: float) -> int:
    """As `Grid.count`, which refuses the sides below 1e-12 that the largest K need."""
    return math.ceil(2 / s - 10**-DECIMALS)


def columns_of_member(P: Slalom, s: float) -> ColumnTypes:
    """The columns of the grid of side s, with P's own signs. There is one outcome."""
    share_before, islands_before = _before_edges(P, s, np.arange(cells_per_axis(s) + 1.0))
    cut_island = np.minimum(islands_before.astype(np.int64), P.K - 1)  # Its index, at each edge.
    cut_fraction = islands_before - cut_island
    signed = sign_grid(P).astype(float)
    volume, islands = np.ones(1), np.ones(1)
    for _ in range(P.d - 1):
        # Turn the last axis from islands into cells, by differencing a cumulative sum.
        before_island = signed.cumsum(axis=-1) - signed
        before_edge = before_island[..., cut_island] + cut_fraction * signed[..., cut_island]
        signed = np.moveaxis(np.diff(before_edge), source=-1, destination=0)
        volume = np.outer(volume, np.diff(share_before)).ravel()
        islands = np.outer(islands, np.diff(islands_before)).ravel()
    signed = signed.ravel()

    # Equal columns are counted once. A complex key sorts a pair far more quickly than a row does.
    _, size_id = np.unique((np.log(volume) + 1j * islands).round(DECIMALS), return_inverse=True)
    keys = size_id + 1j * signed.round(DECIMALS)
    _, first, count = np.unique(keys, return_index=True, return_counts=True)
    return ColumnTypes(
        count=count.astype(float),
        volume=volume[first],
        islands=islands[first],
        signed_islands=signed[first, None],
        probability=np.ones(1),
    )


def columns_under_random_signs(P: Slalom, s: float, accuracy: Accuracy) -> ColumnTypes:
    """The columns of the grid of side s, where each island's sign is an independent fair coin."""
    one_axis = _merge_similar(_cells_of_one_axis(P, s, accuracy), accuracy)
    types = one_axis
    for _ in range(P.d - 2):
        types = _merge_similar(_product_of_types(types, one_axis, accuracy), accuracy)

    pieces, islands = types[:, _PIECES], types[:, _ISLANDS]
    signs, nodes, probability = _outcomes(accuracy)
    variance_of_rest = np.maximum(types[:, _SQUARES] - (pieces**2).sum(axis=1), 0)
    signed = (pieces @ signs)[:, :, None] + np.sqrt(variance_of_rest)[:, None, None] * nodes
    signed = np.clip(signed.reshape(len(types), -1), -islands[:, None], islands[:, None])
    return ColumnTypes(
        count=types[:, _COUNT],
        volume=types[:, _VOLUME],
        islands=islands,
        signed_islands=signed,
        probability=probability,
    )


def _before_edges(P: Slalom, s: float, edge_index: Floats) -> tuple[Floats, Floats]:
    """The share of an axis that lies before each of these cell edges, and the islands that do."""
    share = np.minimum(edge_index * s / 2, 1)
    whole_periods, phase = np.divmod(share * P.K, 1)
    # An island is the middle quarter of its period, from the phase 3/8 to 5/8.
    return share, whole_periods + np.clip(4 * phase - 1.5, 0, 1)


def _cells_of_one_axis(P: Slalom, s: float, accuracy: Accuracy) -> Floats:
    """A table of types with a row for each cell of one axis, or for a sample of the cells.

    The last cell may be cut off, so it always has a row of its own.
    """
    last = cells_per_axis(s) - 1
    index = np.arange(min(last, accuracy.sampled_cells), dtype=float)
    if last > len(index):  # One cell from each stratum, at a quasi-random position in it.
        index = np.floor((index + index * GOLDEN_FRACTION % 1) * last / len(index))
    count = np.append(np.full(len(index), last / max(len(index), 1)), 1)
    index = np.append(index, last)
    left, start = _before_edges(P, s, index)
    right, end = _before_edges(P, s, index + 1)

    # A cell holds the end of one island, some whole islands, and the start of another.
    leading = np.minimum(end, np.ceil(start)) - start
    whole = np.maximum(np.floor(end) - np.ceil(start), 0)
    trailing = np.maximum(end - start - leading - whole, 0)
    whole_pieces = whole[:, None] > np.arange(accuracy.enumerated_pieces)
    pieces = np.column_stack([leading, trailing, whole_pieces])
    squares = leading**2 + whole + trailing**2
    return np.column_stack([count, right - left, end - start, squares, _largest(pieces, accuracy)])


def _product_of_types(types: Floats, one_axis: Floats, accuracy: Accuracy) -> Floats:
    """The types of column with one more axis. Totals and pieces alike multiply, pair by pair."""
    pairs = len(types) * len(one_axis)
    totals = (types[:, None, _TOTALS] * one_axis[:, _TOTALS]).reshape(pairs, -1)
    pieces = (types[:, None, _PIECES, None] * one_axis[:, None, _PIECES]).reshape(pairs, -1)
    return np.hstack([totals, _largest(pieces, accuracy)])


def _largest(pieces: Floats, accuracy: Accuracy) -> Floats:
    return np.sort(pieces)[:, -accuracy.enumerated_pieces :]


def _merge_similar(types: Floats, accuracy: Accuracy) -> Floats:
    """Replace rows of like volume and contents by one, with their total count and mean entries."""
    logs = np.log(types[:, _VOLUME : _SQUARES + 1] + _MERGE_FLOORS)
    bins = np.round(logs / accuracy.merge_tolerance).astype(np.int64)
    _, group = np.unique(bins @ _KEY_STRIDES, return_inverse=True)
    count = np.bincount(group, weights=types[:, _COUNT])
    share_of_group = types[:, _COUNT] / count[group]
    means = np.zeros((len(count), types.shape[1] - 1))
    np.add.at(means, group, types[:, _VOLUME:] * share_of_group[:, None])
    return np.column_stack([count, means])


@lru_cache(maxsize=2)
def _outcomes(accuracy: Accuracy) -> tuple[Floats, Floats, Floats]:
    """The quadrature rule for a signed sum.

    Returns every pattern of the enumerated signs, with the shape (pieces, patterns); the standard
    normal nodes; and the probability of each pair of a pattern and a node, flattened.
    """
    signs = np.array(list(product((1.0, -1.0), repeat=accuracy.enumerated_pieces))).T
    nodes, weights = np.polynomial.hermite_e.hermegauss(accuracy.hermite_nodes)
    probability = np.tile(weights, signs.shape[1])
    return signs, nodes, probability / probability.sum()
