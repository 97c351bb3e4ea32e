"""What holds for every view, at its defaults, at the corners and at seeded random settings."""

import contextlib
import io
import itertools
import random
import re

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import core
from core.plot import motion
from ui import compute, links, script, sweeps
from ui.control_types import REGION_PARTS, Choice, Ladder, Number, Seed, Several, region_from
from ui.topics import CONTROLS, DEFAULTS, TOPICS
from ui.view import Result

VIEWS = {f"{topic.slug or 'home'}-{view.key}": view for topic in TOPICS for view in topic.views}
every_view = pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)

CRITICAL = core.NoiseRegion((0.3, -0.5), 0.5, 1.0, 16.0)
CORNERS = [
    {"gamma": 0.0, "alpha": 0.2, "n": 4, "contrast": 1.0, "boundary": "circle"},
    {"gamma": 4.0, "alpha": 4.0, "contrast": 0.1, "width": 1.5, "s": 1.0, "r": 1.0},
    {"s": 0.02, "r": 0.01, "d": 10, "boundary": "checker", "n": 50},
    {"noise": (CRITICAL, CRITICAL), "gamma": 0.0},
    {"noise": (core.NoiseRegion((0.0, 0.11)), CRITICAL)},
    {"line_slope": 0.0, "line_offset": 0.0, "gamma": 0.0, "contrast": 1.0, "n": 2000},
    # One class, of each kind:
    {"boundary": "circle", "circle_radius": 0.15, "alpha": 4.0, "contrast": 1.0, "n": 10},
    {"line_slope": 0.0, "line_offset": -0.8, "alpha": 4.0, "contrast": 1.0, "n": 10},
]


def random_settings(rng):
    def value(control):
        match control:
            case Number(low=low, high=high, step=step):
                inside = round(low + step * rng.randint(0, round((high - low) / step)), 10)
                return rng.choice([low, high, inside, inside])
            case Ladder(rungs=rungs):
                return rng.choice(rungs[: 2 * len(rungs) // 3])
            case Choice(options=options):
                return rng.choice(list(options))
            case Several(options=options):
                return tuple(key for key in options if rng.random() < 0.6)
            case Seed():
                return rng.randrange(Seed.COUNT)
        return control.default

    regions = [region_from([value(part) for part in REGION_PARTS]) for _ in range(rng.randrange(3))]
    chosen = {name: value(control) for name, control in CONTROLS.items()}
    return chosen | {"noise": tuple(regions), "penalty": rng.choice([None, 0.0, 0.01, 1.0])}


def run(view, settings, chunks=2):
    """The view's result; of a study, after its first chunks. None if the view declines."""
    given = compute.inputs(settings)
    if view.unavailable and view.unavailable(Result(**given)):
        return None
    if view.study is None:
        return compute.compute(view, settings)
    study = compute.study(view, settings)
    rows = pd.concat(itertools.islice(study, chunks), ignore_index=True)
    return compute.summarise(view, settings, rows)


def strings_in(part):
    if isinstance(part, dict):
        part = [item for name, item in part.items() if name not in ("source", "bdata")]
    if isinstance(part, list | tuple):
        return [text for item in part for text in strings_in(item)]
    return [part] if isinstance(part, str) else []


def check(view, settings):
    result = run(view, settings)
    if result is None:
        return
    figures = [chart(result).to_dict() for chart in view.charts]
    words = [view.takeaway(result), view.details(result) if view.details else ""]
    for text in [*words, *strings_in(figures)]:
        assert not re.search(r"\b(nan|NaN|None|inf)\b", text), (text, settings)
    for figure in figures:
        for name in ("xaxis", "yaxis"):
            assert np.isfinite(figure["layout"][name].get("range", [])).all(), settings
    risks = result.table.filter(regex="risk|cost|approximation|^near$|^far$").select_dtypes(
        "number"
    )
    assert not (risks < 0).any(axis=None), settings
    assert not (risks > 1 + 1e-9).any(axis=None), settings


@every_view
def test_corners(view):
    for corner in CORNERS if "P" in view.inputs else []:
        check(view, DEFAULTS | corner)
    check(view, DEFAULTS)


@every_view
def test_random_settings(view):
    rng = random.Random(view.key)
    for _ in range(2 if view.study else 5):
        check(view, random_settings(rng))


@every_view
def test_figures_are_valid_plotly(view):
    result = run(view, DEFAULTS)
    for chart in view.charts:
        validated = go.Figure(motion.enlarged(chart(result), 1.4).to_dict())
        assert validated.data


@every_view
def test_a_link_carries_every_setting_that_the_view_reads(view):
    carried = set(links.query(view, links.STARTING_VALUES))
    assert view.inputs & set(CONTROLS) <= carried


@every_view
def test_the_shown_code_reproduces_the_numbers(view, monkeypatch):
    noise = (core.NoiseRegion((0.5, -0.6), depth=0.6),)
    settings = DEFAULTS | {"gamma": 0.65, "boundary": "corner", "seed": 3, "noise": noise}

    def first_chunks(study):
        return pd.concat(itertools.islice(study, 2), ignore_index=True)

    monkeypatch.setattr("core.studies.study.Study.run", first_chunks)
    names, printed = {}, io.StringIO()
    with contextlib.redirect_stdout(printed):
        exec(script.script(view, settings), names)
    pd.testing.assert_frame_equal(names["table"], run(view, settings).table, check_exact=True)
    assert printed.getvalue().strip() == str(names["table"]).strip()


@pytest.mark.parametrize(
    ("view", "sweep"),
    [(view, sweep) for view in VIEWS.values() for sweep in view.sweeps],
    ids=lambda part: getattr(part, "key", None) or part.control.name,
)
def test_a_sweep_has_a_picture_and_a_caption_for_each_frame(view, sweep):
    frames = go.Figure(sweeps.sweep_figure(view, sweep, DEFAULTS).to_dict()).frames
    assert len({frame.layout.title.text for frame in frames}) == len(frames) >= 10
    assert len({frame.layout.images[-1].source for frame in frames}) >= 10
    with pytest.raises(ValueError, match="Lower n"):
        sweeps.sweep_figure(view, sweep, DEFAULTS | {"n": 200_000})


def test_no_two_controls_share_a_name():
    declared = {one for view in VIEWS.values() for one in (*view.controls, *view.more)}
    assert len({control.name for control in declared}) == len(declared)


def test_presets_hold_only_values_that_a_link_can_carry():
    for view in VIEWS.values():
        for name, value in [
            item for one in (*view.presets, *view.other_runs) for item in one.values.items()
        ]:
            assert CONTROLS[name].parse(CONTROLS[name].spell(value)) == value
