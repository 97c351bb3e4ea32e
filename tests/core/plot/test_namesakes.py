"""A plot takes the result of the function in `core` that has its name."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import core

P = core.MarginDistribution()
OWN_METHOD = replace(core.METHODS["histogram"], key="own", name="My rule", colour="#123456")


def race():
    return core.race(P, ns=[30, 120], methods=["histogram", OWN_METHOD], repeats=3)


def figure3_rows():
    """Penalties of exactly (1 + log p)/n, at values of p that are not the paper's."""
    levels = {"repetition": range(2), "design": (1, 2), "n": (50, 100), "p": (5, 20, 80)}
    rows = pd.MultiIndex.from_product(levels.values(), names=list(levels)).to_frame(index=False)
    return rows.assign(noise=1.0, penalty=(1 + np.log(rows["p"])) / rows["n"], leaves=2, root=False)


ARGUMENTS = {
    "decision_regions": lambda: (P, 30, ["histogram"]),
    "figure3_decay": lambda: (figure3_rows(),),
    "figure3_lines": lambda: (figure3_rows(),),
    "learnt_boundary": lambda: (P, core.exact_learning_curve(P, [100]).iloc[0]),
    "measured_slopes": lambda: (core.learning_curves({1: P}, [10, 30], ["histogram"]).run(),),
    "points_needed": lambda: (P, 0.05, 0.5),
    "race": lambda: (P, [30, 120], 2, ["histogram"]),
    "race_slopes": lambda: (race().run(),),
    "risk_against_s": lambda: (P, 100, [0.25, 0.5]),
}


@pytest.mark.parametrize("name", sorted({*core.__all__} & {*core.plot.__all__}))
def test_a_plot_takes_the_result_of_its_namesake(name):
    result = getattr(core, name)(*ARGUMENTS[name]())
    leading = [P] if name in ("decision_regions", "learnt_boundary") else []  # Maps take P first.
    figure = getattr(core.plot, name)(*leading, result)
    assert any(np.isfinite(np.array(trace.y, float)).any() for trace in figure.data)


def test_points_needed_marks_its_own_n_and_target_on_its_curve():
    needed = core.points_needed(P, 0.05, s=0.5)
    figure = core.plot.points_needed(needed)
    target, curve, marker = figure.data
    assert (*target.y, *marker.x, *marker.y) == (0.05, 0.05, needed.n, 0.05)
    assert curve.y == pytest.approx([core.expected_excess_risk(P, int(n), 0.5) for n in curve.x])
    assert figure.to_json() == core.plot.points_needed(needed.curve, needed.n, 0.05).to_json()


def test_points_needed_marks_no_n_that_does_not_reach_the_drawn_target():
    never = core.points_needed(core.MarginDistribution(gamma=0), 0.01, s=0.5)
    assert not core.plot.points_needed(never).layout.annotations
    reached = core.points_needed(P, 0.05, s=0.5)
    assert not core.plot.points_needed(reached, excess_risk=0.001).layout.annotations


def test_slopes_are_drawn_as_their_rows_are_with_names_and_colours():
    rows = race().run()
    figure = core.plot.race_slopes(core.race_slopes(rows))
    assert figure.to_json() == core.plot.race_slopes(rows).to_json()
    assert figure.to_json() == core.plot.race_slopes(race()).to_json()
    assert "My rule" in figure.layout.annotations[1].text
    assert figure.data[-1].marker.color == "#123456"
    with pytest.raises(core.InputError, match="each race by itself"):
        core.plot.race_slopes(pd.concat([core.race_slopes(rows)] * 2))


def test_figure3_lines_alone_span_the_p_that_they_were_fitted_on():
    figure = core.plot.figure3_lines(core.figure3_lines(figure3_rows()))
    lines = [trace for trace in figure.data if trace.mode == "lines" and not trace.name]
    assert [list(line.x) for line in lines] == [[5, 80]] * 4
    assert lines[0].y == pytest.approx((1 + np.log([5, 80])) / 50)
    assert not any(trace.mode == "markers" for trace in figure.data)
    assert core.plot.figure3_lines(core.figure3_lines(figure3_rows()[:1])).layout.title.text
