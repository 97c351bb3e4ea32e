"""The range of a formula on rectangles, by interval arithmetic.

It shows a peak that lies between the points of any grid. The ranges only guide a search, and prove
nothing: they are too wide where a variable occurs twice, and may be too narrow for a remainder.
"""

from functools import reduce
from itertools import product

import numpy as np

from .._arrays import Floats
from ..integrals.rectangles import Rectangles
from .formula import Formula
from .formula_operations import Operation

Interval = tuple[Floats, Floats]

_PERIODIC = (np.sin, np.cos, np.tan)


def upper_bound(formula: Formula, boxes: Rectangles) -> Floats:
    """The greatest value that the formula may take on each rectangle, or NaN if it is undefined."""
    variables = (boxes.left, boxes.right), (boxes.bottom, boxes.top)
    stack: list[Interval] = []
    with np.errstate(all="ignore"):
        for step in formula.steps:
            if isinstance(step, int):
                stack.append(variables[step])
            elif isinstance(step, float):
                stack.append((np.array(step), np.array(step)))
            else:
                operation, count = step
                stack[-count:] = [_range(operation, stack[-count:])]
    return np.broadcast_to(stack[0][1], boxes.left.shape)


def _range(operation: Operation, arguments: list[Interval]) -> Interval:
    """The least and greatest result over the arguments' ends and the operation's turning points."""
    if len(arguments) > 3:  # min, max or a chain of comparisons, with too many ends to combine.
        trials = list(zip(*arguments, strict=True))
    else:
        trials = list(product(*(_trial_values(operation, one, arguments) for one in arguments)))
    results = [np.asarray(operation.function(*trial), dtype=float) for trial in trials]
    return reduce(np.fmin, results), reduce(np.fmax, results)


def _trial_values(
    operation: Operation, interval: Interval, arguments: list[Interval]
) -> list[Floats]:
    low, high = interval
    if not low.ndim:
        return [low]
    if operation.function in _PERIODIC:
        turns = [(np.ceil(low / (np.pi / 2)) + k) * (np.pi / 2) for k in range(4)]
    elif len(arguments) == 3:  # a < x < b holds midway between a and b, if anywhere.
        turns = [(arguments[0][0] + arguments[2][1]) / 2]
    else:  # abs, powers, quotients and hypot turn at 0.
        turns = [np.zeros(())]
    return [low, high, *(np.minimum(np.maximum(turn, low), high) for turn in turns)]
