"""A rule from `held_out` over two features. A rule that uses more is cut to a slice."""

import reprlib
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .. import _checks
from .._arrays import Bools
from .._errors import InputError
from .held_out import HeldOut


@dataclass(frozen=True, eq=False)
class HeldOutPlane:
    """The result of `held_out_plane`, in the data's own units.

    ``features`` are the one or two axes, and ``others`` the rule's remaining features. ``boxes``
    has a row for each occupied cell or each leaf in the slice: its ``left``, ``right``, ``bottom``
    and ``top``, which may be infinite, its training rows ``negatives`` and ``positives``, and the
    ``label`` that it says. ``rows`` marks the training rows in those boxes.
    """

    fit: HeldOut
    rule: str
    features: tuple[str, ...]
    others: tuple[str, ...]
    boxes: pd.DataFrame
    rows: Bools


def held_out_plane(fit: HeldOut, rule: str = "tree") -> HeldOutPlane:
    """The boxes of a fitted rule over two features.

    Parameters
    ----------
    fit : the result of `held_out`.
    rule : "tree" takes the first two of the fit's ``importance``, and holds the others at their
        training medians. "histogram" takes its first two features, and the slice along the others
        that has the most training rows.
    """
    check_held_out(fit)
    _checks.one_of("rule", rule, ("tree", "histogram"))
    return _leaves(fit) if rule == "tree" else _cells(fit)


def check_held_out(fit: object) -> None:
    if not isinstance(fit, HeldOut):
        raise InputError(f"fit must come from held_out; got {reprlib.repr(fit)}.")


def _leaves(fit: HeldOut) -> HeldOutPlane:
    nodes, values = fit.tree.nodes_, fit.X.to_numpy()
    names = tuple(fit.importance["feature"][:2])
    medians = np.median(values[~fit.is_test], axis=0)
    axes = [fit.features.index(name) for name in names]
    sides, inside = np.tile([-np.inf, np.inf], (len(nodes), 2)), np.ones(len(nodes), bool)
    for node in np.flatnonzero(~nodes.is_leaf):
        left, column, cut = nodes.left[node], nodes.column[node], nodes.threshold[node]
        sides[left : left + 2], inside[left : left + 2] = sides[node], inside[node]
        if column in axes:
            low = 2 * axes.index(column)
            sides[left, low + 1] = sides[left + 1, low] = cut
        else:
            inside[left + (medians[column] <= cut)] = False
    boxes = pd.DataFrame(sides, columns=["left", "right", "bottom", "top"])
    boxes = boxes.join(fit.nodes[["negatives", "positives", "label"]])[inside & nodes.is_leaf]
    others = tuple(name for name in fit.variables if name not in names)
    rows = inside[fit.tree.apply(values)] & ~fit.is_test
    return HeldOutPlane(fit, "tree", names, others, boxes.reset_index(names="node"), rows)


def _cells(fit: HeldOut) -> HeldOutPlane:
    if (histogram := fit.histogram) is None:
        raise InputError("This fit has no histogram. Pass histogram_features= to held_out.")
    cells, names = histogram.cells, histogram.features
    indices = np.array(cells["cell"].tolist())
    _, slices = np.unique(indices[:, 2:], axis=0, return_inverse=True)
    inside = slices == np.bincount(slices, cells["negatives"] + cells["positives"]).argmax()
    sides = {"left": 0.0, "right": 0.0, "bottom": -np.inf, "top": np.inf}
    for axis, (name, ends) in enumerate(zip(names, (("left", "right"), ("bottom", "top")))):  # noqa: B905
        edges = histogram.edges[name]
        sides |= {end: edges[indices[:, axis] + step] for step, end in enumerate(ends)}
    label = [fit.classes[int(sign > 0)] for sign in cells["sign"]]
    boxes = pd.DataFrame(sides).join(cells[["negatives", "positives"]]).assign(label=label)
    located = histogram.locate(fit.X[list(names)])
    rows = (located[:, 2:] == indices[inside][0, 2:]).all(axis=1) & ~fit.is_test
    shown = boxes[inside].reset_index(drop=True)
    return HeldOutPlane(fit, "histogram", names[:2], names[2:], shown, rows)
