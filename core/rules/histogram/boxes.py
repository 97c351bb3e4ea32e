"""A fitted histogram rule as labelled boxes, the form in which its true risk is integrated.

Nearly all the cells of a fine grid are empty and say +1. So both forms here list the cells that say
−1, and describe the rest in a number of boxes proportional to theirs.
"""

from typing import NamedTuple

import numpy as np

from ..._arrays import Floats, Ints
from ..._boxes import LabelledBoxes
from ..._errors import InputError
from ...distributions.base import IntegratesBoxes
from .cells import CellCounts

_ROUNDING = 1e-9
"""A relative difference between two integrals that is put down to rounding."""


class _Spans(NamedTuple):
    """Rectangles of cells, from (i, j) up to but not including (i_end, j_end). Fields broadcast."""

    i: Ints | int
    i_end: Ints | int
    j: Ints | int
    j_end: Ints | int
    label: int = 1
    share: Floats | float = 1.0


def planar_boxes(cells: CellCounts) -> LabelledBoxes:
    """Boxes over the (x₁, x₂) plane, for a distribution that is uniform along the other axes.

    A *strip* is the cells of the plane with one i. Runs of +1 are merged, within a strip and across
    strips.
    """
    i, j, share = cells.negative_columns()
    count = cells.grid.count
    first_in_strip = np.diff(i, prepend=-1) != 0
    last_in_strip = np.diff(i, append=count) != 0
    strips = i[first_in_strip]
    after_previous = np.where(first_in_strip, 0, np.roll(j, shift=1) + 1)
    spans = [
        # The cells of the plane with some −1 above them, once for each label.
        _Spans(i=i, i_end=i + 1, j=j, j_end=j + 1, label=-1, share=share),
        _Spans(i=i, i_end=i + 1, j=j, j_end=j + 1, label=1, share=1 - share),
        # The run of +1 below each of them, and the run above the last in each strip.
        _Spans(i=i, i_end=i + 1, j=after_previous, j_end=j),
        _Spans(i=strips, i_end=strips + 1, j=j[last_in_strip] + 1, j_end=count),
        # The runs of strips that are all +1.
        _Spans(i=np.append(0, strips + 1), i_end=np.append(strips, count), j=0, j_end=count),
    ]
    table = np.concatenate([np.array(np.broadcast_arrays(*one), float) for one in spans], axis=1)
    left, right, bottom, top, labels, shares = table
    kept = (right > left) & (top > bottom) & (shares > 0)
    return LabelledBoxes(
        lower=cells.grid.edge(np.column_stack([left, bottom])[kept]),
        upper=cells.grid.edge(np.column_stack([right, top])[kept]),
        labels=labels[kept].astype(np.int64),
        share=shares[kept],
    )


def boxes_on_all_axes(cells: CellCounts) -> LabelledBoxes:
    """Boxes in all d dimensions. The outermost cells reach to infinity.

    One box says +1 everywhere. Each cell that says −1 then appears twice: with the label +1 and the
    share −1, which takes that part of the first box back, and with its own label.
    """
    grid, index = cells.grid, cells.negative_indices()
    lower = np.where(index > 0, grid.edge(index), -np.inf)
    upper = np.where(index + 1 < grid.count, grid.edge(index + 1), np.inf)
    infinity = np.full((1, cells.d), np.inf)
    repeats = [1, len(index), len(index)]
    return LabelledBoxes(
        lower=np.vstack([-infinity, lower, lower]),
        upper=np.vstack([infinity, upper, upper]),
        labels=np.repeat([1, 1, -1], repeats),
        share=np.repeat([1.0, -1.0, 1.0], repeats),
    )


def check_within_cube(P: IntegratesBoxes, d: int) -> None:
    """Refuse a distribution under which a mistake outside [−1, 1]^d would cost anything."""
    ones = np.ones((1, d))
    everywhere = np.sum(P.box_costs(-np.inf * ones, np.inf * ones))
    on_cube = np.sum(P.box_costs(-ones, ones))
    if everywhere > on_cube * (1 + _ROUNDING):
        raise InputError(
            "P has points outside the cube [-1, 1]^d, where this rule has no cells. Fit it with "
            'outside="clip".'
        )
