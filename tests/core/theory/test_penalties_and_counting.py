import math
from itertools import product

import numpy as np
import pytest

import core
from core.theory.counting import count_shapes, count_tree_classes, tree_shapes
from core.theory.penalties import LinearPenalty, MarginPenalty, MinimumPenalty, VapnikPenalty


def leaves_of(shape):
    return sum(map(leaves_of, shape)) if shape else 1


@pytest.mark.parametrize("k", range(1, 8))
def test_lemma_2_counts_what_can_be_listed(k):
    shapes = tree_shapes(k)
    assert {leaves_of(shape) for shape in shapes} == {k}
    assert len(set(shapes)) == len(shapes) == count_shapes(k)
    assert len(list(product(shapes, *["ab"] * (k - 1)))) == count_tree_classes(k, p=2)


def test_under_the_strong_margin_the_penalty_is_carts():
    per_leaf = (0.3 * math.log(200) + 0.7 * math.log(50)) / 100
    leaves = np.arange(1, 9)
    assert MarginPenalty(0.3, 0.7)(leaves, 100, 50) == pytest.approx(per_leaf * leaves)


@pytest.mark.parametrize("q", [0.5, 1, 4])
def test_the_penalty_grows_with_the_exponent_that_links_the_papers(q):
    one, two = MarginPenalty(kappa=1 + 1 / q)([1, 2], 100, 50)
    assert math.log2(two / one) == pytest.approx((q + 1) / (q + 2))


def test_the_minimum_turns_to_pen_v_for_large_trees():
    margin, vapnik = MarginPenalty(1, 1), VapnikPenalty(2, 3)
    small, large = MinimumPenalty(margin, vapnik)([1, 900], 1000, 30)
    assert small == pytest.approx(math.log(2000 * 30) / 1000)
    assert large == pytest.approx(2 * math.sqrt(0.9 * math.log(1000)) + 2.7)


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: LinearPenalty(-1), "per_leaf"),
        (lambda: MarginPenalty(kappa=0.5), "kappa"),
        (lambda: VapnikPenalty(c_root=math.nan), "c_root"),
        (lambda: MinimumPenalty(VapnikPenalty()), "margin"),
        (lambda: MarginPenalty()([1, 0], 10, 2), "leaves"),
        (lambda: tree_shapes(40), "leaves"),
        (lambda: count_tree_classes(3, 0), "p"),
    ],
)
def test_bad_values_are_named(call, name):
    with pytest.raises(core.InputError, match=f"^{name} must be .*; got"):
        call()
