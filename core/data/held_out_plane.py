"""A rule from `held_out` over two features. A rule that uses more is cut to a slice."""

import reprlib
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .. import _checks
from .._arrays import Bools
from .._errors import InputError
from ..rules.tree.printing import counted, printable
from .held_out import HeldOut

_SIDE_NAMES = (("left", "right"), ("bottom", "top"))
"""The columns of ``boxes`` for the lower and upper end of each axis."""


@dataclass(frozen=True, eq=False)
class HeldOutPlane:
    """The result of `held_out_plane`, in the data's own units.

    Attributes
    ----------
    fit, rule : the arguments of `held_out_plane`.
    features, others : the one or two features on the axes, and the rule's remaining features.
    boxes : a row for each leaf or occupied cell in the slice. The columns are its ``left``,
        ``right``, ``bottom`` and ``top``, which may be infinite, its training rows ``negatives``
        and ``positives``, and the ``label`` that it predicts.
    rows : which rows of the data are training rows in those boxes.
    """

    fit: HeldOut
    rule: str
    features: tuple[str, ...]
    others: tuple[str, ...]
    boxes: pd.DataFrame
    rows: Bools

    def __repr__(self) -> str:
        axes = " and ".join(map(printable, self.features))
        boxes = counted(len(self.boxes), "box", "boxes")
        text = f"the {self.rule} over {axes}: {boxes}, {counted(self.rows.sum(), 'training row')}"
        if self.others:
            text += f", in a slice along {counted(len(self.others), 'other feature')}"
        return f"<HeldOutPlane of {text}>"


def held_out_plane(fit: HeldOut, rule: str = "tree") -> HeldOutPlane:
    """The boxes of a fitted rule over two features.

    Parameters
    ----------
    fit : the result of `held_out`.
    rule : "tree" takes the first two of the fit's ``importance``, and holds the others at their
        training medians. "histogram" takes its first two features, and the slice along the others
        that has the most training rows.

    Returns
    -------
    A `HeldOutPlane`.
    """
    check_held_out(fit)
    _checks.one_of("rule", rule, ("tree", "histogram"))
    return _tree_plane(fit) if rule == "tree" else _histogram_plane(fit)


def check_held_out(fit: object) -> None:
    """Refuse anything but a result of `held_out`."""
    if not isinstance(fit, HeldOut):
        raise InputError(f"fit must come from held_out; got {reprlib.repr(fit)}.")


def _tree_plane(fit: HeldOut) -> HeldOutPlane:
    """The leaves that meet the plane in which the other features are at their training medians."""
    nodes = fit.tree.nodes_
    values = fit.X.to_numpy()
    names = tuple(fit.importance["feature"][:2])
    axis_columns = [fit.features.index(name) for name in names]
    medians = np.median(values[~fit.is_test], axis=0)

    lower = np.full((len(nodes), 2), -np.inf)
    upper = np.full((len(nodes), 2), np.inf)
    meets_plane = np.ones(len(nodes), bool)
    for node in np.flatnonzero(~nodes.is_leaf):  # Parents come before their children.
        left = nodes.left[node]
        right = left + 1
        column = nodes.column[node]
        threshold = nodes.threshold[node]
        lower[left] = lower[right] = lower[node]
        upper[left] = upper[right] = upper[node]
        meets_plane[left] = meets_plane[right] = meets_plane[node]
        if column in axis_columns:
            axis = axis_columns.index(column)
            upper[left, axis] = lower[right, axis] = threshold
        else:
            meets_plane[right if medians[column] <= threshold else left] = False

    sides = {"left": lower[:, 0], "right": upper[:, 0], "bottom": lower[:, 1], "top": upper[:, 1]}
    boxes = pd.DataFrame(sides).join(fit.nodes[["negatives", "positives", "label"]])
    return HeldOutPlane(
        fit=fit,
        rule="tree",
        features=names,
        others=tuple(name for name in fit.variables if name not in names),
        boxes=boxes[meets_plane & nodes.is_leaf].reset_index(names="node"),
        rows=meets_plane[fit.tree.apply(values)] & ~fit.is_test,
    )


def _histogram_plane(fit: HeldOut) -> HeldOutPlane:
    """The occupied cells in the slice, along the other features, with the most training rows."""
    histogram = fit.histogram
    if histogram is None:
        raise InputError("This fit has no histogram. Pass histogram_features= to held_out.")
    cells = histogram.cells
    names = histogram.features
    indices = np.array(cells["cell"].tolist())  # A row for each cell, a column for each feature.
    slices, slice_of_cell = np.unique(indices[:, 2:], axis=0, return_inverse=True)
    fullest = np.bincount(slice_of_cell, weights=cells["negatives"] + cells["positives"]).argmax()

    sides = {"left": 0.0, "right": 0.0, "bottom": -np.inf, "top": np.inf}
    for axis, name in enumerate(names[:2]):
        lower_side, upper_side = _SIDE_NAMES[axis]
        edges = histogram.edges[name]
        sides |= {lower_side: edges[indices[:, axis]], upper_side: edges[indices[:, axis] + 1]}
    labels = [fit.classes[int(sign > 0)] for sign in cells["sign"]]
    boxes = pd.DataFrame(sides).join(cells[["negatives", "positives"]]).assign(label=labels)

    slice_of_row = histogram.locate(fit.X[list(names)])[:, 2:]
    return HeldOutPlane(
        fit=fit,
        rule="histogram",
        features=names[:2],
        others=names[2:],
        boxes=boxes[slice_of_cell == fullest].reset_index(drop=True),
        rows=(slice_of_row == slices[fullest]).all(axis=1) & ~fit.is_test,
    )
