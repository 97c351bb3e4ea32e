"""The formula language, against Python's own arithmetic on the same expression."""

import math
import pickle

import numpy as np
import pytest

import core
from core import CustomDistribution
from core.distributions.formula import MAX_LENGTH, Formula
from core.distributions.formula_operations import FUNCTIONS
from core.distributions.formula_parser import MAX_NESTING

A, B = 0.3, -0.7


def value(text):
    return Formula(text)(np.array([[A, B]]))[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-x1^2", -(A**2)),
        ("2^3**2", 512),
        ("2^-x1*3", 2**-A * 3),
        ("x1^2^2", A**4),
        ("1 - x1 - x2/2/4", 1 - A - B / 8),
        (".5e1 + 2. + 1E-1", 7.1),
        ("x2 % 0.5", B % 0.5),
        ("x2 < 0 < x1", 1),
        ("0 < x1 < 0.2", 0),
        ("(x1 > 0) + (x2 < 0) - (x1 == x1)", 1),
        ("-(x1 > 0)", -1),
        ("x1 > 0 or x2 > 0 and x1 > 1", 1),
        ("(x1 > 0) & (x2 > 0)", 0),
        ("not x1 > 1", 1),
        ("x1 + 1 >= 2*x1 != 0", 1),
        ("where(x2 > 0, sqrt(x2), e)", math.e),
        ("min(x1, 4, x2) + max(x1, x2) + clip(5, 0, 1)", A + B + 1),
        ("π × x₁ − x₂\n", math.pi * A - B),
        ("sigmoid(x1) + ln(2) + sign(x2)", 1 / (1 + math.exp(-A)) + math.log(2) - 1),
        ("atan2(x2, x1) * hypot(x1, x2)", math.atan2(B, A) * math.hypot(A, B)),
        ("9^9^9^9", math.inf),
        ("+".join(["1"] * 500), 500),
        ("(" * MAX_NESTING + "x1" + ")" * MAX_NESTING, A),
    ],
    ids=lambda one: str(one)[:30],
)
def test_values(text, expected):
    assert value(text) == pytest.approx(expected)


def test_each_function_that_math_has_agrees_with_it():
    names = [name for name, one in FUNCTIONS.items() if hasattr(math, name) and one.arity == 1]
    assert len(names) > 15
    assert [value(f"{name}(x1)") for name in names] == pytest.approx(
        [getattr(math, name)(A) for name in names]
    )


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("2x1", 1, "operator is missing"),
        ("x1 (x2)", 3, "operator is missing"),
        ("x1 + y", 5, "variables are x1 and x2"),
        ("x3", 0, "variables are x1 and x2"),
        ("1 + sqr(x1)", 4, "nearest is sqrt"),
        ("sin x1", 0, "brackets must follow"),
        ("1 + exp(-(x1)", 7, "never closed"),
        ("x1) + 1", 2, "never opened"),
        ("x1 * ", 4, "formula ends"),
        ("x1 * / 2", 5, "'/' stands"),
        ("0,5", 1, "decimals"),
        ("x1 = 2", 3, "compare with =="),
        ("1 if x1 else 0", 2, "where"),
        ("min(x1)", 0, "2 or more arguments"),
        ("sin(x1, x2)", 0, "1 argument, and is given 2"),
        ("x1.real", 2, "not known"),
        ("x1[0]", 2, "not known"),
        ("__import__('math')", 0, "not known"),
        ("x1 + " * 60 + "$" + " + x2" * 60, 300, "stands"),
        ("(" * 300 + "1" + ")" * 300, MAX_NESTING + 1, "nest at most 40"),
        ("-" * 900 + "1", MAX_NESTING + 1, "nest at most 40"),
        ("2^" * 400 + "1", 2 * MAX_NESTING + 2, "nest at most 40"),
    ],
    ids=lambda one: str(one)[:20],
)
def test_a_mistake_is_pointed_at(text, place, words):
    with pytest.raises(core.InputError, match=f"In density, at character {place + 1}: ") as refusal:
        CustomDistribution.from_formula("1", density=text)
    reason, quoted, caret = str(refusal.value).split("\n")
    assert words in reason
    assert quoted[caret.index("^")] == text[place]
    assert len(quoted) <= 38


@pytest.mark.parametrize("text", ["", "  ", None, 0.5, "1" + " " * MAX_LENGTH])
def test_what_is_no_formula_or_too_long_is_refused(text):
    with pytest.raises(core.InputError, match=r"eta (must be a formula|may have at most 1,000)"):
        CustomDistribution.from_formula(text)


def test_any_text_gives_numbers_or_a_clear_refusal():
    rng, parsed = np.random.default_rng(0), 0
    words = [
        *"()()+-*/^%<,.e1 \t\0'é",
        "x1",
        "x2",
        "x1",
        "2",
        "sin(",
        "max(",
        " not ",
        " or ",
        "==",
    ]
    for _ in range(3000):
        text = "1" + "".join(words[k] for k in rng.integers(len(words), size=rng.integers(1, 7)))
        try:
            formula, refusal = Formula(text), ""
        except ValueError as error:
            refusal = str(error)
        if refusal:
            assert refusal.endswith("^")
        else:
            assert pickle.loads(pickle.dumps(formula))(np.zeros((3, 2))).shape == (3,)
            parsed += 1
    assert parsed > 100


def test_a_costly_formula_gets_a_coarser_mesh_and_says_so():
    Q = CustomDistribution.from_formula("0.5 + (" + "+".join(["x1^3"] * 190) + ")/380")
    assert Q.resolution > CustomDistribution.from_formula("0.5 + x1^3/2").resolution == 1 / 256
    assert Q.bayes_risk() == pytest.approx(3 / 8, abs=1e-4)
