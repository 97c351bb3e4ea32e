"""The parser of formulas. It uses precedence climbing, and emits the steps in postfix order.

A mistake raises an InputError that quotes the text, with a caret under the offending token.
"""

import difflib
import re
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

from .._errors import InputError
from .formula_operations import (
    COMPARISONS,
    CONSTANTS,
    FUNCTIONS,
    INFIX,
    PREFIX,
    SQUARE,
    Call,
    Precedence,
    Step,
    chained_comparison,
)

MAX_NESTING = 40
"""How deep brackets, signs and powers may nest. It keeps the parser within Python's stack."""

_VARIABLES = {"x1": 0, "x2": 1}
_TOKEN = re.compile(
    r"(?P<number>([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?)"
    r"|(?P<name>[A-Za-z_π][A-Za-z_0-9₁₂]*)|(?P<symbol>\*\*|[<>=!]=|\S)"
)
_SYNONYMS = {
    "**": "^", "−": "-", "×": "*", "·": "*", "≤": "<=", "≥": ">=", "≠": "!=", "&": "and", "|": "or",
    "x₁": "x1", "x₂": "x2", "π": "pi",
}  # fmt: skip

_QUOTED_CHARACTERS = 36
"""How much of the text a message quotes. More would wrap on a phone."""


class _Token(NamedTuple):
    """``kind`` is "number", "name", "symbol" or "end". ``position`` is an index into the text."""

    kind: str
    text: str
    position: int


def parse(text: str, name: str) -> tuple[Step, ...]:
    """Return the steps that evaluate ``text``. ``name`` is what an error message calls it."""
    return _Parser(text, name).read_formula()


class _Parser:
    """Each ``read_`` method consumes some tokens, and appends their steps."""

    def __init__(self, text: str, name: str) -> None:
        self.text = text
        self.name = name
        self.steps: list[Step] = []
        self.depth = -1  # The whole formula is then at depth 0.
        tokens = [
            _Token(
                kind=str(match.lastgroup),
                text=_SYNONYMS.get(match[0], match[0]),
                position=match.start(),
            )
            for match in _TOKEN.finditer(text)
        ]
        end = _Token(kind="end", text="", position=len(text.rstrip()))
        self.tokens = [end, *reversed(tokens)]  # A stack, with the next token on top.

    @property
    def next(self) -> _Token:
        return self.tokens[-1]

    def read_formula(self) -> tuple[Step, ...]:
        self.read_nested(Precedence.NONE)
        if self.next.kind != "end":
            self.refuse_next_token()
        return tuple(self.steps)

    def read_nested(self, above: Precedence) -> None:
        """As `read_expression`, one level deeper."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            self.fail(self.next, f"brackets, signs and powers may nest at most {MAX_NESTING} deep")
        self.read_expression(above)
        self.depth -= 1

    def read_expression(self, above: Precedence) -> None:
        """Read an operand, and the operators after it whose precedence exceeds ``above``."""
        self.read_operand()
        while True:
            operator = self.next.text
            if operator in COMPARISONS and above < Precedence.COMPARISON:
                self.read_comparisons()
            elif operator in INFIX and above < INFIX[operator][0]:
                self.read_infix()
            else:
                return

    def read_infix(self) -> None:
        """Read a binary operator and its right operand."""
        operator = self.tokens.pop().text
        precedence, operation = INFIX[operator]
        if operator == "^":
            self.read_nested(Precedence.SIGN)  # One level lower, so that a^b^c is a^(b^c).
        else:
            self.read_expression(precedence)
        if operator == "^" and self.steps[-1] == 2.0:  # Squaring is far quicker than a power.
            self.steps[-1] = Call(SQUARE, argument_count=1)
        else:
            self.steps.append(Call(operation, argument_count=2))

    def read_comparisons(self) -> None:
        """Read the rest of a chain such as a < b <= c."""
        comparisons: list[Callable[..., Any]] = []
        while self.next.text in COMPARISONS:
            comparisons.append(COMPARISONS[self.tokens.pop().text])
            self.read_expression(Precedence.COMPARISON)
        operation = chained_comparison(comparisons)
        self.steps.append(Call(operation, argument_count=operation.arity))

    def read_operand(self) -> None:
        """Read a value, a function call, a prefix operator with its operand, or a bracket."""
        token = self.tokens.pop()
        if token.kind == "number":
            self.steps.append(float(token.text))
        elif token.text in _VARIABLES:
            self.steps.append(_VARIABLES[token.text])
        elif token.text in CONSTANTS:
            self.steps.append(CONSTANTS[token.text])
        elif token.text in FUNCTIONS:
            self.read_arguments(function=token)
        elif token.text in PREFIX:
            precedence, operation = PREFIX[token.text]
            self.read_nested(precedence)
            self.steps.append(Call(operation, argument_count=1))
        elif token.text == "(":
            self.read_nested(Precedence.NONE)
            self.read_closing_bracket(opening=token)
        elif token.kind == "name" and token.text not in INFIX:
            self.fail(token, f"the name {token.text[:20]!r} is not known. {_advice(token.text)}")
        else:
            found = "the formula ends" if token.kind == "end" else f"{token.text!r} stands"
            self.fail(token, f"{found} where a number, x1, x2, a function or ( must come")

    def read_arguments(self, function: _Token) -> None:
        """Read the bracketed arguments of a function, and check their number."""
        name, opening = function.text, self.next
        if opening.text != "(":
            self.fail(function, f"{name} is a function, so brackets must follow: {name}(…)")
        count = 0
        while count == 0 or self.next.text == ",":
            self.tokens.pop()  # The opening bracket, or a comma.
            self.read_nested(Precedence.NONE)
            count += 1
        self.read_closing_bracket(opening)

        operation = FUNCTIONS[name]
        if count < operation.arity or (count > operation.arity and not operation.variadic):
            wanted = f"{operation.arity} or more" if operation.variadic else operation.arity
            noun = "arguments" if operation.arity > 1 else "argument"
            self.fail(function, f"{name} takes {wanted} {noun}, and is given {count}")
        self.steps.append(Call(operation, argument_count=count))

    def read_closing_bracket(self, opening: _Token) -> None:
        if self.next.kind == "end":
            self.fail(opening, "this bracket is never closed")
        if self.next.text != ")":
            self.refuse_next_token()
        self.tokens.pop()

    def refuse_next_token(self) -> NoReturn:
        """Explain why the next token cannot follow a complete expression."""
        token = self.next
        if token.text == ")":
            self.fail(token, "this bracket was never opened")
        if token.text == ",":
            self.fail(token, "a comma only parts a function's arguments. Write decimals as 0.5")
        if token.text == "=":
            self.fail(token, "a formula has no =. Give its right side alone, or compare with ==")
        if token.text == "if":
            self.fail(token, "write a choice as where(condition, value, otherwise)")
        if token.kind != "symbol" or token.text == "(":
            self.fail(token, "an operator is missing before this. Write a product as 2*x1")
        self.fail(token, f"{token.text!r} is not known. The operators are + - * / % ^ < <= > >= ==")

    def fail(self, token: _Token, reason: str) -> NoReturn:
        """Raise an InputError that gives the ``reason``, and quotes the text around ``token``."""
        centred = token.position - _QUOTED_CHARACTERS // 2
        start = max(0, min(centred, len(self.text) - _QUOTED_CHARACTERS))
        stop = start + _QUOTED_CHARACTERS
        excerpt = "".join(c if c.isprintable() else " " for c in self.text[start:stop])
        before = "…" if start > 0 else ""
        after = "…" if stop < len(self.text) else ""
        caret = " " * (len(before) + token.position - start) + "^"
        raise InputError(
            f"In {self.name}, at character {token.position + 1}: {reason}.\n"
            f"{before}{excerpt}{after}\n{caret}"
        )


def _advice(name: str) -> str:
    """Suggest what the user may have meant by an unknown name."""
    if re.fullmatch(r"[xyzXYZ]_?[0-9]*", name):
        return "The variables are x1 and x2"
    if similar := difflib.get_close_matches(name.lower(), [*FUNCTIONS, *CONSTANTS], n=1):
        return f"The nearest is {similar[0]}"
    return f"Use x1, x2, {', '.join(CONSTANTS)} and the functions {', '.join(FUNCTIONS)}"
