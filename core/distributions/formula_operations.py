"""All that a formula can do. True is 1 and false is 0; any number but 0 counts as true."""

import math
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from .._arrays import Floats


class Operation(NamedTuple):
    """A function of arrays, its number of arguments, and roughly how many additions it is worth."""

    function: Callable[..., Any]
    takes: int = 1
    cost: int = 1
    or_more: bool = False


def _remainder(a: Floats, b: Floats) -> Floats:
    """NumPy's own takes a time that grows with a/b."""
    return a - b * np.floor(a / b)


def _folded(function: Callable[..., Any]) -> Operation:
    return Operation(lambda *values: reduce(function, values), 2, or_more=True)


def chain(tests: Sequence[Callable[..., Any]]) -> Operation:
    """Comparisons in a row: a < b < c means a < b and b < c."""

    def holds(*values: Floats) -> Any:
        return reduce(np.logical_and, (test(*values[k : k + 2]) for k, test in enumerate(tests)))

    return Operation(holds, len(tests) + 1, 2)


SQUARE = Operation(np.square)
_POWER, _REMAINDER = Operation(np.power, 2, 60), Operation(_remainder, 2, 5)

_TRIGONOMETRIC = "sin cos tan sinh cosh tanh asin acos atan arcsin arccos arctan"

CONSTANTS = {"pi": math.pi, "e": math.e}

FUNCTIONS = {
    "abs": Operation(np.abs),
    "sign": Operation(np.sign, cost=3),
    "floor": Operation(np.floor),
    "ceil": Operation(np.ceil),
    "round": Operation(np.rint),
    "sqrt": Operation(np.sqrt, cost=3),
    "ln": Operation(np.log, cost=20),
    **{name: Operation(getattr(np, name), cost=20) for name in ("exp", "log", "log2", "log10")},
    **{name: Operation(getattr(np, name), cost=40) for name in _TRIGONOMETRIC.split()},
    **{name: Operation(getattr(np, name), 2, 40) for name in ("atan2", "arctan2", "hypot")},
    "erf": Operation(special.erf, cost=40),
    "sigmoid": Operation(special.expit, cost=20),
    "pow": _POWER,
    "mod": _REMAINDER,
    "min": _folded(np.minimum),
    "max": _folded(np.maximum),
    "clip": Operation(np.clip, 3),
    "where": Operation(np.where, 3, 3),
}

COMPARISONS = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}

INFIX = {
    "or": (1, Operation(np.logical_or, 2, 2)),
    "and": (2, Operation(np.logical_and, 2, 2)),
    "+": (5, Operation(np.add, 2)),
    "-": (5, Operation(np.subtract, 2)),
    "*": (6, Operation(np.multiply, 2)),
    "/": (6, Operation(np.divide, 2, 2)),
    "%": (6, _REMAINDER),
    "^": (8, _POWER),
}
"""Each operator with how tightly it binds, in Python's order. Comparisons bind at 4."""

PREFIX = {
    "not": (3, Operation(np.logical_not, cost=2)),
    "-": (7, Operation(np.negative)),
    "+": (7, Operation(np.positive)),
}
