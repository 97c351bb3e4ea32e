"""A view can build its chart beside itself, with nothing added to `core.plot`."""

import sys
from dataclasses import dataclass

import pandas as pd
import plotly.graph_objects as go
import pytest

import core
from core.plot import style
from margin_lab.frames import drawing
from margin_lab.model import controls, script
from margin_lab.model.view import View, call
from margin_lab.views.catalogue import DEFAULTS
from tests.margin_lab.views.test_every_view import run_script

SIDES = (0.25, 0.5, 1.0)


@dataclass(frozen=True, kw_only=True)
class SharesReport:
    table: pd.DataFrame
    n: int


def estimation_shares(P: core.PlanarDistribution, n: int) -> SharesReport:
    table = core.risk_against_s(P, n, SIDES)
    return SharesReport(table=table.assign(share=table["estimation"] / table["excess_risk"]), n=n)


def share_chart(report: SharesReport) -> core.plot.Figure:
    return style.fixed_margin_figure(
        [style.line(report.table["s"], report.table["share"], "estimation", style.VIOLET)],
        style.log_axis("s", SIDES),
        style.axis("share of the excess risk", range=[0, 1]),
        title=f"With {report.n} points",
    )


VIEW = View(
    key="shares",
    title="Shares",
    compute=estimation_shares,
    plots=(share_chart,),
    sentence=lambda report: "",
    formula="",
    controls=(controls.N,),
)


def test_its_frame_is_drawn_without_constructing_a_plotly_figure(monkeypatch):
    monkeypatch.setattr(go.Figure, "__init__", lambda *_: pytest.fail("Plotly was called."))
    report = call(VIEW.compute, DEFAULTS)
    (chart,) = drawing.drawn(VIEW, report)["charts"]
    assert list(chart["data"][0]["y"]) == report.table["share"].tolist()


def test_code_gives_a_script_that_builds_the_same_figure(monkeypatch):
    # Code writes out the definitions of the dashboard's own modules, so this one poses as a view.
    name = "margin_lab.views.shares"
    monkeypatch.setitem(sys.modules, name, sys.modules[__name__])
    for definition in (SharesReport, estimation_shares, share_chart):
        monkeypatch.setattr(definition, "__module__", name)
    text = script.script(VIEW, DEFAULTS)
    assert "def share_chart" in text
    assert "margin_lab" not in text
    names, _ = run_script(text)
    assert names["figures"][0].to_json() == share_chart(call(VIEW.compute, DEFAULTS)).to_json()


def test_core_plot_does_not_grow():
    """A new chart belongs beside its view. Raise this number only for a plot of general use,
    or for a map of the square: Code shows only public calls, and a map's image layers are private.
    """
    assert len({*core.plot.__all__} - {"Figure", "style"}) <= 52
