"""The moving window's expected excess risk on the slalom family, in the sup-norm.

The radius is 3ρ, the gap between islands. A window about a point of an island then holds that
island and nothing else, and a window about a point of a shore holds part of that shore alone.
So the islands' part is a closed form. The shores' part is a midpoint rule in x₂, with the cube's
walls in the other coordinates averaged over strata. It has no error estimate; the tests compare it
with simulation.
"""

from typing import NamedTuple

import numpy as np

from ...distributions.slalom import Slalom, shore_integrals, sign_grid
from ...integrals.balls.extra_coordinates import chance_within, stratum_shares
from ...theory.majority import chance_of_empty, chance_of_negative, mean_labels

_GEOMETRIC_EDGES, _UNIFORM_EDGES = 300, 100
"""The midpoint rule's edges are the union of two grids over a shore. The geometric one resolves the
part beside the channel, however small ρ is. The sizes are empirical."""


class WindowRisk(NamedTuple):
    """The expected excess risk of the window of radius ``h``, and two of its parts."""

    h: float
    total: float
    on_shores: float
    from_empty_windows: float  # On the shore of class −1, where an empty window says +1.


def window_risk_on_slalom(P: Slalom, n: int, *, average: bool) -> WindowRisk:
    """The window's risk with n points: on P itself, or on ``average`` over all signs."""
    h = 3 * P.rho
    on_shores, from_empty_windows = _risk_on_shores(P, n, h)
    return WindowRisk(
        h=h,
        total=_risk_on_islands(P, n, average=average) + on_shores,
        on_shores=on_shores,
        from_empty_windows=from_empty_windows,
    )


def _risk_on_islands(P: Slalom, n: int, *, average: bool) -> float:
    """The cost of the islands, each of which is labelled by the majority of its own points."""
    share_plus = 0.5 if average else np.mean(sign_grid(P) > 0)
    mean_label = np.array([P.theta, -P.theta])
    mass = np.full_like(mean_label, P.island_mass / P.islands)
    negative_if_plus, negative_if_minus = chance_of_negative(n, mass, mean_label)
    wrong = share_plus * negative_if_plus + (1 - share_plus) * (1 - negative_if_minus)
    return float(P.island_mass * P.theta * wrong)


def _risk_on_shores(P: Slalom, n: int, h: float) -> tuple[float, float]:
    """The risk on both shores, and the part of it that comes from empty windows.

    The shores mirror each other, so one set of strips in x₂ serves both.
    """
    shore_start = 4 * P.rho
    edges = np.union1d(
        np.geomspace(shore_start, stop=1, num=_GEOMETRIC_EDGES),
        np.linspace(shore_start, stop=1, num=_UNIFORM_EDGES),
    )
    # The rows are P_X, a₊ and a₋. So a strip's cost is that of calling it −1 on the upper shore.
    _, strip_cost, _ = shore_integrals(P, bottom=edges[:-1], top=edges[1:])
    midpoints = (edges[1:] + edges[:-1]) / 2
    # A slab is all of the shore within h of a midpoint in x₂. A window holds a share of it.
    slab_mass, slab_signal, _ = shore_integrals(P, bottom=midpoints - h, top=midpoints + h)

    # A shore has d − 1 uniform coordinates, as many as a planar distribution in d + 1 dimensions.
    planar_d = P.d + 1
    stratum_weight = stratum_shares(planar_d)
    share_of_slab = chance_within(planar_d, "chebyshev", np.array([h]))
    mass = np.outer(share_of_slab, slab_mass).ravel()
    mean_label = np.tile(mean_labels(slab_signal, slab_mass), len(stratum_weight))

    # The first term is the shore of class +1, and the other two are its mirror image.
    wrong = chance_of_negative(n, mass, mean_label) + 1 - chance_of_negative(n, mass, -mean_label)
    chances = np.reshape([wrong, chance_of_empty(n, mass)], (2, len(stratum_weight), -1))
    risk, from_empty_windows = stratum_weight @ chances @ strip_cost
    return float(risk), float(from_empty_windows)
