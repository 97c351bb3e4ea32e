"""N_r and F_r, (6) and (7) of [BS], and Lemmas 3.1, 3.2 and 3.4."""

import tracemalloc

import numpy as np
import pytest

import core
from core import Checker, Circle, Corner, Line, MarginDistribution, Wave, near_far_split
from tests.core import slow


@pytest.mark.parametrize("shape", [Wave(), Wave(0.9, 4), Wave(0.3, 2.6), Circle(), Circle(1.2)])
@pytest.mark.parametrize(("s", "r"), [(0.5, 0.071), (0.4, 0.135), (0.3, 0.043), (0.7, 0.22)])
def test_against_dense_points_in_every_cell(shape, s, r):
    P = MarginDistribution(shape)
    left, right, bottom, top = slow.cells(s)[:, :, None]
    u, v = (slow.lattice(25).T + 1) / 2
    points = np.stack([left + u * (right - left), bottom + v * (top - bottom)], axis=-1)
    distance = P.distance(points.reshape(-1, 2)).reshape(len(left), -1)
    split, gap = near_far_split(P, s, r), s / 48  # Δ is 1-Lipschitz, and no point is further off.
    near, far = split.near.ravel(), split.far.ravel()
    assert (distance.max(axis=1)[near] <= 3 * r + 1e-9).all()
    assert (distance.max(axis=1)[~near] > 3 * r - gap).all()
    assert (distance.min(axis=1)[far] >= r - 1e-9).all()
    assert (distance.min(axis=1)[~far] < r + gap).all()


def test_corners_alone_do_not_decide():
    P = MarginDistribution(Circle(0.5))  # The middle cell's corners are near, its centre is not.
    assert P.distance([[1 / 3, 1 / 3]])[0] < 0.3 < P.distance([[0, 0]])[0]
    assert not near_far_split(P, 2 / 3, 0.1).near[1, 1]
    P = MarginDistribution(Circle(0.15))  # Here the whole boundary hides between the corners.
    assert P.distance([[1 / 3, 1 / 3]])[0] > 0.1
    assert not near_far_split(P, 2 / 3, 0.1).far[1, 1]


@pytest.mark.parametrize(("s", "r"), [(10, 10), (10, 20), (2, 6), (5, 5), (20, 10), (15, 5)])
def test_ties_belong_to_both_sets(s, r):
    """In hundredths, so that the expected answer is integer arithmetic."""
    split = near_far_split(MarginDistribution(Line(0, 0.2)), s / 100, r / 100)
    bottom = np.arange(-100, 100, s) - 20
    top = np.minimum(bottom + s, 80)
    assert (split.near == (np.maximum(top, -bottom) <= 3 * r)).all()
    assert (split.far == (np.maximum(bottom, -top) >= r)).all()


@pytest.mark.parametrize("seed", range(20))
def test_lemma_3_1_the_sets_cover_and_far_cells_hold_one_class(seed):
    P, s = slow.random_distribution(seed, regions=0), (1, 0.3, 0.25, 0.07)[seed % 4]
    split = near_far_split(P, s, s / 2)
    assert (split.near | split.far).all()
    shares = slow.raw_integrals(P, slow.cells(s), 6, 1)[1:]
    assert not shares.min(axis=0)[split.far.ravel()].any()


def test_a_gap_opens_below_half_a_cell():
    split = near_far_split(MarginDistribution(), 0.25, 0.04)
    assert not (split.near | split.far).all()


@pytest.mark.parametrize("seed", range(10))
def test_lemmas_3_2_and_3_4(seed):
    P = slow.random_distribution(seed, regions=seed % 2, critical=False)
    rule = core.HistogramRule(0.125).fit(*P.sample(150, seed))
    bound = core.HistogramBound(core.margin_constants(P))
    table = core.split_risks(P, rule, [0.0625, 0.1, 0.3])
    assert table["far_disagreement"].max() > 0 or table["far"].max() == 0
    for row in table.itertuples():
        assert row.excess_risk <= row.near + row.far + 1e-12
        assert row.neither == row.far_approximation == 0
        assert row.far <= row.far_disagreement * (1 + 1e-9)
        assert row.far_disagreement <= bound.variance_factor(row.r) * row.far * (1 + 1e-9)


def test_risk_and_disagreement_on_the_far_set_against_a_sample():
    P = MarginDistribution(Wave(), d=3)
    rule = core.HistogramRule(0.25).fit(*P.sample(400))
    X = P.sample(100_000, seed=1)[0]
    i, j = ((X[:, :2] + 1) // 0.25).astype(int).T
    signal = 2 * P.eta(X) - 1
    wrong = near_far_split(P, 0.25, 0.2).far[i, j] & (rule.predict(X) * signal < 0)
    row = core.split_risks(P, rule, [0.2]).iloc[0]
    assert row["far_disagreement"] == pytest.approx(wrong.mean(), rel=0.03)
    assert row["far"] == pytest.approx(np.mean(wrong * np.abs(signal)), rel=0.03)


@pytest.mark.parametrize(
    ("shape", "s", "r"),
    [
        (Line(0, 0), 0.02, 0.02),
        (Line(1, 0), 0.25, 0.125),
        (Checker((0, 0)), 1, 1 / 3),
        (Corner((0, 0)), 0.02, 0.1),
        (Wave(0.5, 4), 1, 1 / 6),
        (Wave(0.7, 4), 0.1, 0.1),
        (Wave(0.25, 4), 0.5, 1 / 12),
        (Circle(0.6), 2 / 3, 0.2 / 2**0.5),
    ],
)
def test_a_tie_along_an_edge_or_ridge_takes_little_work(shape, s, r, monkeypatch):
    boxes, meets = [], MarginDistribution.meets

    def counted(P, some):
        boxes.append(some.left.size)
        return meets(P, some)

    monkeypatch.setattr(MarginDistribution, "meets", counted)
    tracemalloc.start()
    split = near_far_split(MarginDistribution(shape), s, r)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert split.near.any()
    assert 0 < sum(boxes) < 200_000
    assert peak < 20e6


@pytest.mark.parametrize("s", [0.3, 0.04])
def test_many_radii_at_once_are_each_radius_alone_and_the_parts_add_up(s):
    P = MarginDistribution(Wave())
    rule = core.HistogramRule(s).fit(*P.sample(500))
    radii, cost = [0.4, 0.01, 0.1, 0.02, 0.1, 0.25, 1], core.cell_report(P, rule).table["cost"]
    for r, row in zip(radii, core.split_risks(P, rule, radii).itertuples(), strict=True):
        split = near_far_split(P, s, r)
        assert (row.r, row.near_cells, row.far_cells) == (r, split.near.sum(), split.far.sum())
        assert row.both == pytest.approx(cost[(split.near & split.far).ravel()].sum())
        assert row.near + row.far - row.both + row.neither == pytest.approx(row.excess_risk)
