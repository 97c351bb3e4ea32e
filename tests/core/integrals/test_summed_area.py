"""The summed-area table against polynomials, and the count of points against a direct count."""

import numpy as np
import pytest

from core import Rectangles
from core.integrals.range_counting import PointCounter
from core.integrals.summed_area import SummedAreaTable


def random_rectangles(count, reach=1.0):
    x1, x2 = np.sort(np.random.default_rng(0).uniform(-reach, reach, (2, 2, count)), axis=1)
    return Rectangles(*x1, *x2)


def affine_integral(boxes):
    """The integral of 1 + 0.5·x₁ − 0.25·x₂."""
    x1, x2 = boxes.centre
    return (1 + 0.5 * x1 - 0.25 * x2) * boxes.width * boxes.height


def test_with_slopes_an_affine_integrand_is_exact_on_an_uneven_grid():
    edges = np.array([-1, -0.3, 0.1, 1]), np.array([-1, 0.6, 1])
    cells = Rectangles.grid(*edges)
    slopes = np.array([0.5 * cells.width, -0.25 * cells.height]) * cells.width * cells.height
    table = SummedAreaTable.from_cells(
        edges, affine_integral(cells).reshape(1, 3, 2), slopes.reshape(2, 1, 3, 2)
    )
    boxes = random_rectangles(10_000)
    np.testing.assert_allclose(table.over(boxes)[0], affine_integral(boxes), atol=1e-13)


@pytest.mark.parametrize("coarsen", [False, True])
def test_the_corrected_table_has_no_bias_between_its_nodes(coarsen):
    lines = np.linspace(-1, 1, 17)
    cells = affine_integral(Rectangles.grid(lines, lines)).reshape(16, 16) / 4
    padded = np.zeros((17, 17, 2))
    padded[1:, 1:] = cells[..., None]
    corrected = SummedAreaTable.bias_corrected(padded)
    plain = SummedAreaTable.from_cells((lines, lines), cells[None])
    if coarsen:
        corrected = corrected.coarsened()
        plain = SummedAreaTable(corrected.edges, plain.sums[::2, ::2].copy())

    inner = random_rectangles(20_000, reach=0.5)
    start = np.full(20_000, -1.0)
    boxes = Rectangles(left=start, right=inner.right, bottom=start, top=inner.top)
    exact = affine_integral(boxes) / 4
    bias, plain_bias = (np.mean(table.over(boxes)[0] - exact) for table in (corrected, plain))
    assert abs(bias) < abs(plain_bias) / 20


def test_points_are_counted_exactly_also_on_the_sides():
    rng = np.random.default_rng(1)
    x1, x2 = np.sort(rng.uniform(-1, 1, 256)).round(1), rng.uniform(-1, 1, 256).round(1)
    boxes = Rectangles(*np.round(random_rectangles(300), 1))
    left, right, bottom, top = np.array(boxes)[..., None]
    inside = (left <= x1) & (x1 <= right) & (bottom <= x2) & (x2 <= top)
    assert np.array_equal(PointCounter(x1, x2).count(boxes), inside.sum(axis=1))
