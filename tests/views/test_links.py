"""Share links are a released interface. Never edit a link in `released_links.json`; add one."""

import json
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core
from ui import controls, links
from ui.compute import compute
from ui.topics import CONTROLS, TOPICS
from ui.views import histogram

RELEASED = json.loads(Path(__file__).with_name("released_links.json").read_text(encoding="utf-8"))


def follow(address):
    parts = urlsplit(address)
    topic = next(topic for topic in TOPICS if topic.slug == parts.path.strip("/"))
    link = links.read(topic, dict(parse_qsl(parts.query, keep_blank_values=True)))
    return next(view for view in topic.views if view.key == link.view), link


@pytest.mark.parametrize("released", RELEASED, ids=lambda one: one["link"].split("&")[0])
def test_a_released_link_gives_the_same_numbers(released):
    view, link = follow(released["link"])
    assert not link.notices
    assert view.inputs & set(CONTROLS) <= set(link.values)
    if "sums" in released:
        table = compute(view, links.STARTING_VALUES | link.values).table
        sums = {column: table[column].sum() for column in released["sums"]}
        assert sums == pytest.approx(released["sums"], rel=5e-3)


def test_every_view_has_a_released_link():
    covered = {follow(released["link"])[0] for released in RELEASED}
    assert covered == {view for topic in TOPICS for view in topic.views}


def test_a_link_means_what_it_spells():
    _, link = follow(
        "/histogram?view=cells&gamma=0.5&alpha=2&boundary=corner&corner_x1=0.1&corner_x2=-0.3"
        "&contrast=0.8&width=0.4&d=3&noise=0.5,-0.5,0.3,1,4_0,0,0.2,0.5,2&n=123&s=0.123&seed=7"
    )
    regions = core.NoiseRegion((0.5, -0.5), 0.3, 1, 4), core.NoiseRegion((0, 0), 0.2, 0.5, 2)
    P = core.MarginDistribution(core.Corner((0.1, -0.3)), 2, 0.5, 0.8, 0.4, 3, regions)
    risk = core.excess_risk(P, core.HistogramRule(0.123).fit(*P.sample(123, seed=7))).value
    result = compute(histogram.CELLS, links.STARTING_VALUES | link.values)
    assert result.P == P
    assert result.report.excess_risk == pytest.approx(risk, rel=1e-3)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("gamma", "nan"), ("gamma", "inf"), ("gamma", ""), ("gamma", "1,5"), ("alpha", "0"),
        ("n", "200001"), ("n", "10.5"), ("d", "11"), ("seed", "-1"), ("seed", "9" * 5000),
        ("boundary", "spiral"), ("noise", "1,2"), ("noise", "0,0,0.3,2,4"), ("penalty", "-1"),
        ("noise", "_".join(["0,0,0.3,1,4"] * 7)), ("rates", "histogram,best"),
    ],
    ids=lambda part: part[:12],
)  # fmt: skip
def test_a_bad_value_falls_back_with_a_notice_that_names_it(name, text):
    link = links.read(histogram.TOPIC, {name: text})
    assert link.values == {name: CONTROLS[name].default}
    (notice,) = link.notices
    assert f"`{name}`" in notice
    assert len(notice) < 500


def test_letter_case_and_spaces_do_not_matter():
    link = links.read(histogram.TOPIC, {"Boundary": " Circle", "N": "1e3", "VIEW": "Cells"})
    assert (link.values, link.view) == ({"boundary": "circle", "n": 1000}, "cells")


def test_a_notice_keeps_the_link_s_text_as_text():
    (notice,) = links.read(histogram.TOPIC, {"gamma": "`![x](y)\n# z"}).notices
    assert "`` `![x](y) # z ``" in notice


NUMBERS = st.floats(-5, 5).map(repr) | st.integers(-2, 300_000).map(str)
TEXTS = st.text() | NUMBERS | st.lists(NUMBERS, min_size=5, max_size=5).map(",".join)


@settings(derandomize=True, deadline=None, database=None)
@given(st.dictionaries(st.sampled_from([*links.STARTING_VALUES, "view"]) | st.text(), TEXTS))
def test_any_query_gives_settings_that_survive_a_round_trip(query):
    chosen = links.STARTING_VALUES | links.read(histogram.TOPIC, query).values
    address = links.address("http://host/", histogram.TOPIC, links.query(histogram.CELLS, chosen))
    _, again = follow(address)
    assert not again.notices
    assert again.values.items() <= chosen.items()
    assert controls.distribution(links.STARTING_VALUES | again.values) == controls.distribution(
        chosen
    )
