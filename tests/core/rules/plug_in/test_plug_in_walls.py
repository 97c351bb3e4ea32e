"""A horizontal boundary, where only a wall biases a ball, against quadrature with no table."""

import math
from functools import partial

import numpy as np
import pytest

import core
from core import Line, MarginDistribution
from core.rules.plug_in.local_search import SearchGrid, local_minimum
from core.theory.majority import chance_of_negative


def gauss(edges, count):
    points, weights = np.polynomial.legendre.leggauss(count)
    low, half = edges[..., :-1, None], np.diff(edges)[..., None] / 2
    shape = (*edges.shape[:-1], -1)
    return (low + half * (points + 1)).reshape(shape), (half * weights).reshape(shape)


def quarter_disc(radius, wide, tall):
    """The area that a rectangle shares with a disc about its corner."""

    def strip(x):
        return (x * np.sqrt(radius**2 - x**2) + radius**2 * np.arcsin(x / radius)) / 2

    right = np.minimum(wide, radius)
    cut = np.minimum(np.sqrt(np.maximum(radius**2 - tall**2, 0)), right)
    return tall * cut + strip(right) - strip(cut)


def slice_share(radius, centre):
    """The share of the coordinates other than x₂ that lies within the radius of this centre."""
    if len(centre) == 1:
        return sum(np.minimum(radius, 1 + side * centre[0]) for side in (-1, 1)) / 2
    walls = [(1 + a * centre[0], 1 + b * centre[1]) for a in (-1, 1) for b in (-1, 1)]
    return sum(quarter_disc(radius, *wall) for wall in walls) / 4


def horizontal_window_risk(P, n, h):
    """η and the density depend on x₂ alone, so a ball is a stack of slices."""
    level, width = P.boundary.offset, P.width
    total = ((1 + level) ** P.alpha + (1 - level) ** P.alpha) / P.alpha

    def density_and_signal(x2):
        g = x2 - level
        signal = P.contrast * np.sign(g) * np.minimum(np.abs(g) / width, 1) ** P.gamma
        return np.abs(g) ** (P.alpha - 1) / total, signal

    depths = np.append(0, np.geomspace(1e-5, 2, 36))
    x2, dx2 = gauss(np.unique(np.clip(level + np.append(-depths, depths), -1, 1)), 3)
    kinks = np.clip([-1, level - width, level, level + width, 1], -1, 1)
    angle, step = gauss(np.arcsin(np.clip((kinks - x2[:, None]) / h, -1, 1)), 24)
    radius = np.maximum(h * np.cos(angle), 1e-12)
    density, signal = density_and_signal(x2[:, None] + h * np.sin(angle))
    own_density, own_signal = density_and_signal(x2)
    places, shares = gauss(np.unique(np.clip([0, abs(1 - h), 1], 0, 1)), 16 if P.d == 2 else 6)
    risk = 0
    for at in np.ndindex(*[len(places)] * (P.d - 1)):
        slices = slice_share(radius, places[list(at)]) * density * radius * step
        mass = slices.sum(axis=1)
        negative = chance_of_negative(n, mass, (slices * signal).sum(axis=1) / mass)
        costs = np.abs(own_signal * (negative - (own_signal < 0))) * own_density
        risk += shares[list(at)].prod() * (costs @ dx2)
    return risk


@pytest.mark.parametrize(
    ("P", "n"),
    [
        (MarginDistribution(Line(0, 0.11)), 10**7),
        (MarginDistribution(Line(0, 0.5), 1, 3), 10**6),
        (MarginDistribution(Line(0, -0.3), 2, 2, width=1.5), 10**5),
        (MarginDistribution(Line(0, 0.11), 1, 2, d=3), 10**6),
    ],
)
def test_a_row_has_the_risk_of_its_window_and_no_window_nearby_is_better(P, n):
    row = core.exact_learning_curve(P, [n], rule="window").iloc[0]
    right = horizontal_window_risk(P, n, row["h"])
    assert row["excess_risk"] == pytest.approx(right, rel=0.01, abs=0)
    for factor in (0.9, 0.98, 1.02, 1.1):
        assert horizontal_window_risk(P, n, row["h"] * factor) > 0.98 * right


@pytest.mark.parametrize("h", [0.45, 0.51, 0.6, 1.2])
def test_windows_that_a_wall_cuts(h):
    P = MarginDistribution(Line(0, 0.5), 1, 2)
    right = horizontal_window_risk(P, 10**6, h)
    assert core.window_risk(P, 10**6, h) == pytest.approx(right, rel=0.005, abs=0)


def test_the_local_search_finds_smooth_and_sharp_minima():
    def risk(h, best, fall, rise):
        return rise * (best / h) ** fall + fall * min(h / best, 3) ** rise

    rng = np.random.default_rng(0)
    grid = SearchGrid(np.geomspace(0.01, 2, 30).tolist(), step=math.log(1.2), snap=float)
    for _ in range(200):
        best, fall, rise = rng.uniform(0.05, 1), rng.uniform(0.5, 4), 10 ** rng.uniform(0, 2.3)
        curve = partial(risk, best=best, fall=fall, rise=rise)
        start = min(grid.values, key=curve)
        assert curve(local_minimum(grid, curve, start).value) < 1.02 * curve(best)


def test_a_kink_that_the_first_nodes_miss_does_not_spoil_the_best_k():
    P = MarginDistribution(core.Checker(), d=3)
    found = core.exact_learning_curve(P, [10**9], rule="neighbours")["excess_risk"].item()
    assert found < 1.03 * core.neighbour_risk(P, 10**9, 10**8 + 1)
