"""The sampler, and what every registered boundary must offer."""

import numpy as np
import pytest
from scipy.stats import chisquare

from core import (
    Checker,
    Circle,
    Corner,
    CustomDistribution,
    Line,
    MarginDistribution,
    NoiseRegion,
    QuadrantDesign,
    Slalom,
    Wave,
)
from core._grid import Grid, plane_cells
from core.distributions.boundaries import BOUNDARIES
from core.integrals import level_curves
from tests.core import slow

NOISE = (NoiseRegion((-0.4, 0.5), 0.5, 1, 2), NoiseRegion((0.1, 0.1), 0.6, 0.7, 6))
AWKWARD = [
    Line(-3, 0.9),
    Line(0, 0),
    Wave(0.9, 4),
    Circle(1.2),
    Corner((0.8, -0.8)),
    Checker((0, 0)),
]


def chi_square(P, s, integrals, n=100_000):
    """The p-value of the counts of each label in each cell. Rare ones are pooled."""
    mass, positive, negative = integrals
    X, y = P.sample(n, seed=5)
    i, j = Grid(s).locate(X).T
    seen = np.bincount(2 * (i * Grid(s).count + j) + (y > 0), minlength=2 * len(mass))
    signed_mass = positive - negative
    expected = (
        np.column_stack([mass - signed_mass, mass + signed_mass]).ravel() * n / 2 / mass.sum()
    )
    pool = np.where(expected < 10, expected.argmax(), np.arange(len(seen)))
    assert seen[expected < 1e-4].sum() == 0
    seen, expected = np.bincount(pool, seen), np.bincount(pool, expected)
    return chisquare(seen[seen > 0], expected[seen > 0]).pvalue


@pytest.mark.parametrize("shape", slow.SHAPES + AWKWARD, ids=str)
@pytest.mark.parametrize(
    "settings",
    [
        {"alpha": 0.2, "gamma": 0, "contrast": 1},
        {"alpha": 0.6, "gamma": 0.5, "noise": NOISE},
        {"alpha": 3, "gamma": 2},
    ],
    ids=["dense", "noisy", "sparse"],
)
def test_chi_square_against_exact_cell_and_label_masses(shape, settings):
    P = MarginDistribution(shape, **settings)
    integrals = slow.raw_integrals(P, slow.cells(0.25), 16 if P.noise else 150, 6)
    assert chi_square(P, 0.25, integrals) > 1e-4


def test_the_chi_square_test_can_tell_a_slightly_wrong_alpha():
    integrals = slow.cell_integrals(MarginDistribution(alpha=0.5), 0.25)
    assert chi_square(MarginDistribution(alpha=0.55), 0.25, integrals) < 1e-10


def test_irrelevant_coordinates_are_uniform_and_independent():
    X, y = MarginDistribution(d=4, alpha=0.5).sample(40_000)
    counts = np.histogramdd(X[y > 0, 2:], bins=6, range=[(-1, 1)] * 2)[0]
    assert chisquare(counts.ravel()).pvalue > 1e-3


@pytest.mark.parametrize("kind", BOUNDARIES.values())
class TestEveryBoundary:
    def test_a_smaller_sample_starts_a_larger_one(self, kind):
        P = MarginDistribution(kind(), alpha=0.5, d=4)
        X, y = P.sample(5000, seed=3)
        for n in (1, 7, 1000):
            few, labels = P.sample(n, seed=3)
            assert np.array_equal(few, X[:n])
            assert np.array_equal(labels, y[:n])
        assert not np.array_equal(P.sample(7, seed=4)[0], X[:7])

    def test_noiseless_labels_follow_eta_however_close_to_the_boundary(self, kind):
        P = MarginDistribution(kind(), alpha=0.2, gamma=0, contrast=1)
        X, y = P.sample(20_000)
        assert np.array_equal(2 * P.eta(X) - 1, y)

    def test_the_sampler_and_the_integrals_agree(self, kind):
        P = MarginDistribution(kind(), alpha=0.7, noise=NOISE)
        assert chi_square(P, 0.3, P.integrals(plane_cells(Grid(0.3)))) > 1e-4

    def test_level_curves_lie_at_their_offset(self, kind):
        rng = np.random.default_rng(0)
        t = rng.uniform(*level_curves.g_span(kind()), 2000)
        x1, x2, area = level_curves.level_points(kind(), t, rng.random(2000))
        assert 0 <= area.min() <= area.max() <= 1
        assert kind().g(x1, x2)[area > 0] == pytest.approx(t[area > 0], abs=1e-12)

    def test_the_range_of_g_on_a_box_is_tight(self, kind):
        cells = plane_cells(Grid(0.7))
        u, v = (slow.lattice(101).T[:, :, None] + 1) / 2
        g = kind().g(cells.left + u * cells.width, cells.bottom + v * cells.height)
        low, high = kind().g_range(cells)
        for slack in (g.min(axis=0) - low, high - g.max(axis=0)):
            assert -1e-12 <= slack.min() <= slack.max() < 0.01

    def test_equal_settings_are_one_key_whatever_their_types(self, kind):
        P = MarginDistribution(kind(), np.float32(0.5), np.int64(1), noise=list(NOISE))
        Q = MarginDistribution(kind(), 0.5, 1.0, noise=NOISE)
        assert len({P, Q}) == 1
        assert P.bayes_risk() == Q.bayes_risk()


@pytest.mark.parametrize("shape", slow.SHAPES + AWKWARD, ids=str)
def test_distance_is_the_sup_norm_distance_inside_the_square(shape):
    X = slow.lattice(15)
    assert MarginDistribution(shape).distance(X) == pytest.approx(slow.distance(shape, X), abs=4e-4)


@pytest.mark.parametrize(
    "P",
    [MarginDistribution(), CustomDistribution.from_formula("0.3"), QuadrantDesign(), Slalom()],
    ids=str,
)
def test_weighted_points_accept_whole_floats(P):
    assert np.array_equal(P.weighted_points(16.0, 1.0)[0], P.weighted_points(16, 1)[0])
