"""A user's density is integrated and drawn within the tolerance, or it is refused by name."""

import re

import numpy as np
import pytest
from scipy import stats

import core
from core.distributions.formula import Formula
from core.distributions.formula_range import upper_bound

CENTRE = np.array([0.313, 0.117])
POINT = "hypot(x1 - 0.313, x2 - 0.117)"
LINE = "abs(x2 - 0.3713*x1 - 0.1107)"
CIRCLE = "abs(hypot(x1, x2) - 0.617)"


def with_density(density):
    return core.CustomDistribution.from_formula("where(x2 > 0.11, 0.9, 0.1)", density)


@pytest.mark.parametrize(
    "density",
    [
        "abs(x2 - 0.11)^(-0.8)",
        "1/(x2 - 0.1)^2",
        f"{LINE}^-0.5",
        f"{CIRCLE}^-0.02",
        f"1/{POINT}",
        f"3 - log({POINT})",
        f"2 - log({LINE})",
        f"1 + 1e-15/{LINE}^2",
        f"where(x2 > 0.3713*x1 + 0.1107, {LINE}^-0.5, 1)",
        f"1 + 5*(x1 > 0.3) + 0.01/{POINT}^1.5",
        "abs(tan(3*x1 + x2))",
    ],
)
def test_an_unbounded_density_is_refused(density):
    with pytest.raises(core.InputError, match=r"density must be bounded.*margin family"):
        with_density(density)


@pytest.mark.parametrize(
    "density",
    [
        f"1 + 1e6*exp(-1e7*{POINT}^2)",
        f"1 + 1e9*({POINT} < 1e-5)",
        f"exp(-1e6*{POINT}^2)",
        f"min({LINE}^-0.8, 1e4)",
        f"{CIRCLE} < 0.0005",
        "1 + 1000*(0.3001 < x1 < 0.3003)",
        "1/(1.0000001 - x1)",
    ],
)
def test_a_peak_too_narrow_for_the_mesh_is_refused(density):
    with pytest.raises(core.InputError, match=r"density has a peak near .* narrower"):
        with_density(density)


@pytest.mark.parametrize("power", [0.5, 2])
def test_a_function_is_refused_with_the_place_of_its_pole(power):
    with pytest.raises(core.InputError, match="without bound") as refusal:
        core.CustomDistribution(lambda X: 1, lambda X: np.hypot(*(X - CENTRE).T) ** -power)
    assert re.findall(r"x[12] = (\S+\d)", str(refusal.value)) == ["0.313", "0.117"]


def test_a_function_with_a_peak_on_the_edge_is_refused():
    with pytest.raises(core.InputError, match="narrower"):
        core.CustomDistribution(lambda X: 1, lambda X: 1 / (1.0000001 - X[:, 0]))


@pytest.mark.parametrize(
    "density",
    [
        f"2 - {LINE}^0.1",
        f"exp(-50*{LINE})",
        "min(abs(x2)^-0.5, 10)",
        f"{CIRCLE} < 0.01",
        "(0 < x2 < 0.2*x1)*(2 - x1)",
        "0 < x2 < x1^2",
        "hypot(x1, x2) < 0.6 and hypot(x1 - 0.2, x2) > 0.6",
        "mod(7*x1 + 3*x2, 1)",
        "exp(50*(x1 + x2))",
        "1 + sin(1e9*x1*x2)",
        "1 + sin(9*(x1 - 0.1))/(9*(x1 - 0.1))",
        "1.01 + sin(40*atan2(x2 - 0.1, x1 - 0.1))",
    ],
)
def test_cusps_jumps_wedges_and_steep_slopes_are_accepted(density):
    assert with_density(density).bayes_risk() == pytest.approx(0.1)


@pytest.mark.parametrize("width", [0.001, 0.002, 0.003, 0.005, 0.01])
def test_a_gaussian_peak_is_refused_or_right(width):
    """Half of the mass is uniform, and half is normal."""
    try:
        Q = with_density(f"1 + {2 / (np.pi * width**2)}*exp(-({POINT}/{width})^2/2)")
    except core.InputError:
        assert width < 0.005
        return
    rng = np.random.default_rng(0)
    low, high = (CENTRE + side * rng.uniform(0, 3 * width, (40, 2)) for side in (-1, 1))
    normal = stats.norm(CENTRE, width)
    exact = (normal.cdf(high) - normal.cdf(low)).prod(axis=1) / 2 + (high - low).prod(axis=1) / 8
    assert Q.integrals(core.Rectangles.under(low, high)[0])[0] == pytest.approx(exact, rel=0.005)

    radii = np.hypot(*(Q.sample(40_000)[0] - CENTRE).T) / width
    near = radii[radii < 5]
    assert len(near) / len(radii) == pytest.approx(0.5 + np.pi * (5 * width) ** 2 / 8, abs=0.008)
    assert stats.kstest(near, stats.rayleigh.cdf).pvalue > 1e-3


def test_a_small_disc_between_the_nodes_of_the_sampler_gets_its_points():
    centre, radius = np.array([0.25, 0.125]) + 1 / 256, 0.0054
    Q = with_density(f"1 + 1e4*(hypot(x1 - {centre[0]}, x2 - {centre[1]}) < {radius})")
    inside = np.hypot(*(Q.sample(20_000)[0] - centre).T) < radius
    mass = 1e4 * np.pi * radius**2
    assert inside.mean() == pytest.approx(mass / (4 + mass), abs=0.01)


@pytest.mark.parametrize(
    "text",
    ["sin(9*x1)*cos(7*x2)", "exp(-9*hypot(x1, x2)^2)", "max(x1, -x2, 0.2, x2)", "0.1 < x1 < 0.15"],
)
def test_upper_bounds_against_a_dense_grid(text):
    formula, edges = Formula(text), np.linspace(-1, 1, 8)
    x = (np.arange(700) + 0.5) / 350 - 1
    values = formula(np.stack(np.meshgrid(x, x, indexing="ij"), -1).reshape(-1, 2))
    greatest = values.reshape(7, 100, 7, 100).max(axis=(1, 3)).ravel()
    bounds = upper_bound(formula, core.Rectangles.grid(edges, edges))
    assert bounds == pytest.approx(greatest, abs=0.03)
