"""The histogram rule on the slalom family: its expected excess risk at any side, and its best side.

The risk is the sum of each cell's expected cost. A cell's row, which is its range of x₂, sets its
part of the shores. Its column sets the islands that it holds: see `slalom_columns`. Rows far from
the channel are summed in groups, by the midpoint rule. The tests hold the sum to 0.3%.

The best side comes from a list of candidates, and a pattern search about the best three. The tests
check that a scan of other sides does not beat it by 3%. Its constants are empirical.
"""

import math
from functools import cache, lru_cache

import numpy as np

from ..._arrays import Floats
from ...distributions.slalom import Slalom, overlap, shore_integrals
from ...theory.majority import chance_of_negative, mean_labels
from .slalom_columns import (
    DECIMALS,
    DRAFT,
    FULL,
    ColumnTypes,
    cells_per_axis,
    columns_of_member,
    columns_under_random_signs,
)

_LARGEST_SIDE = 2.0

_SIDES_IN_SPACINGS = (0.75, 0.87, 1, 1.2, 1.5, 2, 3, 4, 8)
"""Sides near these multiples of the islands' spacing are tried, and none below the first. In a cell
wider than the last, the vote tells little about any one island."""

_COARSEST_ROWS_BELOW = (1, 2, 3)
"""Grids with so many rows below the channel are tried too. If the islands' signs cannot be learnt,
the widest cells with an edge in the channel do best, since they hold most points of the shores."""

_CENTRED_SIDES_IN_SPACINGS = tuple(np.arange(0.8, 2.2, step=0.05).tolist())
"""Near these multiples, one row is also centred on the channel, which is 2 spacings high. That row
then holds the islands whole and little of the shores, and the other rows are as full as can be."""

_FEW_ROWS = 50
"""With fewer rows below the channel, one more changes s by over 2%, so both roundings are tried."""

_EDGE_HEIGHTS = (-4, -2, -0.5, 0, 0.5, 2, 4)
"""Where a cell edge is put, in units of ρ from x₂ = 0: at a shore, halfway to it, at an island's
rim, or through its middle."""

_REFINED_MINIMA = 3
"""The pattern search starts from this many candidates."""

_REFINEMENT_STEPS = (1, 0.5, 0.25, 0.125)
"""Its steps move the edge in the channel by about these multiples of ρ."""

_ROW_GROUPS_PER_E_FOLD = 20
"""A group of rows spans about 5% of its distance from the channel, so near ones are single rows."""


def histogram_risk(P: Slalom, n: int, s: float, *, average: bool) -> float:
    """The expected excess risk with n points and side s: on P, or on ``average`` over all signs."""
    columns = columns_under_random_signs(P, s, FULL) if average else columns_of_member(P, s)
    return _sum_over_cells(P, n, s, columns)


def best_side(P: Slalom, n: int) -> float:
    """The side up to 2 with the least expected excess risk at n, averaged over all signs."""
    smallest = _SIDES_IN_SPACINGS[0] * _spacing(P)

    def in_range(s: float) -> float:
        return min(max(s, smallest), _LARGEST_SIDE)

    @cache
    def risk(s: float) -> float:
        return _sum_over_cells(P, n, s, columns_under_random_signs(P, s, DRAFT))

    candidates = {in_range(s) for s in _candidate_sides(P)}
    # The channel is 1 above the grid's origin, so a relative change of t in s moves the edge there
    # by about t. Starting points and steps are therefore compared with ρ as ratios.
    minima: list[float] = []
    for s in sorted(candidates, key=lambda s: (risk(s), -s)):
        is_distinct = all(abs(s / other - 1) > P.rho for other in minima)
        if is_distinct and len(minima) < _REFINED_MINIMA:
            minima.append(s)
    for step in _REFINEMENT_STEPS:
        factors = (1, 1 - step * P.rho, 1 + step * P.rho)
        minima = [min((in_range(s * factor) for factor in factors), key=risk) for s in minima]
    return min(minima, key=risk)


def _spacing(P: Slalom) -> float:
    """The distance between the centres of neighbouring islands."""
    return 4 * P.rho


def _candidate_sides(P: Slalom) -> set[float]:
    """Sides that line the grid up with the channel or with the islands.

    The risk is jagged in s. Unless an edge runs along the channel, one row of cells holds the
    densest parts of both shores, and one of them is outvoted. The grid starts at x₂ = −1, so the
    side (1 + t)/k puts an edge at x₂ = t, with k rows below it.
    """
    spacing = _spacing(P)
    rows_below = set(_COARSEST_ROWS_BELOW)
    for multiple in _SIDES_IN_SPACINGS:
        rows = max(1 / (multiple * spacing), 1)
        rows_below.add(math.floor(rows))
        if rows < _FEW_ROWS:
            rows_below.add(math.ceil(rows))
    edge_in_channel = {(1 + height * P.rho) / k for k in rows_below for height in _EDGE_HEIGHTS}
    row_centred = {
        1 / (math.floor(1 / (multiple * spacing)) + 0.5) for multiple in _CENTRED_SIDES_IN_SPACINGS
    }
    whole_islands = {spacing, spacing * 2, spacing * 3}
    return edge_in_channel | row_centred | whole_islands | {_LARGEST_SIDE}


def _sum_over_cells(P: Slalom, n: int, s: float, columns: ColumnTypes) -> float:
    """The expected excess risk. Arrays run over (group of rows, type of column, outcome).

    An outcome is one value of a column's signed sum of islands. Rows that miss the islands have the
    same cost under every outcome, so they are summed without that axis.
    """
    row_index, row_count = _row_groups(rows=cells_per_axis(s), channel_row=int(1 / s))
    bottom = row_index * s - 1
    top = bottom + s
    # The shores' part of a cell's P_X, a₊ and a₋, with the shape (3, groups, types, 1).
    shores = shore_integrals(P, bottom, top)[:, :, None, None] * columns.volume[:, None]
    # The mass that one island has within each row. `overlap` is the share of its height there.
    island_mass = overlap(P, bottom, top).round(DECIMALS) * P.island_mass / P.islands
    meets_islands = island_mass > 0

    island_mass = island_mass[meets_islands, None, None]
    islands, signed = columns.islands[:, None], columns.signed_islands
    mass, positive, negative = shores[:, meets_islands]
    costs_by_outcome = _expected_costs(
        n,
        mass=mass + island_mass * islands,
        positive=positive + island_mass * P.theta * (islands + signed) / 2,
        negative=negative + island_mass * P.theta * (islands - signed) / 2,
    )
    in_island_rows = row_count[meets_islands] @ (costs_by_outcome @ columns.probability)

    mass, positive, negative = shores[..., 0][:, ~meets_islands]
    in_other_rows = row_count[~meets_islands] @ _expected_costs(n, mass, positive, negative)
    return float((in_island_rows + in_other_rows) @ columns.count)


def _expected_costs(n: int, mass: Floats, positive: Floats, negative: Floats) -> Floats:
    """The expected excess risk of each cell, from its P_X, a₊ and a₋, which broadcast together."""
    mean_label = mean_labels(positive - negative, mass)
    masses = np.broadcast_to(mass, mean_label.shape).ravel()
    says_minus = chance_of_negative(n, masses, mean_label.ravel()).reshape(mean_label.shape)
    return positive * says_minus + negative * (1 - says_minus)


@lru_cache(maxsize=64)
def _row_groups(rows: int, channel_row: int) -> tuple[Floats, Floats]:
    """Groups of rows that grow geometrically away from the channel: mean index, and size.

    The last row may be cut off, so it is a group of its own.
    """
    groups = 2 + round(_ROW_GROUPS_PER_E_FOLD * math.log(rows))
    distances = np.round(np.geomspace(1, rows, num=groups))
    fixed_ends = [0, channel_row, rows - 1, rows]
    ends = np.concatenate([channel_row - distances, channel_row + distances, fixed_ends])
    ends = np.unique(np.clip(ends, 0, rows))
    return (ends[1:] + ends[:-1] - 1) / 2, np.diff(ends)
