"""The histogram rule on the slalom family: its exact risk at any side, and its best side.

A cell is a row, which is its range of x₂, times a column, which is its range of the other d − 1
coordinates. The row sets the cell's part of the shores. The column sets which islands it holds,
whole or in part, and so the law of their summed signs.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from ..._arrays import Floats
from ...distributions.slalom import Slalom, overlap, shore_integrals, sign_grid
from ...theory.majority import chance_of_negative


@dataclass(frozen=True)
class _Resolution:
    """How closely the columns are described when risk is averaged over the signs."""

    sampled: int  # The most cells along an axis that are looked at.
    merged: float  # Columns merge if the logarithms of their sizes and contents agree to this.
    listed: int  # So many of a column's largest pieces of island have every sign listed.
    nodes: int  # The sum over its other pieces is normal, with so many Gauss-Hermite nodes.


_FULL = _Resolution(sampled=4096, merged=0.03, listed=6, nodes=6)
_DRAFT = _Resolution(sampled=128, merged=0.2, listed=2, nodes=3)
"""For ranking sides."""

_SPANS = (0.75, 0.87, 1, 1.2, 1.5, 2, 3, 4, 8)
"""Sides near these multiples of the islands' spacing are tried. Wider cells learn few islands, and
then the widest that have an edge in the channel do best, since their shores hold most points."""

_CENTRED_SPANS = tuple(np.arange(0.8, 2.2, 0.05).tolist())
"""Near these multiples, one row is also centred on the channel, which is 2 spacings high. That row
then holds the islands whole and little of the shores, and the other rows are as full as can be."""

_FEW_ROWS = 50
"""Below this many rows, one more changes the side by over 2%."""

_EDGES = (-4, -2, -0.5, 0, 0.5, 2, 4)
"""Where an edge is put, in units of ρ from x₂ = 0: at a shore, halfway to it, at an island's rim,
or through its middle."""

_REFINED, _STEPS = 3, (1, 0.5, 0.25, 0.125)
"""So many local minima are refined, by steps that move that edge by these multiples of ρ."""

_GOLDEN = (math.sqrt(5) - 1) / 2


def best_side(P: Slalom, n: int) -> float:
    """The side up to 2 with the least expected excess risk, averaged over all signs.

    Risk is jagged in s. Unless an edge runs along the channel, one row of cells holds the densest
    parts of both shores, and votes one of them down. So the sides tried put edges there.
    """
    spacing, risks = 4 * P.rho, dict[float, float]()

    def risk(s: float) -> float:
        if s not in risks:
            risks[s] = _risk(P, n, s, _averaged_columns(P, s, _DRAFT))
        return risks[s]

    # The rows below the channel are a whole number. Where they are few, both neighbours are tried.
    wanted = [max(1 / (span * spacing), 1) for span in _SPANS]
    rows_below = {1, 2, 3, *map(int, wanted), *(math.ceil(k) for k in wanted if k < _FEW_ROWS)}
    sides = {(1 + edge * P.rho) / rows for rows in rows_below for edge in _EDGES}
    sides |= {1 / (int(1 / (span * spacing)) + 0.5) for span in _CENTRED_SPANS}
    sides |= {spacing * span for span in (1, 2, 3)} | {2.0}
    smallest, centres = _SPANS[0] * spacing, list[float]()
    for s in sorted({min(max(s, smallest), 2) for s in sides}, key=lambda s: (risk(s), -s)):
        if len(centres) < _REFINED and all(abs(s / other - 1) > P.rho for other in centres):
            centres.append(s)
    for step in _STEPS:
        factors = (1, 1 - step * P.rho, 1 + step * P.rho)
        centres = [min((min(max(s * k, smallest), 2) for k in factors), key=risk) for s in centres]
    return min(centres, key=risk)


def histogram_risk(P: Slalom, n: int, s: float, average: bool) -> float:
    """The expected excess risk with cells of side s: on P, or on ``average`` over all signs."""
    return _risk(P, n, s, _averaged_columns(P, s, _FULL) if average else _member_columns(P, s))


@dataclass(frozen=True)
class _Columns:
    """Kinds of column. ``signed`` has a row for each kind, and a column for each ``chance``."""

    number: Floats
    volume: Floats  # One column's share of a row.
    held: Floats  # The islands in it, counting pieces by their size.
    signed: Floats  # The same sum, with each island's sign.
    chance: Floats


def _risk(P: Slalom, n: int, s: float, columns: _Columns) -> float:
    places, repeats = _rows(math.ceil(2 / s - 1e-9), int(1 / s))
    bottom = places * s - 1
    shores = shore_integrals(P, bottom, bottom + s)[:, :, None, None] * columns.volume[:, None]
    island = overlap(P, bottom, bottom + s).round(9) * P.island_mass / P.islands
    cut, held = island > 0, columns.held[:, None]
    island = island[cut, None, None]
    mass, positive, negative = shores[:, cut]
    with_islands = _cost(
        n,
        mass + island * held,
        positive + island * P.theta * (held + columns.signed) / 2,
        negative + island * P.theta * (held - columns.signed) / 2,
    )
    total = repeats[cut] @ (with_islands @ columns.chance)
    return float((total + repeats[~cut] @ _cost(n, *shores[..., 0][:, ~cut])) @ columns.number)


def _cost(n: int, mass: Floats, positive: Floats, negative: Floats) -> Floats:
    """The expected excess risk of each cell, from its P_X, a₊ and a₋."""
    mean_label = (positive - negative) / np.maximum(mass, 1e-300)
    masses = np.broadcast_to(mass, mean_label.shape).ravel()
    minus = chance_of_negative(n, masses, mean_label.ravel()).reshape(mean_label.shape)
    return positive * minus + negative * (1 - minus)


@lru_cache(maxsize=64)
def _rows(count: int, middle: int) -> tuple[Floats, Floats]:
    """Places of rows of cells, and how many each stands for. Far from the middle one will do."""
    steps = np.round(np.geomspace(1, count, 2 + round(20 * math.log(count))))
    ends = np.concatenate([middle - steps, middle + steps, [0, middle, count - 1, count]])
    ends = np.unique(np.clip(ends, 0, count))
    return (ends[1:] + ends[:-1] - 1) / 2, np.diff(ends)


def _edges(P: Slalom, s: float, index: Floats) -> tuple[Floats, Floats]:
    """For these edges of an axis, the share of the axis before each, and the islands before it."""
    share = np.minimum(index * s / 2, 1)
    whole, rest = np.divmod(share * P.K, 1)
    return share, whole + np.clip(4 * rest - 1.5, 0, 1)  # An island is the middle quarter.


def _member_columns(P: Slalom, s: float) -> _Columns:
    signed, volume, held = sign_grid(P).astype(float), np.ones(1), np.ones(1)
    share, before = _edges(P, s, np.arange(math.ceil(2 / s - 1e-9) + 1.0))
    whole = np.minimum(before.astype(np.int64), P.K - 1)
    for _ in range(P.d - 1):  # Sum over the last axis, which then comes first.
        running = (signed.cumsum(-1) - signed)[..., whole] + (before - whole) * signed[..., whole]
        signed = np.moveaxis(np.diff(running), -1, 0)
        volume = np.outer(volume, np.diff(share)).ravel()
        held = np.outer(held, np.diff(before)).ravel()
    kinds = np.array([volume, held, signed.ravel()])
    # Equal columns are counted once. Complex keys sort far quicker than rows do.
    _, size = np.unique((np.log(kinds[0]) + 1j * kinds[1]).round(9), return_inverse=True)
    _, first, number = np.unique(
        size + 1j * kinds[2].round(9), return_index=True, return_counts=True
    )
    volume, held, signed = kinds[:, first]
    return _Columns(number.astype(float), volume, held, signed[:, None], np.ones(1))


def _averaged_columns(P: Slalom, s: float, resolution: _Resolution) -> _Columns:
    """The kinds of column under random signs, built up one axis at a time."""
    axis = kinds = _merged(_axis_kinds(P, s, resolution), resolution)
    for _ in range(P.d - 2):
        sums = (kinds[:, None, :4] * axis[:, :4]).reshape(-1, 4)
        pieces = (kinds[:, None, 4:, None] * axis[:, None, 4:]).reshape(len(sums), -1)
        largest = np.sort(pieces)[:, -resolution.listed :]
        kinds = _merged(np.hstack([sums, largest]), resolution)
    number, volume, held, squares = kinds[:, :4].T
    signs, nodes, chance = _sign_patterns(resolution)
    rest = np.sqrt(np.maximum(squares - (kinds[:, 4:] ** 2).sum(axis=1), 0))
    signed = (kinds[:, 4:] @ signs)[:, :, None] + rest[:, None, None] * nodes
    signed = np.clip(signed.reshape(len(kinds), -1), -held[:, None], held[:, None])
    return _Columns(number, volume, held, signed, chance)


def _axis_kinds(P: Slalom, s: float, resolution: _Resolution) -> Floats:
    """A row for each cell of one axis, or for a sample of them.

    Its entries: how many cells it stands for, its share of the axis, the sum of its pieces of
    island and of their squares, and its largest pieces.
    """
    last = math.ceil(2 / s - 1e-9) - 1
    index = np.arange(min(last, resolution.sampled), dtype=float)
    if last > len(index):  # One cell from each stretch, at a quasi-random place in it.
        index = np.floor((index + index * _GOLDEN % 1) * last / len(index))
    number = np.append(np.full(len(index), last / max(len(index), 1)), 1)
    index = np.append(index, last)
    (left, start), (right, end) = _edges(P, s, index), _edges(P, s, index + 1)
    first = np.minimum(end, np.ceil(start)) - start
    whole = np.maximum(np.floor(end) - np.ceil(start), 0)
    final = np.maximum(end - start - first - whole, 0)
    pieces = np.column_stack([first, final, whole[:, None] > np.arange(resolution.listed)])
    sums = [number, right - left, end - start, first**2 + whole + final**2]
    return np.column_stack([*sums, np.sort(pieces)[:, -resolution.listed :]])


def _merged(kinds: Floats, resolution: _Resolution) -> Floats:
    """Rows that are alike in size and contents become one, with their mean entries."""
    floors = [1e-300, 0.01, 1e-4]  # Slivers of an island are all alike.
    bins = np.round(np.log(kinds[:, 1:4] + floors) / resolution.merged).astype(np.int64)
    _, group = np.unique(bins @ [2**40, 2**20, 1], return_inverse=True)
    number = np.bincount(group, kinds[:, 0])
    means = np.zeros((len(number), kinds.shape[1] - 1))
    np.add.at(means, group, kinds[:, 1:] * (kinds[:, 0] / number[group])[:, None])
    return np.column_stack([number, means])


@lru_cache(maxsize=2)
def _sign_patterns(resolution: _Resolution) -> tuple[Floats, Floats, Floats]:
    """Every choice of the listed signs, the normal nodes, and the chance of each pair."""
    signs = np.array(list(product((1.0, -1.0), repeat=resolution.listed))).T
    nodes, weights = np.polynomial.hermite_e.hermegauss(resolution.nodes)
    chance = np.tile(weights, signs.shape[1])
    return signs, nodes, chance / chance.sum()
