"""The true excess risk of a `KernelExpansion`, by a quadrature that is crowded at the boundary.

At large n the SVM errs only in a layer thinner than 10⁻³, which random points would seldom meet.
The lattice rules of `integrals.lattice` have as many nodes there as at any other scale.
"""

import math

import numpy as np

from ..._arrays import Floats
from ...distributions.base import Distribution
from ...distributions.planar import PlanarDistribution
from ...integrals.derived_tables import derived_table
from ...integrals.lattice.level_lattice import level_nodes
from ...integrals.lattice.node_density import NodeDensity
from ...integrals.lattice.scan_lines import scan_line_nodes
from .expansion import KernelExpansion, one_blas_thread

_NODES = 2**13
"""On each side of the boundary. One risk is then right to 1 to 3%, and a mean to about 1%."""

_UNDECLARED_BETA = 1.0
"""Without declared exponents the nodes are graded for a jump of η, whose errors are thinnest."""

_TOTAL_TOLERANCE = 0.02
"""The nodes must integrate |2η − 1| to this relative error, or else they miss a part of P."""

_STEPS_PER_WIDTH, _FEWEST_STEPS = 8, 64
"""f is interpolated cubically from a grid with 8 steps to the kernel's width, and at least 64 to
the square's side. That moves its zeros by less than 10⁻⁴ of the width."""


def true_risk(P: Distribution, classifier: KernelExpansion, seed: int = 0) -> float:
    """R(f) − R* under ``P``, a distribution on the square.

    The ``seed`` matters only where no lattice serves. The risk is then an unbiased estimate.
    """
    from ._grid_kernels import misclassified_weight

    nodes = _lattice(P) if isinstance(P, PlanarDistribution) else None
    if nodes is None:
        points, weights = P.weighted_points(8 * _NODES, seed)
        nodes = _as_rows(points[:, 0], points[:, 1], weights)
    steps = max(_FEWEST_STEPS, math.ceil(2 * _STEPS_PER_WIDTH / classifier.width))
    with one_blas_thread():
        values = classifier.on_grid(np.arange(-1, steps + 2) * (2 / steps) - 1)
    return float(misclassified_weight(values, nodes))


@derived_table(keep=4)
def _lattice(P: PlanarDistribution) -> Floats | None:
    """The nodes of a lattice rule for ∫ f·(2η − 1) dP_X, or None if they miss a part of it."""
    if P.level_set is None:
        nodes = scan_line_nodes(P, _NODES, NodeDensity.initial(_UNDECLARED_BETA))
    else:
        nodes = level_nodes(P.level_set, _NODES, NodeDensity.initial(P.level_set.beta))
    if not math.isclose(np.abs(nodes.weight).sum(), sum(P.totals), rel_tol=_TOTAL_TOLERANCE):
        return None
    return _as_rows(nodes.x1, nodes.x2, nodes.weight)


def _as_rows(x1: Floats, x2: Floats, weights: Floats) -> Floats:
    """The nodes as `misclassified_weight` takes them. It does not check its indices."""
    return np.array([x1.clip(-1, 1), x2.clip(-1, 1), weights], dtype=float)
