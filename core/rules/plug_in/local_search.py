"""One-dimensional minimisation of a risk over k or h, in few evaluations.

It works on log risk as a function of log k or log h. It walks downhill until it has bracketed a
minimum, and then narrows the bracket, much as Brent's method does. Where a ball first meets a wall
the risk can rise a thousandfold within a few percent, and a parabola is then no guide. So it takes
golden-section steps while the bracket's ends are high, and parabolic steps after that.

It stops on the risk and not on the argument: once a parabola predicts the risk to 0.2%.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

_TOLERANCE = 0.002
"""A gain in log risk that is not worth a step. It is a fifth of the error of a curve's row."""

_PARABOLIC_RISE = 0.08
"""A parabola is trusted if neither end of the bracket is higher than this in log risk. Empirical.
"""

_SHARP_RISE, _SHARP_MISFIT = 0.7, 10 * _TOLERANCE
"""A minimum is sharp if one step of the grid raises the log risk by the first, which doubles the
risk, or if a parabola mispredicts it by the second. Both are empirical."""

_GOLDEN_SECTION = 0.382
"""(3 − √5)/2."""

_NARROWEST_BRACKET, _MOST_STEPS = 2e-4, 30
"""Safeguards that end the search at a jump of the risk."""

_STEP_GROWTH, _LONGEST_STEP = 1.5, 2
"""A step that rounds back to the same k is lengthened by this factor, up to this length in log k.
"""


class SearchGrid(NamedTuple):
    """The values of k or h that a search may try."""

    values: Sequence[float]
    """Rising from the least that is allowed to the greatest."""
    step: float
    """The length of a downhill step, in the logarithm."""
    snap: Callable[[float], float]
    """Rounds a number to a value that the rule can take, such as an odd k."""


class LocalMinimum(NamedTuple):
    value: float
    """The k or h with the least risk found."""
    bracket: tuple[float, float]
    """The values one step to each side of where the walk downhill ended. Neither is better."""
    sharp: bool
    """Whether the risk near the minimum is far from a parabola."""


def local_minimum(grid: SearchGrid, risk: Callable[[float], float], start: float) -> LocalMinimum:
    """The minimum of ``risk`` that lies downhill from ``start``. It may be an end of the grid."""
    log_risks: dict[float, float] = {}

    def log_risk(value: float) -> float:
        if value not in log_risks:
            log_risks[value] = math.log(risk(value) + 1e-300)
        return log_risks[value]

    low, best, high = _bracket(grid, log_risk, start)
    bracket = low, high
    sharp = max(log_risk(low), log_risk(high)) - log_risk(best) > _SHARP_RISE
    for _ in range(_MOST_STEPS):
        left, right = math.log(low / best), math.log(high / best)
        if not left < 0 < right or right - left < _NARROWEST_BRACKET:
            break
        # The parabola curvature·x² + slope·x passes through both ends, with x = 0 at the best.
        left_rise = log_risk(low) - log_risk(best)
        right_rise = log_risk(high) - log_risk(best)
        curvature = (right_rise / right - left_rise / left) / (right - left)
        slope = right_rise / right - curvature * right

        parabolic = max(left_rise, right_rise) <= _PARABOLIC_RISE
        if not parabolic:
            move = _GOLDEN_SECTION * (right if right > -left else left)
        elif slope * slope <= curvature * _TOLERANCE:  # The vertex gains under a quarter of that.
            break
        else:
            move = -slope / (2 * curvature)
        trial = grid.snap(best * math.exp(move))
        if trial in log_risks:
            break

        change = log_risk(trial) - log_risk(best)
        if change < 0:
            low, high = (best, high) if trial > best else (low, best)
            best = trial
        elif trial > best:
            high = trial
        else:
            low = trial
        misfit = abs(change - (curvature * move + slope) * move)
        if parabolic and misfit < _TOLERANCE:
            break
        sharp |= misfit > _SHARP_MISFIT
    return LocalMinimum(value=best, bracket=bracket, sharp=sharp)


def _bracket(
    grid: SearchGrid, log_risk: Callable[[float], float], start: float
) -> tuple[float, float, float]:
    """Walk downhill to three successive values of which the middle one has the least risk."""
    best = start
    low, high = _step(grid, best, direction=-1), _step(grid, best, direction=1)
    while min(log_risk(low), log_risk(high)) < log_risk(best):
        if log_risk(high) < log_risk(low):
            low, best, high = best, high, _step(grid, high, direction=1)
        else:
            low, best, high = _step(grid, low, direction=-1), low, best
    return low, best, high


def _step(grid: SearchGrid, value: float, direction: int) -> float:
    """The next value above (+1) or below (−1), or the same one at an end of the grid."""
    length = direction * grid.step
    while (other := grid.snap(value * math.exp(length))) == value and abs(length) < _LONGEST_STEP:
        length *= _STEP_GROWTH
    return min(max(other, grid.values[0]), grid.values[-1])
