"""Slopes beside their guarantees, and the figure for a paper that the docs show."""

import re
from pathlib import Path

import numpy as np
import plotly.io
import pytest
from sklearn.linear_model import LogisticRegression

import core
from harness.browser import MISSING, find_chromium

P = core.MarginDistribution()
NOISY = core.MarginDistribution(noise=(core.NoiseRegion((0.5, -0.5), 0.3, 1.0),))


def race(P):
    methods = {"histogram": "histogram", "cells": "partitioning", "svm": LogisticRegression()}
    return core.race(P, ns=[30, 120], repeats=2, methods=methods).run()


def marks(rows, guarantees):
    """The marked exponents, by the row of the chart."""
    traces = core.plot.race_slopes(rows, guarantees).select_traces(
        {"name": "guarantee, where it applies"}
    )
    return {int(y): x for trace in traces for x, y in zip(trace.x, trace.y, strict=True)}


def test_a_table_marks_the_rate_of_each_record_and_a_dict_goes_by_name():
    rows, table = race(P), core.guarantees(P)
    assert marks(rows, table) == pytest.approx({0: 4 / 9, 1: 1 / 3})
    assert marks(rows, {"histogram": 0.444, "cells": np.nan, "svm": 0.4}) == {0: 0.444, 2: 0.4}
    by_hand = rows.loc[rows["method"] == "histogram", ["method", "n", "repeat", "excess_risk"]]
    assert marks(by_hand, table) == pytest.approx({0: 4 / 9})
    assert marks(by_hand, core.guarantees(NOISY)) == {}
    for bad in (0.4, table[["key", "exponent"]], {"svm": "fast"}):
        with pytest.raises(core.InputError, match="guarantee"):
            marks(rows, bad)


@pytest.mark.parametrize("summary", [lambda rows: rows, core.race_means, core.race_slopes])
def test_under_critical_noise_no_call_marks_a_rate_that_needs_lower_control(summary):
    rows, table = summary(race(NOISY)), core.guarantees(NOISY)
    exponents = table.set_index("key")["exponent"]
    assert marks(rows, table) == {1: exponents["plug_in"]}
    for given in (exponents, exponents.to_dict(), core.rate_exponents(1, 1, 2), core.guarantees(P)):
        assert not {0, 2} & set(marks(rows, given))
    assert "does not apply" in core.plot.race_slopes(rows, exponents).layout.annotations[0].text


def test_slopes_stand_at_the_parameter_with_their_intervals_and_guarantees():
    gammas = [0.5, 1, 2]
    rows = race({f"γ = {one}": core.MarginDistribution(gamma=one) for one in gammas[::-1]})
    figure = core.plot.measured_slopes(rows)
    assert figure.to_json() == core.plot.measured_slopes(rows, against="gamma").to_json()
    _, _, guarantee, cells, own, key = figure.data
    slopes = core.race_slopes(rows).query("method == 'cells'")[::-1]
    assert list(cells.x) == list(guarantee.x) == gammas
    assert cells.y == pytest.approx(slopes["slope"].to_numpy())
    assert cells.y + cells.error_y.array == pytest.approx(slopes["high"].to_numpy())
    assert cells.y - cells.error_y.arrayminus == pytest.approx(slopes["low"].to_numpy())
    assert guarantee.y == pytest.approx([1 / 3, 1 / 3, np.nan], nan_ok=True)  # Hölder needs γ ≤ 1.
    assert (own.name, key.name) == ("svm", "guarantee, where it applies")


def test_names_are_categories_and_a_short_curve_is_marked():
    rows = race({"<b>clean": P, "noisy": NOISY})
    slopes = core.measured_slopes(rows).query("method == 'histogram'").assign(n_max=[120, 60])
    figure = core.plot.measured_slopes(slopes)
    assert figure.layout.xaxis.ticktext == ("&lt;b&gt;clean", "noisy")
    assert np.isnan(figure.data[0].y).tolist() == [False, True]
    assert figure.data[1].marker.symbol == ("square", "square-open")
    assert list(core.plot.measured_slopes(slopes.assign(q=[1, 0.5]), "q").data[1].x) == [0.5, 1]
    for call, message in [
        (lambda: core.plot.measured_slopes(rows, "gamma"), "against must be one of"),
        (lambda: core.plot.measured_slopes(race(P)), "dict of distributions"),
        (lambda: core.plot.race_slopes(rows), "plot.measured_slopes"),
    ]:
        with pytest.raises(core.InputError, match=message):
            call()


def test_the_script_in_the_docs_writes_a_pdf_and_an_svg(unavailable, tmp_path, monkeypatch):
    if (browser_path := find_chromium()) is None:
        unavailable(MISSING)
    guide = (Path(__file__).parents[3] / "docs" / "studies.md").read_text(encoding="utf-8")
    (script,) = re.findall(r"```python\n(import core\n.*?)```", guide, re.DOTALL)
    assert len(script.splitlines()) <= 10
    whole = core.learning_curves
    monkeypatch.setattr(
        core, "learning_curves", lambda P, ns, rules: whole(P, [10, 30], rules, repeats=2)
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BROWSER_PATH", browser_path)
    (tmp_path / "empty.js").touch()  # Kaleido would otherwise fetch MathJax from the internet.
    monkeypatch.setattr(plotly.io.defaults, "mathjax", str(tmp_path / "empty.js"))
    exec(script, {})
    assert Path("slopes.pdf").read_bytes().startswith(b"%PDF")
    assert "guarantee, where it applies" in Path("slopes.svg").read_text(encoding="utf-8")
