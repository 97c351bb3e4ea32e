"""The predictions of any fitted classifier, on the map."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _checks
from ..distributions.planar import PlanarDistribution, check_planar
from ..rules.histogram.report import FittedHistogram, cell_report
from ..rules.risk import check_dimension, is_positive
from ..rules.tree.node_report import FittedTree
from . import maps, svg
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
    """Draw a map of a classifier's predictions, under the true boundary.

    A histogram rule is drawn by `cells`, and one of our trees by `leaves`. Any other classifier
    is evaluated on a grid. For d > 2 the map is the slice where the other coordinates are 0.

    Parameters
    ----------
    P : a distribution whose η depends on x₁ and x₂ alone.
    fitted : a classifier with ``predict``, fitted on d columns.
    X, y : the sample. It is drawn if d = 2 and it has at most 3,000 points.
    resolution : the grid's points along each axis, from 2 to 1,000.
    title : the map's title. By default it names the kind of rule.

    Examples
    --------
    >>> import core
    >>> P = core.MarginDistribution()
    >>> X, y = P.sample(300, seed=0)
    >>> core.plot.rule(P, core.HistogramRule(s=0.25).fit(X, y), X, y).layout.title.text
    'What each cell says'
    """
    check_planar(P)
    check_dimension(P, fitted)
    resolution = _checks.integer("resolution", resolution, low=2, high=1000)
    if isinstance(fitted, FittedHistogram):
        return cells(P, cell_report(P, fitted), X, y, title=title or "What each cell says")
    if isinstance(fitted, FittedTree):
        return leaves(P, fitted, X, y, title=title or "What each leaf says")
    points, sample_legend = maps.draw_sample_over_rule(P, X, y)
    centres = (2 * np.arange(resolution) + 1) / resolution - 1
    grid = np.zeros((resolution, resolution, P.d))
    grid[..., 0] = centres[:, None]
    grid[..., 1] = centres
    predictions = np.asarray(fitted.predict(grid.reshape(-1, P.d)))
    is_negative = ~is_positive(fitted, predictions).reshape(resolution, resolution)
    elements = [
        svg.background(maps.PREDICTS_POSITIVE),
        svg.cells(is_negative, np.linspace(-1, 1, resolution + 1), maps.PREDICTS_NEGATIVE),
        points,
    ]
    traces = [
        maps.PREDICTS_POSITIVE.legend_entry(),
        maps.PREDICTS_NEGATIVE.legend_entry(),
        *sample_legend,
        *maps.boundary(P),
    ]
    return maps.square_map(
        traces,
        [svg.layer(elements)],
        title=title or "What the rule says",
        meta=maps.readings({"says +1": ~is_negative}),
    )
