"""A map's pixels, against η and predictions. Every case here differs from its mirror images."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

import core
from core.plot import maps, style
from tests.core.plot.pixels import colour_at, rgb, shows, shows_near

LOPSIDED = core.MarginDistribution(
    core.Line(0.5, 0.3), noise=(core.NoiseRegion((0.6, -0.4), depth=0.8),)
)
PLACES = np.random.default_rng(0).uniform(-0.97, 0.97, (400, 2))


def planar(kind, d=2):
    if kind == "typed":
        return core.CustomDistribution.from_formula("1/(1+exp(-4*(x2 - (x1-0.3)^2 + 0.2)))", d=d)
    if kind == "spline":
        return core.MarginDistribution(core.Spline(((-1, 0.6), (0.2, -0.5), (1, 0.1))), d=d)
    return core.MarginDistribution(LOPSIDED.boundary, noise=LOPSIDED.noise, d=d)


def in_slice(points, d):
    return np.pad(points, ((0, 0), (0, d - 2)))


def named(figure, name):
    return next(trace for trace in figure.data if trace.name == name)


@pytest.mark.parametrize("kind", ["line", "spline", "typed"])
def test_the_colour_of_a_place_is_its_eta_on_the_scale(kind):
    P = planar(kind)
    figure = core.plot.eta(P)
    etas = np.linspace(0.002, 0.998, 250)
    # The scale stands beside the map, with 0 at its foot. Its edge is clear of the numbers.
    scale = figure.layout.images[1]
    figure.layout.images[1].xref = "x"
    colours = colour_at(figure, scale.x + 0.1 * scale.sizex, scale.y - scale.sizey * (1 - etas))
    misses = np.abs(colour_at(figure, *PLACES.T)[:, None] - colours).sum(axis=2)
    assert etas[misses.argmin(axis=1)] == pytest.approx(P.eta(PLACES), abs=0.03)
    assert colours[125].min() > 250
    assert colours[-1, 2] > colours[-1, 0], "η = 1 is blue"


def test_a_turned_map_would_be_noticed():
    figure = core.plot.eta(LOPSIDED)
    x1, x2 = PLACES.T
    for turned in ((x1, -x2), (-x1, x2), (x2, x1), (-x1, -x2), (-x2, -x1)):
        red, _, blue = colour_at(figure, *turned).T
        assert np.mean((blue > red) == (LOPSIDED.eta(PLACES) > 0.5)) < 0.9


@pytest.mark.parametrize("labels", [(-1, 1), (0, 1), ("no", "yes")])
def test_points_are_discs_and_crosses_where_they_lie(labels):
    X = np.array([[0.7, 0.2], [-0.5, 0.8], [0.3, -0.9], [-0.1, -0.4]])
    y = np.array(labels)[[1, 0, 1, 0]]
    figure = core.plot.eta(LOPSIDED, X, y)
    plus, minus = (named(figure, name).marker.color for name in ("y = +1", "y = −1"))
    assert shows(figure, *X[::2].T, plus).all()
    assert shows(figure, *X[1::2].T, minus).all()
    assert shows(figure, *np.add(X[::2], [0.012, 0]).T, plus).all()
    assert not shows(figure, *np.add(X[1::2], [0.012, 0]).T, minus).any()


def test_a_large_sample_says_that_only_its_start_is_drawn():
    X, y = LOPSIDED.sample(maps.MAX_POINTS + 1)
    assert named(core.plot.eta(LOPSIDED, X, y), "first 5,000")
    assert "first 5,000" not in [one.name for one in core.plot.eta(LOPSIDED, X[1:], y[1:]).data]


def agrees(figure, fitted, places, d=2):
    """Whether each place that is not under a hatching or an edge has its prediction's colour."""
    says = fitted.predict(in_slice(places, d))
    orange, blue = (
        shows(figure, *places.T, named(figure, name).marker.color)
        for name in ("says −1", "says +1")
    )
    assert min(orange.sum(), blue.sum()) > 40
    return (says[orange] == -1).all() and (says[blue] == 1).all()


@pytest.mark.parametrize(("kind", "d"), [("line", 2), ("spline", 3), ("typed", 2)])
@pytest.mark.parametrize(
    "rule",
    [
        core.HistogramRule(s=0.3),
        core.PrunedTree(penalty=0.002),
        DecisionTreeClassifier(max_depth=3, random_state=0),
        KNeighborsClassifier(9),
    ],
)
def test_a_rule_is_drawn_as_it_predicts(rule, kind, d):
    P = planar(kind, d)
    fitted = clone(rule).fit(*P.sample(600, seed=1))
    on_the_grid = np.floor(PLACES * 25) / 25 + 0.02
    assert agrees(core.plot.rule(P, fitted, resolution=50), fitted, on_the_grid, d)


def test_a_grid_finer_than_the_map_is_drawn_by_some_of_its_cells():
    fitted = core.HistogramRule(s=0.006).fit(*LOPSIDED.sample(200_000))
    figure = core.plot.rule(LOPSIDED, fitted)
    assert agrees(figure, fitted, np.floor(PLACES * 125) / 125 + 0.00401)
    assert "grid" not in figure.layout.meta


def test_wrong_empty_and_tied_cells_are_marked_and_told():
    X, y = LOPSIDED.sample(70, seed=3)
    report = core.cell_report(LOPSIDED, core.HistogramRule(s=0.3).fit(X, y))
    figure = core.plot.cells(LOPSIDED, report)
    edges = report.edges
    plus, minus = (np.histogram2d(*X[y == k].T, [edges] * 2)[0].ravel() for k in (1, -1))
    centres = [one.ravel() for one in np.meshgrid(*[edges[:-1] + 0.1] * 2, indexing="ij")]
    marked = {
        style.ALERT: report.table["wrong"],
        named(figure, "empty: +1").marker.color: plus + minus == 0,
        named(figure, "tied: +1").marker.color: (plus == minus) & (plus > 0),
    }
    for colour, expected in marked.items():
        across, up = np.meshgrid(*[np.linspace(-0.05, 0.05, 25)] * 2)
        found = colour_at(
            figure, *np.add.outer(centres, np.zeros(625)) + np.reshape([across, up], (2, 1, -1))
        )
        assert (np.abs(found - rgb(colour)).max(axis=2) <= 1).any(axis=1).tolist() == list(expected)
    told = [values for _, values in figure.layout.meta["grid"]["rows"]]
    assert (list(told[0]), list(told[1])) == (list(plus), list(minus))
    assert list(told[2]) == ["+1" if one else "−1" for one in plus >= minus]
    assert told[3] == pytest.approx(report.table["cost"], rel=0.006, abs=1e-18)
    (hover,) = (trace for trace in figure.data if trace.meta == "hover")
    assert hover.customdata[2, 5].tolist() == [plus[5 * 7 + 2], minus[5 * 7 + 2]]


def test_a_cell_s_shade_is_the_one_whose_legend_holds_its_chance_of_a_wrong_vote():
    table = core.wrong_vote_chances(LOPSIDED, n=600, s=0.25)
    figure = core.plot.wrong_votes(LOPSIDED, table)
    names = ["< 0.1%", "0.1–1%", "1–10%", "10–50%", "≥ 50%"]
    percent = [0, 0.1, 1, 10, 50, 100]
    for name, low, high in zip(names, percent[:-1], percent[1:], strict=True):
        shaded = shows(
            figure, table["x1"] + 0.1, table["x2"] + 0.1, named(figure, name).marker.color
        )
        assert shaded.tolist() == (100 * table["chance"]).between(low, high).tolist()
    assert figure.layout.meta["grid"]["rows"][2][1] == pytest.approx(table["chance"], rel=0.006)
    with pytest.raises(core.InputError, match="all rows"):
        core.plot.wrong_votes(LOPSIDED, table[:-1])


def test_a_leaf_is_hatched_where_the_other_label_costs_less():
    P = core.MarginDistribution(core.Corner((0.2, -0.3)))
    X = np.array([[-0.6, 0.5], [-0.4, 0.5], [0.8, 0.5]])
    figure = core.plot.rule(P, core.PrunedTree(penalty=0).fit(X, [1, -1, 1]))
    assert shows_near(figure, [-0.8, -0.1, 0.6], 0, style.ALERT).tolist() == [True, False, False]


@pytest.mark.parametrize(
    "boundary", [core.Line(2.5), core.Wave(0.9, 4), core.Circle(1.2), core.Corner(), core.Checker()]
)
def test_the_drawn_boundary_keeps_to_the_true_one_and_matches_its_swatch(boundary):
    P = core.MarginDistribution(boundary)
    line, key = maps.boundary(P)
    drawn, whole = (np.column_stack(one) for one in ((line["x"], line["y"]), P.outline()))
    middles = (drawn[1:] + drawn[:-1]) / 2
    assert P.distance(middles[~np.isnan(middles[:, 0])]).max() < 0.004
    length = [np.nansum(np.hypot(*np.diff(one, axis=0).T)) for one in (drawn, whole)]
    assert length[0] == pytest.approx(length[1], rel=0.005)
    assert key["line"] == line["line"]


def test_a_distribution_of_one_class_has_no_boundary_to_draw():
    figure = core.plot.eta(core.CustomDistribution.from_formula("0.8"))
    assert not any(np.isfinite(trace.x).any() for trace in figure.data)


def test_maps_are_titled_and_of_one_size():
    X, y = LOPSIDED.sample(60)
    rules = core.HistogramRule(), core.PrunedTree(), KNeighborsClassifier()
    figures = [core.plot.eta(LOPSIDED), core.plot.eta(LOPSIDED, X, y, cut=0)]
    figures += [core.plot.rule(LOPSIDED, one.fit(X, y), X, y, resolution=9) for one in rules]
    layouts = [style.parts(one)["layout"] for one in figures]
    assert all(one["margin"] == layouts[0]["margin"] and one["title"]["text"] for one in layouts)
    assert [one["meta"]["map"] for one in layouts] == ["eta"] * 2 + ["rule"] * 3


@pytest.mark.parametrize("kind", ["line", "typed"])
def test_the_cross_section_is_eta_along_the_marked_line(kind):
    P = planar(kind)
    curve = named(core.plot.cross_section(P, 0.6), "η")
    assert named(core.plot.eta(P, cut=0.6), "cross-section").x.tolist() == [0.6, 0.6]
    assert curve.y == pytest.approx(P.eta([[0.6, x2] for x2 in curve.x]))
    x2 = np.linspace(-1, 1, 333)
    assert np.interp(x2, curve.x, curve.y) == pytest.approx(
        P.eta([[0.6, one] for one in x2]), abs=0.005
    )
    for name, side in (("+1 is likelier", 1), ("−1 is likelier", -1)):
        area = named(core.plot.cross_section(P, 0.6), name)
        expected = np.trapezoid(np.maximum(side * (curve.y - 0.5), 0), curve.x)
        assert side * np.trapezoid(area.y - 0.5, area.x) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (lambda: core.plot.eta(core.QuadrantDesign()), "depends on"),
        (lambda: core.plot.cross_section(None), "depends on"),
        (lambda: core.plot.cross_section(LOPSIDED, 2), "cut"),
        (lambda: core.plot.eta(LOPSIDED, PLACES), "together"),
        (lambda: core.plot.eta(LOPSIDED, PLACES, [1, -1]), "one label for each row"),
        (lambda: core.plot.eta(LOPSIDED, PLACES[:3], [0, 1, 2]), "two classes"),
        (lambda: core.plot.eta(LOPSIDED, [[3, 0]], [1]), "cube"),
        (lambda: core.plot.rule(LOPSIDED, KNeighborsClassifier()), "not fitted"),
        (lambda: core.plot.rule(LOPSIDED, "tree"), "fitted classifier"),
        (lambda: core.plot.cells(LOPSIDED, core.HistogramRule()), "cell_report"),
        (lambda: core.plot.pruning_errors(None), "pruning_report"),
    ],
)
def test_bad_input_is_refused_by_name(draw, words):
    with pytest.raises(ValueError if words == "not fitted" else core.InputError, match=words):
        draw()
