"""Summaries and charts use all of a table, or refuse it. They never pool or drop rows unsaid."""

import numpy as np
import pandas as pd
import pytest

import core

P, OTHER = core.MarginDistribution(), core.MarginDistribution(gamma=2)
METHODS = ["histogram", "tv_histogram"]
TAKE_MEANS = [core.race_means, core.race_slopes, core.plot.race, core.plot.race_slopes]
TAKE_ROWS = [*TAKE_MEANS, core.race_ranking, core.plot.curve]


def run(P=P, ns=(30, 60), methods=METHODS, seed=0):
    return core.race(P, ns, 2, methods, seed).run()


@pytest.fixture(scope="module")
def rows():
    return run()


def test_a_curve_of_means_has_every_method(rows):
    figure = core.plot.curve(core.race_means(rows), guides=False)
    drawn = figure.select_traces({"mode": "lines+markers"})
    for trace, key in zip(drawn, METHODS, strict=True):
        method, own = core.METHODS[key], rows[rows["method"] == key]
        assert (trace.name, trace.marker.color) == (method.name, method.colour)
        assert trace.y == pytest.approx(own.groupby("n")["excess_risk"].mean().to_numpy())
    assert len(core.plot.curve_slopes({"A": core.race_means(rows)}).data) == len(METHODS)


def test_two_risks_at_one_place_are_no_curve(rows):
    sides = core.risk_against_s(P, 100, [0.5, 1])
    for draw in (
        lambda: core.plot.curve(rows),
        lambda: core.plot.curve_slopes(rows),
        lambda: core.plot.points_needed(core.race_means(rows), None),
        lambda: core.plot.risk_against_s(pd.concat([sides, sides.assign(excess_risk=0.5)])),
    ):
        with pytest.raises(core.InputError, match="more than one row for"):
            draw()


def test_means_give_the_same_slopes_and_charts_as_their_rows(rows):
    means = core.race_means(rows)
    assert len(core.race_slopes(means)) == len(METHODS)
    for summary in (core.race_means, core.race_slopes):
        pd.testing.assert_frame_equal(summary(means), summary(rows))
    for chart in (core.plot.race, core.plot.race_slopes):
        assert chart(means).to_json() == chart(rows).to_json()
    with pytest.raises(core.InputError, match="not means"):
        core.race_ranking(means)
    with pytest.raises(core.InputError, match="without the spread"):
        core.race_slopes(rows.groupby(["method", "n"], as_index=False).mean(numeric_only=True))


@pytest.mark.parametrize("call", TAKE_ROWS)
def test_races_on_two_distributions_are_not_pooled(rows, call):
    for other in (run(OTHER, seed=1), run(OTHER, ns=[120, 240])):
        for joined in ([rows, other], map(core.race_means, [rows, other])):
            with pytest.raises(core.InputError, match="different distributions"):
                call(pd.concat(joined))


def test_functions_are_told_apart_by_their_values():
    def label(level):
        Q = core.CustomDistribution(lambda X: np.where(X[:, 0] > 0, level, 0.1))
        return run(Q, [10], ["tv_histogram"])["distribution"][0]

    assert label(0.9) == label(0.9) != label(0.8)


def test_other_seeds_add_samples_and_the_same_seed_does_not(rows):
    assert set(core.race_ranking(pd.concat([rows, run(seed=1)]))["repeats"]) == {4}
    for joined in ([rows, rows], [core.race_means(rows)] * 2):
        with pytest.raises(core.InputError, match="more than one row for method = histogram"):
            core.race_slopes(pd.concat(joined))


def test_two_distributions_under_two_names_are_drawn_but_not_ranked(rows):
    joined = pd.concat([rows, run(OTHER, methods={"γ = 2": "histogram"})])
    assert core.race_slopes(joined)["method"].tolist() == [*METHODS, "γ = 2"]
    with pytest.raises(core.InputError, match="different distributions"):
        core.race_ranking(joined)


def test_other_studies_are_not_pooled():
    one, other = (core.bridge_study(P, n, ds=[20, 30], repetitions=1).run() for n in (20, 40))
    designs = core.QuadrantDesign(2, 0.1), core.QuadrantDesign(2, 0.2)
    noises = core.figure3_study(core.Figure3Setting(designs, (10, 20), (3,), 1)).run()
    for call in (
        lambda: core.bridge_means(pd.concat([one, other])),
        lambda: core.bridge_trends(pd.concat([one, other])),
        lambda: core.plot.bridge_risks(pd.concat(map(core.bridge_means, [one, other]))),
        lambda: core.plot.figure3_lines(core.figure3_means(noises), core.figure3_lines(noises)),
        lambda: core.plot.figure3_decay(core.figure3_decay(noises)),
    ):
        with pytest.raises(core.InputError, match="more than one row for"):
            call()
