"""The plug-in rules' risks: against the reference, against scikit-learn, and in their limits."""

import json
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest
from sklearn.neighbors import KDTree, KNeighborsClassifier

import core
from core import Circle, Corner, Line, MarginDistribution, NoiseRegion, Spline, Wave

REFERENCE = json.loads((Path(__file__).parents[1] / "reference/plug_in.json").read_text("utf-8"))
BENT = Spline(((-1, 0.2), (0, -0.3), (1, 0.4)))


def built(row):
    shape, noise = dict(row["distribution"]["boundary"]), row["distribution"]["noise"]
    parts = {
        "boundary": getattr(core, shape.pop("kind"))(**shape),
        "noise": tuple(NoiseRegion(**one) for one in noise),
    }
    return MarginDistribution(**row["distribution"] | parts)


def setting(row):
    return repr(built(row)), row["metric"]


ROWS = sorted(REFERENCE["small_n"] + REFERENCE["large_n"], key=setting)


@pytest.mark.parametrize("rows", [list(rows) for _, rows in groupby(ROWS, setting)])
def test_reference_values(rows):
    for row in rows:
        P, n, metric = built(row), row["n"], row["metric"]
        if row["rule"] == "knn":
            found = core.neighbour_risk(P, n, row["k"], metric)
        else:
            found = core.window_risk(P, n, row["h"], metric)
        assert found == pytest.approx(row["value"], rel=row["tolerance"]), row


@pytest.mark.parametrize("rule", ["neighbours", "window"])
def test_tuned_curves_find_the_references_best(rule):
    P, name = MarginDistribution(alpha=2, gamma=0.5), {"neighbours": "knn"}.get(rule, rule)
    rows = [row for row in REFERENCE["large_n"] if setting(row) == (repr(P), "chebyshev")]
    best = {row["n"]: row["value"] for row in rows if row["rule"] == name}
    curve = core.exact_learning_curve(P, list(best), rule=rule, metric="chebyshev")
    assert curve["excess_risk"].tolist() == pytest.approx(list(best.values()), rel=0.005)


@pytest.mark.parametrize(
    ("P", "metric", "k", "h"),
    [
        (MarginDistribution(BENT, 0.5, 0, noise=(NoiseRegion((0, 0)),)), "euclidean", 4, 0.3),
        (MarginDistribution(Corner(), 2, 1, d=10), "euclidean", 7, 1.9),
        (MarginDistribution(Wave(), d=4), "chebyshev", 1, 0.6),
        (
            core.CustomDistribution.from_formula("(1 + sin(3*x1*x2))/2", "2 + x1"),
            "chebyshev",
            6,
            0.3,
        ),
    ],
)
def test_against_scikit_learn(P, metric, k, h):
    n, costs = 120, []
    for seed in range(200):
        X, y = P.sample(n, seed)
        points, _ = P.sample(200, 1000 + seed)
        signal = 2 * P.eta(points) - 1
        # scikit-learn gives a tie to the lowest label, and we give it to +1.
        near = -KNeighborsClassifier(k, metric=metric).fit(X, -y).predict(points)
        votes = np.array([y[i].sum() for i in KDTree(X, metric=metric).query_radius(points, h)])
        says = np.array([near > 0, votes >= 0])
        costs.append(np.mean(np.abs(signal) * (says != (signal > 0)), axis=1))
    exact = core.neighbour_risk(P, n, k, metric), core.window_risk(P, n, h, metric)
    error = np.std(costs, axis=0) / np.sqrt(len(costs))
    assert (error < 0.04 * np.array(exact)).all()
    assert (np.abs(np.mean(costs, axis=0) - exact) < 3.5 * error).all()


def test_the_extremes_of_k_and_h():
    P = MarginDistribution(Circle(), gamma=0, contrast=0.6)
    inside = np.pi * 0.62**2 / 4
    nearest = 2 * 0.2 * 0.8 - 0.2  # Cover and Hart's limit, less the Bayes risk.
    assert core.neighbour_risk(P, 10**9, 1, "chebyshev") == pytest.approx(nearest, rel=0.002)
    assert core.neighbour_risk(P, 999, 999, "chebyshev") == pytest.approx(0.6 * inside, rel=0.005)
    assert core.window_risk(P, 999, 50) == pytest.approx(0.6 * inside, rel=0.005)
    assert core.window_risk(P, 10, 1e-9) == pytest.approx(0.6 * (1 - inside), rel=0.005)


def test_a_typed_eta_agrees_with_the_same_member_of_the_family():
    typed = core.CustomDistribution.from_formula("(1 + 0.9*max(-1, min(1, 2*(x2-0.37*x1-0.11))))/2")
    assert core.window_risk(typed, 10**6, 0.113, "chebyshev") == pytest.approx(1.8759e-5, rel=0.005)


@pytest.mark.parametrize(
    ("P", "slope", "cause"),
    [
        (MarginDistribution(), 3 / 5, "clipping"),
        (MarginDistribution(Corner()), 3 / 5, "clipping"),
        (MarginDistribution(BENT), 3 / 5, "clipping"),
        (MarginDistribution(Wave()), 2 / 3, "curvature"),  # It meets the walls at right angles.
        (MarginDistribution(Circle(), d=4), 1 / 2, "curvature"),
    ],
)
def test_curves_tend_to_the_limit_slope(P, slope, cause):
    assert core.plug_in_slope(P) == (pytest.approx(slope), cause)
    curve = core.exact_learning_curve(P, [10**7, 10**9], rule="window", metric="chebyshev")
    assert core.local_slopes(curve)[0] == pytest.approx(slope, abs=0.02)


def test_no_limit_is_given_where_no_bias_or_no_control_sets_one():
    for shape in (Line(0, 0.11), Line(1, 0), core.Checker()):
        assert core.plug_in_slope(MarginDistribution(shape)) is None
    assert core.plug_in_slope(MarginDistribution(noise=(NoiseRegion((-0.5, 0.6)),))) is None
    assert core.plug_in_slope(MarginDistribution(alpha=0.5, gamma=0.2)) is None


def test_where_the_table_runs_out_the_curve_ends_and_a_single_risk_is_refused():
    P = MarginDistribution(Wave(), alpha=0.4, gamma=0)
    curve = core.exact_learning_curve(P, [10**9, 10**3], rule="window", metric="chebyshev")
    assert curve["excess_risk"].isna().tolist() == [True, False]
    assert ["finer than the table" in why for why in curve["why_not"]] == [True, False]
    with pytest.raises(ValueError, match=r"finer than the table.*Raise h"):
        core.window_risk(P, 10**9, 0.0078)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda P: core.neighbour_risk(P, 10, 11), "k must be an integer from 1 to 10"),
        (lambda P: core.window_risk(P, 10, 0), "h must be"),
        (lambda P: core.window_risk(P, 0, 1), "n must be"),
        (lambda P: core.window_risk(P, 10, 1, "manhattan"), "metric must be"),
        (lambda P: core.neighbour_risk(core.Slalom(), 10, 1), "P must be"),
    ],
)
def test_bad_input(call, words):
    with pytest.raises(ValueError, match=words):
        call(MarginDistribution())
