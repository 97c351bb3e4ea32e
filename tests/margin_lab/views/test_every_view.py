"""What holds for every view, at its defaults, at the corners and at seeded random settings."""

import ast
import contextlib
import io
import json
import random
import re

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import core
from core.data import to_csv
from margin_lab.frames import drawing
from margin_lab.model import links, reports, script
from margin_lab.model.view import parameters
from margin_lab.views import catalogue
from tests.margin_lab.views.every import (
    every_view,
    first_chunks,
    frame_key_of,
    random_query,
    report_of,
    rows_of,
)

VIEWS = [view for topic in catalogue.TOPICS for view in topic.views]
CRITICAL = "0.3,-0.5,0.5,1,16"
CORNERS = [
    "gamma=0&alpha=0.2&n=4&contrast=1&boundary=circle",
    "gamma=4&alpha=4&contrast=0.1&width=1.5&s=1&r=1",
    "s=0.02&r=0.01&d=10&boundary=checker&n=50",
    f"noise={CRITICAL}_{CRITICAL}&gamma=0",
    f"noise=0,0.11,0.35,1,4_{CRITICAL}",
    "line_slope=0&line_offset=0&gamma=0&contrast=1&n=2000",
    # One class, of each kind:
    "boundary=circle&circle_radius=0.15&alpha=4&contrast=1&n=10",
    "line_slope=0&line_offset=-0.8&alpha=4&contrast=1&n=10",
    "boundary=spline&spline=-0.5,0.9_0.2,-0.7_0.3,0.4",
]
TYPED = "boundary=formula&eta=0.1%2B0.8*(x2>x1^2-0.4)&density=2%2Bx1"
UNUSUAL = "gamma=0.65&boundary=corner&seed=3&noise=0.5,-0.6,0.35,0.6,4&penalty=0.003"
STYLE_IMPORTS = ("from core.plot import style", "import core.plot.style as style")
PUBLIC_MODULES = {"core": core, "core.plot": core.plot, "style": core.plot.style}


def strings_in(part):
    if isinstance(part, dict):
        part = [item for name, item in part.items() if name != "source"]
    if isinstance(part, list):
        return [text for item in part for text in strings_in(item)]
    return [part] if isinstance(part, str) else []


def check_for_every_reader(chart, address):
    """Each curve has a name to read out, and each map its values. Text has the page's colour."""
    layout, meta = chart["layout"], chart["layout"].get("meta", {})
    if layout.get("images"):
        assert meta.keys() & {"grid", "readings", "spots"}, address
    for trace in chart["data"]:
        is_guide = trace.get("hoverinfo") == "skip"
        assert is_guide or trace.get("name") or "name" in trace.get("meta", {}), address
    for label in layout["annotations"]:
        assert "color" not in label.get("font", {}) or "bgcolor" in label, address


def check(address):
    """The frame is well formed, and the risks in its tables are risks."""
    frame_key = frame_key_of(address)
    try:
        (report,) = frame_key.reports(rows_of(frame_key))
    except core.InputError:
        assert "unavailable" in frame_key.frame(), (frame_key.frame(), address)
        return None
    frame = json.loads(drawing.to_json(drawing.drawn(frame_key.view, report)))
    for text in strings_in(frame):
        assert not re.search(r"\b(nan|NaN|None|inf)\b", text), (text, address)
    for chart in frame["charts"]:
        for axis in ("xaxis", "yaxis"):
            assert None not in chart["layout"][axis].get("range", []), address
        check_for_every_reader(chart, address)
    for table in reports.tables(report).values():
        named = table.filter(regex="risk|cost|^approximation$|^near$|^far$")
        risks = named.select_dtypes("number")
        assert not ((risks < 0) | (risks > 1 + 1e-9)).any(axis=None), address
    return frame


@every_view
def test_corners(address):
    for corner in CORNERS if "P" in frame_key_of(address).view.inputs else []:
        check(f"{address}&{corner}")


@every_view
def test_random_settings(address):
    view = frame_key_of(address).view
    rng = random.Random(view.key)
    for _ in range(2 if view.study or view.slow is True else 5):
        check(f"{address}&{random_query(view, rng)}")


@every_view
def test_a_typed_eta_is_drawn_or_the_page_says_why_not(address):
    frame_key = frame_key_of(f"{address}&{TYPED}")
    if frame_key.view.needs_exponents:
        assert "typed η declares none" in frame_key.frame()["unavailable"]
    else:
        assert check(f"{address}&{TYPED}") or frame_key.frame()["unavailable"]


@every_view
def test_it_opens_on_titled_and_valid_charts(address):
    view, report = frame_key_of(address).view, report_of(address)
    for plot in view.plots:
        figure = go.Figure(plot(report).to_dict())
        assert figure.data
        assert figure.layout.title.text


@every_view
def test_each_draft_is_a_whole_frame(address):
    for draft in range(len(frame_key_of(address).view.drafts)):
        frame = frame_key_of(address, draft).frame()
        assert frame["sentence"]
        assert len(frame["charts"]) == len(frame_key_of(address).view.plots)


@every_view
def test_a_link_carries_every_setting_that_the_view_reads(address):
    _, link = catalogue.follow(address)
    assert link.view.inputs & set(catalogue.CONTROLS) <= set(link.query())
    for function in filter(None, (link.view.compute, link.view.study)):
        required = {name for name, one in parameters(function).items() if one.default is one.empty}
        assert required <= {"P", "rows", *link.query()}


def numbers_in(text):
    """Each number of a sentence, with half a unit of its last digit."""
    raised = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
    text = re.sub(
        r"\$.*?\$|\(\d+(\.\d+)?\)|(Lemma|Theorem|Figure|Fig\.|Proposition) [\d.]+", "", text
    )
    pattern = (
        r"(?<![\w.^/])([0-9][0-9,]*(?:\.[0-9]+)?)(?:×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+))?(%?)(?![⁻⁰-⁹¹²³/0-9])"
    )
    for digits, power, percent in re.findall(pattern, text):
        digits = digits.replace(",", "")
        scale = 10.0 ** (int(power.translate(raised) or 0) - 2 * len(percent))
        rounded = len(digits) - len(digits.rstrip("0")) if len(digits) > 3 else 0
        unit = 10.0 ** -len(digits.partition(".")[2]) if "." in digits else 10.0**rounded
        if "." in digits or power or float(digits) > 3:  # Labels and small counts are words.
            yield float(digits) * scale, 0.5001 * unit * scale


def test_numbers_are_found_in_a_sentence():
    found = numbers_in("Of 1,234 cells, 2.5×10⁻⁷ and 12.3%; by (44), Lemma 3.4, 10⁶ and +1 at 500.")
    assert [value for value, _ in found] == pytest.approx([1234, 2.5e-7, 0.123, 500])


def run_script(text):
    names, printed = {"__name__": __name__}, io.StringIO()
    with contextlib.redirect_stdout(printed):
        exec(text, names)
    return names, printed.getvalue()


@every_view
def test_the_shown_script_prints_the_sentence_s_numbers(address, monkeypatch):
    monkeypatch.setattr(core.Study, "run", first_chunks)
    frame_key, report = frame_key_of(f"{address}&{UNUSUAL}"), report_of(f"{address}&{UNUSUAL}")
    text = script.script(frame_key.view, frame_key.settings[0])
    names, printed = run_script(text)
    output = np.abs([float(one) for one in re.findall(r"\d+\.?\d*(?:e[-+]?\d+)?", printed)])
    sentence = frame_key.view.sentence(report)
    for value, tolerance in numbers_in(sentence):
        assert np.abs(output - value).min() <= tolerance, (value, sentence)
    assert frame_key.view.sentence(names["report"]) == sentence
    assert len(names["figures"]) == len(frame_key.view.plots)
    assert "..." not in printed


@every_view
def test_the_shown_script_uses_only_what_is_public(address):
    frame_key = frame_key_of(address)
    for node in ast.walk(ast.parse(script.script(frame_key.view, frame_key.settings[0]))):
        if isinstance(node, ast.ImportFrom | ast.Import):
            modules = [getattr(node, "module", None) or one.name for one in node.names]
            is_style = ast.unparse(node) in STYLE_IMPORTS
            assert is_style or not any(re.match(r"margin_lab\b|core\.", one) for one in modules)
        if isinstance(node, ast.Attribute):
            assert not re.match("_[a-z]", node.attr)
            owner = PUBLIC_MODULES.get(ast.unparse(node.value))
            assert owner is None or node.attr in owner.__all__


@every_view
def test_the_csv_holds_what_both_charts_draw(address):
    frame_key, report = frame_key_of(f"{address}&{UNUSUAL}"), report_of(f"{address}&{UNUSUAL}")
    table = pd.read_csv(io.BytesIO(to_csv(reports.as_one_table(report))))
    held = table.apply(pd.to_numeric, errors="coerce").to_numpy(float).ravel()
    held = np.unique(held[np.isfinite(held)])

    def is_held(values):
        values = pd.to_numeric(pd.Series(values, dtype=object), errors="coerce").dropna()
        forms = np.concatenate([held, 10 ** held[np.abs(held) < 300]])
        return len(values) > 0 and all(np.isclose(forms, one, 1e-6, 0).any() for one in values[::7])

    for plot in frame_key.view.plots:
        chart = json.loads(drawing.to_json(drawing.chart(plot(report))))
        for trace in chart["data"]:
            points = sum(value is not None for value in trace.get("y", []))
            is_data = trace.get("hoverinfo") != "skip" and "map" not in chart["layout"].get(
                "meta", {}
            )
            if is_data and points > 2 and trace["type"] in ("scatter", "bar"):
                along = "x" if trace.get("orientation") == "h" else "y"
                sideways = trace.get("mode") == "markers" and is_held(trace["x"])
                assert is_held(trace[along]) or sideways, (plot.__name__, trace.get("name"))
    assert len(held)


@pytest.mark.parametrize(
    ("topic", "view", "sweep"),
    [(t, v, sweep) for t in catalogue.TOPICS for v in t.views for sweep in v.sweeps],
    ids=lambda part: getattr(part, "key", None) or getattr(part, "slug", "sweep"),
)
def test_a_sweep_changes_the_picture(topic, view, sweep):
    address = f"/{topic.slug}?view={view.key}"
    values = sweep.values or view.stops(report_of(address)).values
    spelled = [sweep.control.spell(value) for value in values]
    assert [sweep.control.parse(text) for text in spelled] == list(values)
    some = spelled[0], spelled[len(spelled) // 2], spelled[-1]
    drawn = {frame_key_of(f"{address}&{sweep.control.name}={one}", 0).build() for one in some}
    assert len(drawn) == 3


def test_no_two_controls_share_a_name():
    declared = {
        one for view in VIEWS for one in (*view.controls, *view.more_controls, *view.link_controls)
    }
    for control in declared:  # A view may only change when a shared control shows.
        assert control.describe() == catalogue.CONTROLS[control.name].describe()


def test_presets_and_openings_hold_only_values_that_a_link_can_carry():
    for view in VIEWS:
        for values in (
            view.initial_settings,
            *(one.values for one in (*view.presets, *view.other_runs)),
        ):
            spelled = links.spelled((catalogue.CONTROLS[name] for name in values), values)
            assert links.parse(spelled, catalogue.CONTROLS) == (dict(values), [])
            assert set(values) <= {one.name for one in view.link_controls}
