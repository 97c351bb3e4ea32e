"""Arithmetic on x1 and x2, read from text that may come from anyone.

The text is never run as Python. It is parsed into a list of steps on a stack of float arrays, so
a formula can neither loop nor build a large number: 9^9^9^9 is simply infinite.
"""

import difflib
import re
import reprlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

import numpy as np

from .._arrays import Floats
from .._errors import InputError
from .formula_operations import (
    COMPARISONS,
    CONSTANTS,
    FUNCTIONS,
    INFIX,
    PREFIX,
    SQUARE,
    Operation,
    chain,
)

MAX_LENGTH = 1000
MAX_NESTING = 40

_VARIABLES = {"x1": 0, "x2": 1}
_TOKEN = re.compile(
    r"(?P<number>([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?)"
    r"|(?P<name>[A-Za-z_π][A-Za-z_0-9₁₂]*)|(?P<sign>\*\*|[<>=!]=|\S)"
)
_SPELLINGS = {
    "**": "^", "−": "-", "×": "*", "·": "*", "≤": "<=", "≥": ">=", "≠": "!=", "&": "and", "|": "or",
    "x₁": "x1", "x₂": "x2", "π": "pi",
}  # fmt: skip
_COMPARING = 4
"""How tightly a comparison binds, on the scale of `INFIX`."""

_SHOWN = 36
"""Characters that a message quotes about a mistake. More would wrap on a phone."""

_CHUNK = 2**14
"""Points at a time, so that the stack stays small and in the processor's cache."""


class _Token(NamedTuple):
    kind: str
    text: str
    place: int


class _Call(NamedTuple):
    operation: Operation
    arguments: int


Step = float | int | _Call
"""Push a number (a float) or a coordinate (an int), or replace the top values by a result."""


@dataclass(frozen=True)
class Formula:
    """A function of the rows (x₁, x₂) of an array. ``name`` is what messages call it."""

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
        object.__setattr__(self, "steps", _Parser(self.text, self.name).parse())

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return Formula, (self.text, self.name)

    @property
    def cost(self) -> int:
        """The work for one point, counted in additions."""
        calls = (step for step in self.steps if isinstance(step, _Call))
        return sum(operation.cost * max(1, arguments - 1) for operation, arguments in calls)

    def __call__(self, X: Floats) -> Floats:
        values = np.empty(len(X))
        with np.errstate(all="ignore"):
            for start in range(0, len(X), _CHUNK):
                values[start : start + _CHUNK] = self._run(X[start : start + _CHUNK].T)
        return values

    def _run(self, coordinates: Floats) -> Floats:
        stack: list[Any] = []
        for step in self.steps:
            if isinstance(step, _Call):
                result = step.operation.function(*stack[-step.arguments :])
                stack[-step.arguments :] = [np.asarray(result, dtype=float)]
            else:
                stack.append(coordinates[step] if isinstance(step, int) else np.float64(step))
        return stack[0]


class _Parser:
    """Precedence climbing. Each method reads some tokens, and appends their steps."""

    def __init__(self, text: str, name: str) -> None:
        self.text, self.name = text, name
        self.steps: list[Step] = []
        self.depth = -1
        tokens = [
            _Token(str(found.lastgroup), _SPELLINGS.get(found[0], found[0]), found.start())
            for found in _TOKEN.finditer(text)
        ]
        self.tokens = [_Token("end", "", len(text.rstrip())), *reversed(tokens)]

    @property
    def next(self) -> _Token:
        return self.tokens[-1]

    def parse(self) -> tuple[Step, ...]:
        self.nested(0)
        if self.next.kind != "end":
            self.refuse_leftover()
        return tuple(self.steps)

    def nested(self, binding: int) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            self.fail(self.next, f"brackets, signs and powers may nest at most {MAX_NESTING} deep")
        self.expression(binding)
        self.depth -= 1

    def expression(self, binding: int) -> None:
        """An operand, and every operator after it that binds more tightly than ``binding``."""
        self.operand()
        while True:
            sign = self.next.text
            if sign in COMPARISONS and binding < _COMPARING:
                self.comparisons()
            elif sign in INFIX and binding < INFIX[sign][0]:
                self.tokens.pop()
                self.infix(sign)
            else:
                return

    def infix(self, sign: str) -> None:
        binding, operation = INFIX[sign]
        if sign == "^":
            self.nested(binding - 1)  # a^b^c is a^(b^c).
        else:
            self.expression(binding)
        if sign == "^" and self.steps[-1] == 2.0:
            self.steps[-1] = _Call(SQUARE, 1)
        else:
            self.steps.append(_Call(operation, 2))

    def comparisons(self) -> None:
        tests: list[Callable[..., Any]] = []
        while self.next.text in COMPARISONS:
            tests.append(COMPARISONS[self.tokens.pop().text])
            self.expression(_COMPARING)
        self.steps.append(_Call(chain(tests), len(tests) + 1))

    def operand(self) -> None:
        token = self.tokens.pop()
        if token.kind == "number":
            self.steps.append(float(token.text))
        elif token.text in _VARIABLES:
            self.steps.append(_VARIABLES[token.text])
        elif token.text in CONSTANTS:
            self.steps.append(CONSTANTS[token.text])
        elif token.text in FUNCTIONS:
            self.call(token)
        elif token.text in PREFIX:
            binding, operation = PREFIX[token.text]
            self.nested(binding)
            self.steps.append(_Call(operation, 1))
        elif token.text == "(":
            self.nested(0)
            self.close(token)
        elif token.kind == "name" and token.text not in INFIX:
            self.fail(token, f"the name {token.text[:20]!r} is not known. {_advice(token.text)}")
        else:
            found = "the formula ends" if token.kind == "end" else f"{token.text!r} stands"
            self.fail(token, f"{found} where a number, x1, x2, a function or ( must come")

    def call(self, name: _Token) -> None:
        if self.next.text != "(":
            self.fail(name, f"{name.text} is a function, so brackets must follow: {name.text}(…)")
        opening, count = self.next, 0
        while not count or self.next.text == ",":
            self.tokens.pop()
            self.nested(0)
            count += 1
        self.close(opening)
        operation = FUNCTIONS[name.text]
        if count < operation.takes or (count > operation.takes and not operation.or_more):
            wanted = f"{operation.takes}{' or more' * operation.or_more}"
            plural = "s" * (operation.takes > 1)
            self.fail(name, f"{name.text} takes {wanted} argument{plural}, and is given {count}")
        self.steps.append(_Call(operation, count))

    def close(self, opening: _Token) -> None:
        if self.next.kind == "end":
            self.fail(opening, "this bracket is never closed")
        if self.next.text != ")":
            self.refuse_leftover()
        self.tokens.pop()

    def refuse_leftover(self) -> NoReturn:
        token = self.next
        if token.text == ")":
            self.fail(token, "this bracket was never opened")
        if token.text == ",":
            self.fail(token, "a comma only parts a function's arguments. Write decimals as 0.5")
        if token.text == "=":
            self.fail(token, "a formula has no =. Give its right side alone, or compare with ==")
        if token.text == "if":
            self.fail(token, "write a choice as where(condition, value, otherwise)")
        if token.kind != "sign" or token.text == "(":
            self.fail(token, "an operator is missing before this. Write a product as 2*x1")
        self.fail(token, f"{token.text!r} is not known. The operators are + - * / % ^ < <= > >= ==")

    def fail(self, token: _Token, reason: str) -> NoReturn:
        start = max(0, min(token.place - _SHOWN // 2, len(self.text) - _SHOWN))
        part = "".join(c if c.isprintable() else " " for c in self.text[start : start + _SHOWN])
        before, after = "…" * (start > 0), "…" * (start + _SHOWN < len(self.text))
        caret = " " * (len(before) + token.place - start) + "^"
        raise InputError(
            f"In {self.name}, at character {token.place + 1}: {reason}.\n"
            f"{before}{part}{after}\n{caret}"
        )


def _advice(name: str) -> str:
    if re.fullmatch(r"[xyzXYZ]_?[0-9]*", name):
        return "The variables are x1 and x2"
    if like := difflib.get_close_matches(name.lower(), [*FUNCTIONS, *CONSTANTS], 1):
        return f"The nearest is {like[0]}"
    return f"Use x1, x2, {', '.join(CONSTANTS)} and the functions {', '.join(FUNCTIONS)}"
