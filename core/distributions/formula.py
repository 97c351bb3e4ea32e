"""A function of x1 and x2, read from text that may come from anyone.

The text is never run as Python. `formula_parser` turns it into steps of a stack machine on float
arrays. So a formula can neither loop nor build a large integer: 9^9^9^9 is simply infinite.
"""

import reprlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .._arrays import Floats
from .._errors import InputError
from .formula_operations import Call, Step
from .formula_parser import parse

MAX_LENGTH = 1000
"""The most characters in a formula, which bounds the work for one point."""

_POINTS_PER_BATCH = 2**14
"""Points that are evaluated at a time, so that the stack stays in the processor's cache."""


@dataclass(frozen=True)
class Formula:
    """A parsed formula. Two are equal if their ``text`` is. ``name`` is what messages call it.

    >>> Formula("x1^2 + (x2 > 0)")(np.array([[0.5, 1.0]]))
    array([1.25])
    """

    text: str
    name: str = field(default="formula", compare=False)
    steps: tuple[Step, ...] = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.text, str) or not self.text.strip():
            raise InputError(
                f"{self.name} must be a formula in x1 and x2, such as (1 + x1*x2)/2; got "
                f"{reprlib.repr(self.text)}."
            )
        if len(self.text) > MAX_LENGTH:
            raise InputError(
                f"{self.name} may have at most {MAX_LENGTH:,} characters; got {len(self.text):,}."
            )
        object.__setattr__(self, "steps", parse(self.text, self.name))

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        """Pickle the text, since the steps hold local functions."""
        return Formula, (self.text, self.name)

    @property
    def cost(self) -> int:
        """The work for one point, counted roughly in additions."""
        calls = [step for step in self.steps if isinstance(step, Call)]
        return sum(call.operation.cost * max(1, call.argument_count - 1) for call in calls)

    def __call__(self, X: Floats) -> Floats:
        """Return the value at each row (x₁, x₂) of ``X``. It is NaN where it is undefined."""
        values = np.empty(len(X))
        with np.errstate(all="ignore"):
            for start in range(0, len(X), _POINTS_PER_BATCH):
                batch = slice(start, start + _POINTS_PER_BATCH)
                values[batch] = self._evaluate(X[batch].T)
        return values

    def _evaluate(self, coordinates: Floats) -> Floats:
        """Run the steps on the rows x₁ and x₂. A constant formula gives one number."""
        stack: list[Any] = []
        for step in self.steps:
            if isinstance(step, Call):
                result = step.operation.function(*stack[-step.argument_count :])
                stack[-step.argument_count :] = [np.asarray(result, dtype=float)]
            elif isinstance(step, int):
                stack.append(coordinates[step])
            else:
                stack.append(np.float64(step))
        return stack[0]
