"""What any fitted classifier says, on the map."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _checks
from ..distributions.planar import PlanarDistribution, check_planar
from ..rules.histogram.report import FittedHistogram, cell_report
from ..rules.risk import check_dimension, is_positive
from ..rules.tree.node_report import FittedTree
from . import maps, vector
from .histogram import cells
from .style import Figure
from .trees import leaves


def rule(
    P: PlanarDistribution,
    fitted: Any,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    resolution: int = 250,
    title: str | None = None,
) -> Figure:
    """A map of what a classifier says, under the true boundary.

    A histogram rule is drawn by `cells`, and one of our trees by `leaves`. Any other classifier
    is asked on a grid. For d > 2 the map is the slice where the other coordinates are 0.

    Parameters
    ----------
    P : a distribution whose η depends on x₁ and x₂ alone.
    fitted : a classifier with ``predict``, fitted on d columns.
    X, y : the sample. It is drawn if d = 2 and it has at most 3,000 points.
    resolution : the grid's points along each axis, from 2 to 1,000.
    title : the words over the map. By default they name the kind of rule.
    """
    check_planar(P)
    check_dimension(P, fitted)
    resolution = _checks.integer("resolution", resolution, 2, 1000)
    if isinstance(fitted, FittedHistogram):
        return cells(P, cell_report(P, fitted), X, y, title=title or "What each cell says")
    if isinstance(fitted, FittedTree):
        return leaves(P, fitted, X, y, title=title or "What each leaf says")
    points, keys = maps.marks_over_a_rule(P, X, y)
    centres = (2 * np.arange(resolution) + 1) / resolution - 1
    grid = np.zeros((resolution, resolution, P.d))
    grid[..., 0], grid[..., 1] = centres[:, None], centres
    said = np.asarray(fitted.predict(grid.reshape(-1, P.d)))
    negative = ~is_positive(fitted, said).reshape(resolution, resolution)
    marks = [
        vector.ground(maps.SAYS_POSITIVE),
        vector.cells(negative, np.linspace(-1, 1, resolution + 1), maps.SAYS_NEGATIVE),
        points,
    ]
    traces = [maps.SAYS_POSITIVE.swatch(), maps.SAYS_NEGATIVE.swatch(), *keys, *maps.boundary(P)]
    return maps.square(traces, [vector.layer(marks)], title or "What the rule says")
