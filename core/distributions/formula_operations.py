"""The operations of formulas. True is 1 and false is 0, and any number but 0 counts as true."""

import math
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from .._arrays import Floats


class Operation(NamedTuple):
    """A function of ``arity`` arrays, or of at least that many if it is ``variadic``.

    ``cost`` is a rough measure of its time, in additions. It only chooses the size of a mesh.
    """

    function: Callable[..., Any]
    arity: int = 1
    cost: int = 1
    variadic: bool = False


class Call(NamedTuple):
    """A step that replaces the top ``argument_count`` values of the stack by a result."""

    operation: Operation
    argument_count: int


Step = float | int | Call
"""A step of a stack machine. A float pushes itself, and an int pushes that coordinate."""


class Precedence(IntEnum):
    """How tightly operators bind, from the loosest to the tightest. The order is Python's."""

    NONE = 0
    OR = 1
    AND = 2
    NOT = 3
    COMPARISON = 4
    SUM = 5
    PRODUCT = 6
    SIGN = 7
    POWER = 8


def _remainder(a: Floats, b: Floats) -> Floats:
    """Return a modulo b. NumPy's own remainder takes a time that grows with a/b."""
    return a - b * np.floor(a / b)


def _variadic(binary: Callable[..., Any]) -> Operation:
    """Extend a function of two arrays to any greater number of them."""
    return Operation(lambda *values: reduce(binary, values), arity=2, variadic=True)


def chained_comparison(comparisons: Sequence[Callable[..., Any]]) -> Operation:
    """Return the operation for comparisons in a row: a < b < c means a < b and b < c."""

    def all_hold(*values: Floats) -> Any:
        results = (compare(values[k], values[k + 1]) for k, compare in enumerate(comparisons))
        return reduce(np.logical_and, results)

    return Operation(all_hold, arity=len(comparisons) + 1, cost=2)


SQUARE = Operation(np.square)
_POWER = Operation(np.power, arity=2, cost=60)
_REMAINDER = Operation(_remainder, arity=2, cost=5)

_EXPONENTIAL = ("exp", "log", "log2", "log10")
_TRIGONOMETRIC = "sin cos tan sinh cosh tanh asin acos atan arcsin arccos arctan"
_POLAR = ("atan2", "arctan2", "hypot")

CONSTANTS = {"pi": math.pi, "e": math.e}

FUNCTIONS = {
    "abs": Operation(np.abs),
    "sign": Operation(np.sign, cost=3),
    "floor": Operation(np.floor),
    "ceil": Operation(np.ceil),
    "round": Operation(np.rint),
    "sqrt": Operation(np.sqrt, cost=3),
    "ln": Operation(np.log, cost=20),
    **{name: Operation(getattr(np, name), cost=20) for name in _EXPONENTIAL},
    **{name: Operation(getattr(np, name), cost=40) for name in _TRIGONOMETRIC.split()},
    **{name: Operation(getattr(np, name), arity=2, cost=40) for name in _POLAR},
    "erf": Operation(special.erf, cost=40),
    "sigmoid": Operation(special.expit, cost=20),
    "pow": _POWER,
    "mod": _REMAINDER,
    "min": _variadic(np.minimum),
    "max": _variadic(np.maximum),
    "clip": Operation(np.clip, arity=3),
    "where": Operation(np.where, arity=3, cost=3),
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
    "or": (Precedence.OR, Operation(np.logical_or, arity=2, cost=2)),
    "and": (Precedence.AND, Operation(np.logical_and, arity=2, cost=2)),
    "+": (Precedence.SUM, Operation(np.add, arity=2)),
    "-": (Precedence.SUM, Operation(np.subtract, arity=2)),
    "*": (Precedence.PRODUCT, Operation(np.multiply, arity=2)),
    "/": (Precedence.PRODUCT, Operation(np.divide, arity=2, cost=2)),
    "%": (Precedence.PRODUCT, _REMAINDER),
    "^": (Precedence.POWER, _POWER),
}

PREFIX = {
    "not": (Precedence.NOT, Operation(np.logical_not, cost=2)),
    "-": (Precedence.SIGN, Operation(np.negative)),
    "+": (Precedence.SIGN, Operation(np.positive)),
}
