"""Upper bounds of a formula on rectangles, by an approximate interval arithmetic.

They can reveal a peak that lies between the points of any grid. They only guide a search, and prove
nothing: they are too high where a variable occurs twice, and may be too low for a remainder.
"""

from functools import reduce
from itertools import product

import numpy as np

from .._arrays import Floats
from ..integrals.rectangles import Rectangles
from .formula import Formula
from .formula_operations import Call, Operation

Interval = tuple[Floats, Floats]
"""The lower and the upper end, for each rectangle. A constant has ends of no dimension."""

_PERIODIC = (np.sin, np.cos, np.tan)

_MAX_COMBINED_ARGUMENTS = 3
"""With more arguments, the combinations of their ends would be too many to try."""


def upper_bound(formula: Formula, boxes: Rectangles) -> Floats:
    """Return the greatest value that ``formula`` may take on each rectangle, or else NaN."""
    coordinates = [(boxes.left, boxes.right), (boxes.bottom, boxes.top)]
    stack: list[Interval] = []
    with np.errstate(all="ignore"):
        for step in formula.steps:
            if isinstance(step, Call):
                arguments = stack[-step.argument_count :]
                stack[-step.argument_count :] = [_image(step.operation, arguments)]
            elif isinstance(step, int):
                stack.append(coordinates[step])
            else:
                stack.append((np.array(step), np.array(step)))
    _, upper = stack[0]
    return np.broadcast_to(upper, boxes.left.shape)


def _image(operation: Operation, arguments: list[Interval]) -> Interval:
    """Return the range of ``operation`` over the ends and turning points of its ``arguments``."""
    if len(arguments) > _MAX_COMBINED_ARGUMENTS:
        # This is min, max or a chain of comparisons. Try all lower ends, and all upper ends.
        trials = list(zip(*arguments, strict=True))
    else:
        candidates = [_candidates(operation, interval, arguments) for interval in arguments]
        trials = list(product(*candidates))
    results = [np.asarray(operation.function(*trial), dtype=float) for trial in trials]
    return reduce(np.fmin, results), reduce(np.fmax, results)


def _candidates(
    operation: Operation, interval: Interval, arguments: list[Interval]
) -> list[Floats]:
    """Return the values in ``interval``, one of the ``arguments``, where an extreme may lie."""
    low, high = interval
    if not low.ndim:
        return [low]
    if operation.function in _PERIODIC:  # The next four multiples of π/2.
        turning_points = [(np.ceil(low / (np.pi / 2)) + k) * (np.pi / 2) for k in range(4)]
    elif len(arguments) == 3:
        # This is for a < x < b, which holds midway between a and b if it holds anywhere. The other
        # operations with three arguments, such as clip and where, only get one more trial value.
        turning_points = [(arguments[0][0] + arguments[2][1]) / 2]
    else:  # abs, powers, quotients and hypot turn at 0.
        turning_points = [np.zeros(())]
    return [low, high, *(np.minimum(np.maximum(point, low), high) for point in turning_points)]
