"""The maps of single fits agree with ordinary fits, and on average with the exact curves."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import core
from core.rules.plug_in._disc_kernel import disc_votes

P = core.MarginDistribution()


def row_at(P, n, rule):
    return core.exact_learning_curve(P, [n], rule=rule).iloc[0]


def cost_of_errors(P, points, labels):
    """The mean of |2η − 1| times the density over the wrong points, times the square's area."""
    signal, density = P.signal(*points.T).T, P.density(*points.T).T
    return 4 * np.mean(np.abs(signal) * density * (labels * signal < 0))


def agree(first, second):
    errors = [
        np.std(one, ddof=1) / len(one) ** 0.5 if len(one) > 1 else 0 for one in (first, second)
    ]
    return abs(np.mean(first) - np.mean(second)) < 3.5 * np.hypot(*errors) < np.mean(second) / 2


@pytest.mark.parametrize(
    ("rule", "n"),
    [("histogram", 10**4), ("histogram", 10**9), ("neighbours", 10**5), ("window", 10**6)],
)
def test_the_errors_on_the_map_cost_what_the_curve_says(rule, n):
    row = row_at(P, n, rule)
    maps = [core.learnt_boundary(P, row, rule, seed=seed, pixels=83) for seed in range(12)]
    costs = [cost_of_errors(P, one.points()[0], one.labels) for one in maps]
    assert agree(costs, [row["excess_risk"]])


def test_the_magnified_window_is_displaced_as_the_central_limit_theorem_says():
    """The mean label in a window has the variance 1/count, and rises evenly across the line."""
    row = row_at(P, 10**9, "window")
    count = 10**9 * np.pi * row["h"] ** 2 / 4
    displacements = []
    for seed in range(20):
        learnt = core.learnt_boundary(P, row, "window", seed=seed, pixels=40)
        signal = P.signal(*learnt.points()[1].T).T
        step = signal[0, 1] - signal[0, 0]
        displacements.append(step * np.mean(learnt.magnified_labels - np.sign(signal)) * 40 / 2)
    assert agree(np.square(displacements) * count + 3, [1 + 3])


def test_the_histogram_s_slice_is_that_of_ordinary_fits():
    cube, row = P.with_dimension(4), {"n": 1500, "s": 0.45, "excess_risk": 0.01}
    counted, ordinary = [], []
    for seed in range(60):
        learnt = core.learnt_boundary(cube, row, seed=seed, pixels=30)
        points = learnt.points()[0]
        counted.append(cost_of_errors(P, points, learnt.labels))
        fitted = core.HistogramRule(row["s"]).fit(*cube.sample(row["n"], seed))
        labels = fitted.predict(np.pad(points.reshape(-1, 2), ((0, 0), (0, 2))))
        ordinary.append(cost_of_errors(P, points, labels.reshape(30, 30)))
    assert agree(counted, ordinary)


@pytest.mark.parametrize("tuning", [{"k": 15}, {"k": 4}, {"h": 0.6}], ids=str)
def test_in_more_dimensions_the_plug_in_rules_vote_among_the_sample_s_points(tuning):
    cube = P.with_dimension(4)
    row = {"n": 300, "excess_risk": 0.05, "radius": 0.6, **tuning}
    learnt = core.learnt_boundary(cube, row, "neighbours" if "k" in row else "window", 3, pixels=9)
    X, y = cube.sample(300, 3)
    distances = cdist(np.pad(learnt.points().reshape(-1, 2), ((0, 0), (0, 2))), X)
    reach = np.sort(distances)[:, [row["k"] - 1]] if "k" in row else row["h"]
    expected = np.where((distances <= reach) @ y >= 0, 1, -1)
    assert np.append(learnt.labels, learnt.magnified_labels).tolist() == expected.tolist()


@pytest.mark.parametrize(("radius", "k"), [(0.4, 0), (3, 25)])
def test_the_votes_in_discs_are_those_of_the_cells_centres(radius, k):
    rng = np.random.default_rng(0)
    x1, x2 = np.sort(rng.uniform(-1, 1, size=(2, 12)))
    counts, points = rng.poisson(1, size=(12, 12, 2)), rng.uniform(-1, 1, size=(200, 2))
    sums = np.empty(200)
    disc_votes(x1, x2, np.pad(counts.cumsum(1), ((0, 0), (1, 0), (0, 0))), points, radius, k, sums)
    distances = cdist(points, np.stack(np.meshgrid(x1, x2, indexing="ij"), -1).reshape(-1, 2))
    sizes, labels = counts.sum(-1).ravel(), (counts @ [1, -1]).ravel()
    for total, row in zip(sums, distances, strict=True):
        least = np.sort(np.repeat(row, sizes))[k - 1] if k else radius
        allowed = [least, *row[(least < row) & (row < least * (1.005 if k else 1))]]
        assert total in [labels[row <= one].sum() for one in allowed]


@pytest.mark.parametrize("boundary", [core.Line(), core.Corner(), core.Checker()], ids=repr)
def test_the_magnified_part_shows_both_classes_and_errors_that_can_be_seen(boundary):
    shaped = core.MarginDistribution(boundary)
    learnt = core.learnt_boundary(shaped, row_at(shaped, 10**8, "window"), "window", pixels=60)
    signal = shaped.signal(*learnt.points()[1].T).T
    assert 0.2 < np.mean(signal > 0) < 0.8
    assert 0 < np.mean(learnt.magnified_labels * signal < 0) < 0.3
    figure = core.plot.learnt_boundary(shaped, learnt)
    stretch = figure.layout.images[1].sizex / (2 * learnt.half_side)
    assert figure.layout.annotations[0].text == f"<b>×{stretch:.3g}</b>"


@pytest.mark.parametrize(
    ("d", "rule", "row", "cause"),
    [
        (2, "histogram", {"n": 100, "excess_risk": 0.1}, "with n, excess_risk, s"),
        (2, "histogram", [100], "one row"),
        (2, "window", {"n": 100, "h": -1, "excess_risk": 0.1}, "h must be"),
        (2, "neighbours", {"n": 10, "k": 11, "radius": 1, "excess_risk": 0.1}, "k must be"),
        (2, "kernel", {"n": 100, "excess_risk": 0.1}, "no way to fit"),
        (3, "window", {"n": 10**6, "h": 0.1, "excess_risk": 0.1}, "at most 100,000"),
        (3, "window", {"n": 10**4, "h": 1, "excess_risk": 0.1}, "at most 1,000"),
    ],
)
def test_what_cannot_be_fitted_is_refused_with_its_cause(d, rule, row, cause):
    with pytest.raises(core.InputError, match=cause):
        core.learnt_boundary(P.with_dimension(d), row, rule)
