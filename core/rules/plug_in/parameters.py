"""All that the search for the best k or h needs to know about each of the two rules."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...integrals.balls.base import Balls
from ...integrals.balls.interpolated import LOG_STEP, InterpolatedBalls
from .estimates import (
    RiskEstimate,
    neighbour_estimate,
    rough_neighbour_terms,
    rough_window_terms,
    window_estimate,
)
from .local_search import SearchGrid
from .screening import RoughTerms

_LOG_K_STEP = math.log(1.4)
"""At d = 2 this changes the neighbours' radius by about one `LOG_STEP`."""

_FEWEST_POINTS = 1e-3
"""Windows that expect fewer points are as good as empty, and all give the rule that says +1."""


class TuningParameter(NamedTuple):
    """The parameter that sets the size of a rule's balls."""

    name: str
    estimate: Callable[[Balls, int, float], RiskEstimate]
    """The risk, from balls, n and a value."""
    rough_terms: RoughTerms
    """The terms of the risk for many values at once."""
    grid: Callable[[InterpolatedBalls, int], SearchGrid]
    """The values worth trying, from balls at all radii and n."""
    greatest: Callable[[int, float], float]
    """The greatest value, from n and the radius that covers the cube."""


def _window_grid(balls: InterpolatedBalls, n: int) -> SearchGrid:
    """The balls' own radii, from the last at which every window is as good as empty.

    If there is none, the grid starts one step below them.
    """
    first = np.searchsorted(balls.log_mass.max(axis=0), math.log(_FEWEST_POINTS / n))
    radii = np.exp(np.append(balls.log_radii[0] - LOG_STEP, balls.log_radii[:-1]))
    return SearchGrid(radii[min(first, len(radii) - 1) :].tolist(), step=LOG_STEP, snap=float)


def _neighbour_grid(balls: InterpolatedBalls, n: int) -> SearchGrid:
    """Odd k in geometric progression up to n, from a k whose balls are all too small to be read."""

    def odd(k: float) -> float:
        return min(int(k) | 1, _greatest_odd(n))

    log_fewest_points = math.log(n) + balls.log_mass[:, 0].min()
    first = max(0, int(log_fewest_points / _LOG_K_STEP) - 1)
    last = math.ceil(math.log(n) / _LOG_K_STEP)
    ks = sorted({odd(math.exp(_LOG_K_STEP * power)) for power in range(first, last + 1)})
    return SearchGrid(ks, step=_LOG_K_STEP, snap=odd)


def _greatest_odd(n: int) -> int:
    return (n - 1) | 1


PARAMETERS = {
    "neighbours": TuningParameter(
        name="k",
        estimate=lambda balls, n, k: neighbour_estimate(balls, n, int(k)),
        rough_terms=rough_neighbour_terms,
        grid=_neighbour_grid,
        greatest=lambda n, _: _greatest_odd(n),
    ),
    "window": TuningParameter(
        name="h",
        estimate=window_estimate,
        rough_terms=rough_window_terms,
        grid=_window_grid,
        greatest=lambda _, radius: radius,
    ),
}
"""The parameter of each rule, by the rule's name."""
