"""A figure is constructed lazily, and is then a Plotly figure like any other."""

import copy
import inspect
import pickle
import re

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import core
from core.plot import style
from tests.paths import ROOT

VALUES = np.arange(3.0)


def chart(**layout):
    line = style.line(VALUES, VALUES, "a line", style.GREY)
    return style.fixed_margin_figure([line], style.axis("x"), style.axis("y"), **layout)


def test_parts_are_not_copied():
    assert style.parts(chart())["data"][0]["x"] is VALUES


def test_parts_follow_a_change_that_spares_other_figures():
    changed = chart(title="old").update_layout(title="new").update_traces(hoverinfo="x")
    assert style.parts(changed)["layout"]["title"]["text"] == "new"
    assert style.parts(changed)["data"][0]["hoverinfo"] == "x"
    assert chart(title="old").layout.title.text == "old"


@pytest.mark.parametrize(
    "clone", [copy.deepcopy, go.Figure, lambda f: pickle.loads(pickle.dumps(f))]
)
def test_an_unused_figure_can_be_copied(clone):
    assert clone(chart(title="t")).to_json() == chart(title="t").to_json()


def test_a_figure_is_validated_when_it_is_used():
    with pytest.raises(ValueError, match="no_such_setting"):
        chart(no_such_setting=1).to_json()
    assert not hasattr(chart(), "no_such_attribute")


def test_each_line_of_a_title_gets_room():
    tops = [style.parts(chart(title=one))["layout"]["margin"]["t"] for one in ("", "a", "a<br>b")]
    assert np.diff(tops).min() > style.FONT_SIZE + 1


def test_the_calls_in_the_manual_exist_with_those_first_parameters():
    manual = (ROOT / "docs" / "plots.md").read_text(encoding="utf-8")
    listed = dict(re.findall(r"^\| `(\w+)\((.*?)\)` \|", manual, re.MULTILINE))
    assert "eta" in listed
    for name, parameters in listed.items():
        taken = ", ".join(inspect.signature(getattr(core.plot, name)).parameters)
        assert taken.startswith(parameters), name


def test_whole_numbers_may_be_given_as_floats():
    for leaves, p in ((3, 2), (4, 5)):
        as_floats = core.plot.tree_classes(float(leaves), float(p))
        assert as_floats.to_json() == core.plot.tree_classes(leaves, p).to_json()
    table = pd.DataFrame({"n": [10, 10**4], "floor": 0.1, "histogram": 0.2, "window": 0.3})
    assert core.plot.floor_curves(table, 1e3).layout.annotations[0].text == "n = 1,000"
