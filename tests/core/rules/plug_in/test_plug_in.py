"""The plug-in rules' risks: against the reference, against scikit-learn, and in their limits."""

import json
from itertools import groupby

import numpy as np
import pytest
from scipy.interpolate import PchipInterpolator
from sklearn.neighbors import KDTree, KNeighborsClassifier

import core
from core import Circle, Corner, Line, MarginDistribution, NoiseRegion, Spline, Wave
from core.integrals.balls.direct import Resolution
from core.rules.plug_in import risks, tuning
from core.rules.plug_in.adaptive_quadrature import Stage
from core.theory.majority import chance_of_negative
from tests.paths import REFERENCE_FOLDER

REFERENCE = json.loads((REFERENCE_FOLDER / "plug_in.json").read_text("utf-8"))
BENT = Spline(((-1, 0.2), (0, -0.3), (1, 0.4)))
STEEP = Spline(((-1, -0.6), (0.1, -0.7), (0.103, 0.7), (1, 0.5)))


def distribution_of(row):
    shape, noise = dict(row["distribution"]["boundary"]), row["distribution"]["noise"]
    parts = {
        "boundary": getattr(core, shape.pop("kind"))(**shape),
        "noise": tuple(NoiseRegion(**one) for one in noise),
    }
    return MarginDistribution(**row["distribution"] | parts)


def setting(row):
    return repr(distribution_of(row)), row["metric"]


ROWS = sorted(REFERENCE["small_n"] + REFERENCE["large_n"], key=setting)


@pytest.mark.parametrize("rows", [list(rows) for _, rows in groupby(ROWS, setting)])
def test_reference_values(rows):
    for row in rows:
        P, n, metric = distribution_of(row), row["n"], row["metric"]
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


def square_window_risk(primitive, x1, x2, g, area, n, h):
    """At α = γ = 1 and 2η − 1 = g/2, from a function whose mixed derivative is g, with no table."""
    (a, b), (c, d) = (np.clip([x - h, x + h], -1, 1) for x in (x1, x2))
    size = (b - a) * (d - c)
    integral_of_g = primitive(b, d) - primitive(a, d) - primitive(b, c) + primitive(a, c)
    mean_label = integral_of_g / size / 2
    negative = chance_of_negative(n, size.ravel() / 4, mean_label.ravel()).reshape(g.shape)
    return np.sum(np.abs(g / 2 * (negative - (g < 0))) * area / 4)


def graded_cells(low, high, count):
    """Midpoints and widths of cells that shrink towards 0."""
    edges = 1e-3 * np.sinh(np.linspace(*np.arcsinh([low / 1e-3, high / 1e-3]), count))
    return (edges[1:] + edges[:-1]) / 2, np.diff(edges)


def corner_risk(n, h):
    def primitive(x1, x2):
        less, more = np.sort([x1 + 0.23, x2 + 0.14], axis=0)
        return less**2 * more / 2 - less**3 / 6

    (u, du), (v, dv) = graded_cells(-0.77, 1.23, 500), graded_cells(-0.86, 1.14, 500)
    u, v = np.meshgrid(u, v)
    area = np.outer(dv, du)
    return square_window_risk(primitive, u - 0.23, v - 0.14, np.minimum(u, v), area, n, h)


def steep_spline_risk(n, h):
    f = PchipInterpolator(*np.transpose(STEEP.points))
    (u, du), (t, dt) = graded_cells(-1.1, 0.9, 900), graded_cells(-1.5, 1.5, 400)
    x1, t = np.meshgrid(u + 0.1, t)
    x2, below = f(x1) + t, f.antiderivative()
    area = np.outer(dt, du) * (np.abs(x2) < 1)
    x2 = np.clip(x2, -1, 1)
    return square_window_risk(lambda a, b: a * b * b / 2 - below(a) * b, x1, x2, t, area, n, h)


@pytest.mark.parametrize(
    ("shape", "n", "truth"), [(Corner(), 10**9, corner_risk), (STEEP, 10**7, steep_spline_risk)]
)
def test_mistakes_that_gather_in_small_places(shape, n, truth):
    P = MarginDistribution(shape, contrast=1, width=2)
    row = core.exact_learning_curve(P, [n], rule="window", metric="chebyshev").iloc[0]
    right = truth(n, row["h"])
    assert row["excess_risk"] == pytest.approx(right, rel=0.01)
    assert core.window_risk(P, n, row["h"], "chebyshev") == pytest.approx(right, rel=0.005)


def test_neighbours_that_just_reach_a_wall():
    # From a table of 2560² cells, on four times the nodes and radii that are 5% apart.
    P = MarginDistribution(Line(0, 0.5), 2, 3)
    assert core.neighbour_risk(P, 10**6, 47_981, "chebyshev") == pytest.approx(
        2.1433e-13, rel=0.005, abs=0
    )


def test_too_few_nodes_end_the_curve_and_refuse_a_single_risk(monkeypatch):
    few = [Stage(Resolution(nodes=89, arcs=6), tolerance=0.005)]
    monkeypatch.setattr(tuning, "curve_stages", lambda coarse: few)
    monkeypatch.setattr(risks, "SINGLE_RISK_STAGES", few)
    P = MarginDistribution(Corner())
    row = core.exact_learning_curve(P, [10**9], rule="window", metric="chebyshev").iloc[0]
    assert np.isnan(row["excess_risk"])
    assert "places too small" in row["why_not"]
    with pytest.raises(core.InputError, match=r"places too small.*Lower n"):
        core.window_risk(P, 10**9, 0.024, "chebyshev")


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
    with pytest.raises(core.InputError, match=r"finer than the table.*Raise h"):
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
    with pytest.raises(core.InputError, match=words):
        call(MarginDistribution())
