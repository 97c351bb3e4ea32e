"""The local search for the k or h with the least risk, where each try is costly."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

_GENTLE, _GAIN = 0.08, 0.002
"""In log risk: a parabola is trusted between walls this low, and a smaller gain is not sought."""

_CLIFF = 0.7
"""A step that raises the log risk by this much has met a kink."""

_FINEST, _TRIES = 2e-4, 30


class SearchGrid(NamedTuple):
    """``values`` rise from the least value to the greatest, about ``step`` apart in the logarithm.

    ``snap`` gives the nearest value that the rule can take.
    """

    values: Sequence[float]
    step: float
    snap: Callable[[float], float]


class End(NamedTuple):
    """Where a descent ended, and the values first tried ``beside`` it, which were no better.

    It is ``sharp`` if the risk there was far from a parabola.
    """

    value: float
    beside: tuple[float, ...]
    sharp: bool


def descend(grid: SearchGrid, risk: Callable[[float], float], start: float) -> End:
    """Walk downhill until the risk rises on both sides, and then close in.

    Where a ball first meets a wall, the risk can rise a thousandfold within a few percent.
    Parabolas fail there, so golden sections narrow the bracket until its walls are low.
    """
    tried: dict[float, float] = {}

    def level(value: float) -> float:
        return tried.setdefault(value, math.log(risk(value) + 1e-300))

    def next_to(value: float, way: int) -> float:
        reach = way * grid.step
        while (other := grid.snap(value * math.exp(reach))) == value and abs(reach) < 2:
            reach *= 1.5
        return min(max(other, grid.values[0]), grid.values[-1])

    best = start
    ends = [next_to(best, -1), next_to(best, 1)]
    while level(ends[way := int(level(ends[1]) < level(ends[0]))]) < level(best):
        ends[1 - way], best = best, ends[way]
        ends[way] = next_to(best, 2 * way - 1)
    beside, sharp = (ends[0], ends[1]), max(map(level, ends)) - level(best) > _CLIFF
    for _ in range(_TRIES):
        left, right = (math.log(end / best) for end in ends)
        if not left < 0 < right or right - left < _FINEST:
            break
        down, up = (tried[end] - tried[best] for end in ends)
        bend = (up / right - down / left) / (right - left)
        slope = up / right - bend * right
        steep = max(down, up) > _GENTLE
        if steep:
            move, hoped = 0.382 * (right if right > -left else left), 0.0
        elif slope * slope <= bend * _GAIN:
            break
        else:
            move, hoped = -slope / (2 * bend), -slope * slope / (4 * bend)
        if (value := grid.snap(best * math.exp(move))) in tried:
            break
        gain, way = level(value) - tried[best], int(value > best)
        if gain < 0:
            ends[1 - way], best = best, value
        else:
            ends[way] = value
        if not steep and abs(gain - hoped) < _GAIN:
            break
        sharp |= abs(gain - (bend * move + slope) * move) > 10 * _GAIN
    return End(best, beside, sharp)
