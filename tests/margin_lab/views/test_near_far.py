"""The near/far page: its sentence against simulation, and its map against the cells."""

import re

import numpy as np
import pytest

import core
from core.plot import style
from margin_lab.model.view import call
from margin_lab.views.catalogue import follow
from tests.core.plot.pixels import shows, shows_near


def open_link(address):
    """The report, the sentence and the figures of a link."""
    _, link = follow(address)
    assert not link.notices
    report = call(link.view.compute, link.settings)
    return report, link.view.sentence(report), [plot(report) for plot in link.view.plots]


def numbers_in(text):
    return [float(one.replace(",", "")) for one in re.findall(r"\d[\d,]*(?:\.\d+)?", text)]


def trace(figure, name):
    (found,) = (one for one in figure.data if one.name == name)
    return found


def simulated(report, n=200_000):
    """For fresh points: whether the rule errs, what an error costs, and the cell's two sets."""
    X, _ = report.P.sample(n, seed=99)
    signal = 2 * report.P.eta(X) - 1
    i, j = ((X[:, :2] + 1) // report.s).astype(int).T
    wrong = report.rule.predict(X) != np.sign(signal)
    return wrong, np.abs(signal), report.split.near[i, j], report.split.far[i, j]


@pytest.mark.parametrize(
    "query",
    ["s=0.1&r=0.2", "s=0.3&r=0.2&n=60&d=3&boundary=circle", "s=0.1&r=0.15&boundary=formula"],
)
def test_the_sentence_gives_each_part_and_the_overlap(query):
    report, sentence, _ = open_link("/near_far?" + query)
    wrong, cost, near, far = simulated(report)
    risks = [np.mean(wrong * cost * part) for part in (True, near, far, near & far)]
    total, on_near, near_cells, on_far, far_cells, shared, on_both = numbers_in(sentence)[:7]
    assert [total, on_near, on_far, on_both] == pytest.approx(risks, rel=0.04)
    assert on_near + on_far - on_both == pytest.approx(total, rel=0.01)
    assert near_cells + far_cells - shared == len(report.cells)
    assert report.far_share == pytest.approx(risks[2] / risks[0], rel=0.04)
    assert ("slice" in sentence) == ("d=3" in query)


def test_the_gap_below_half_a_side_is_reported_only_when_it_is_there():
    assert "in neither" in open_link("/near_far?s=0.25&r=0.03")[1]
    assert "every cell is near or far" in open_link("/near_far?s=0.25&r=0.125")[1]
    assert "only r ≥ s/2 guarantees" in open_link("/near_far?s=0.25&r=0.12")[1]


@pytest.mark.parametrize("r", [0.01, 0.04, 0.2, 1])
@pytest.mark.parametrize("s", [0.05, 0.37, 1])
def test_the_parts_add_up(s, r):
    report, _, _ = open_link(f"/near_far?s={s}&r={r}&boundary=wave")
    parts = report.near_risk + report.far_risk - report.overlap_risk + report.uncovered_risk
    assert parts == pytest.approx(report.excess_risk)


def test_it_opens_where_both_parts_carry_risk_and_the_chart_is_not_flat():
    report, _, _ = open_link("/near_far")
    assert report.r >= report.s
    assert min(report.near_risk, report.far_risk) > 0.2 * report.excess_risk
    valid = report.parts[report.parts["r"] >= report.s / 2]
    assert np.ptp(valid[["near", "far"]], axis=0).min() > 0.3 * report.excess_risk


def test_the_map_marks_the_wrong_cells_and_colours_the_parts():
    report, _, (figure, _) = open_link("/near_far?s=0.25&r=0.13&n=100&boundary=corner")
    cells = report.cells
    x1, x2 = ((cells[axis].to_numpy() + 0.5) * 0.25 - 1 for axis in "ij")
    assert 0 < cells["wrong"].sum() < len(cells)
    assert (shows_near(figure, x1, x2, style.ALERT) == cells["wrong"]).all()
    right = ~cells["wrong"].to_numpy()
    near_only = shows(figure, x1, x2, trace(figure, "near only").marker.color)
    assert (near_only == (cells["near"] & ~cells["far"]))[right].all()


@pytest.mark.parametrize("boundary", ["line", "wave", "circle", "checker", "spline", "formula"])
def test_the_dashed_lines_lie_at_their_distances(boundary):
    report, _, (figure, _) = open_link(f"/near_far?boundary={boundary}&r=0.12")
    for dash, distance in (("dash", 0.12), ("dot", 0.36)):
        (line,) = (one for one in figure.data if not one.name and one.line.dash == dash)
        points = np.column_stack([line.x, line.y])
        found = report.P.distance(points[np.isfinite(points[:, 0])])
        assert found == pytest.approx(np.full(len(found), distance), abs=0.02)


def test_the_map_refuses_cells_of_another_side():
    report, _, _ = open_link("/near_far?s=0.25")
    with pytest.raises(core.InputError, match="cells must have the split's 16 rows"):
        core.plot.split_map(report.P, core.near_far_split(report.P, 0.5, 0.3), report.cells)
