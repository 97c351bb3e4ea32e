"""How links are read and written."""

from urllib.parse import parse_qsl

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core
from margin_lab.frames import pages
from margin_lab.views import catalogue
from tests.margin_lab.views.every import ADDRESSES, frame_key_of, report_of

HISTOGRAM = catalogue.find("histogram")


def test_a_link_means_what_it_spells():
    report = report_of(
        "/histogram?view=cells&gamma=0.5&alpha=2&boundary=corner&corner_x1=0.1&corner_x2=-0.3"
        "&contrast=0.8&width=0.4&d=3&noise=0.5,-0.5,0.3,1,4_0,0,0.2,0.5,2&n=123&s=0.123&seed=7"
    )
    regions = core.NoiseRegion((0.5, -0.5), 0.3, 1, 4), core.NoiseRegion((0, 0), 0.2, 0.5, 2)
    P = core.MarginDistribution(core.Corner((0.1, -0.3)), 2, 0.5, 0.8, 0.4, 3, regions)
    risk = core.excess_risk(P, core.HistogramRule(0.123).fit(*P.sample(123, seed=7))).value
    assert report.P == P
    assert report.excess_risk == pytest.approx(risk, rel=1e-3)


def test_a_spline_and_a_formula_mean_what_they_spell():
    curved = report_of("/margins?boundary=spline&spline=-1,0.2_0,-0.3_1,0.4").P
    assert curved.boundary == core.Spline(((-1, 0.2), (0, -0.3), (1, 0.4)))
    typed = report_of("/margins?boundary=formula&eta=(1%2Bx1*x2)/2&density=1%2Bx1^2").P
    assert typed.eta([[0.5, -0.4]]) == pytest.approx([0.4])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("gamma", "nan"), ("gamma", "inf"), ("gamma", ""), ("gamma", "1,5"), ("alpha", "0"),
        ("n", "200001"), ("n", "10.5"), ("d", "11"), ("seed", "-1"), ("seed", "9" * 5000),
        ("boundary", "spiral"), ("noise", "1,2"), ("noise", "0,0,0.3,2,4"), ("penalty", "-1"),
        ("noise", "_".join(["0,0,0.3,1,4"] * 7)), ("rates", "histogram,best"),
        ("spline", "0,0"), ("spline", "0,0_2,0"), ("eta", "x1+" * 400),
    ],
    ids=lambda part: part[:12],
)  # fmt: skip
def test_a_bad_value_falls_back_with_a_notice_that_names_it(name, text):
    link = catalogue.read(HISTOGRAM, {name: text})
    assert link.settings == catalogue.DEFAULTS
    (notice,) = link.notices
    assert f"`{name}`" in notice.cause
    assert len(notice.cause) < 400
    assert catalogue.KNOWN[name].spell(link.settings[name])[:40] in notice.fallback


def test_letter_case_and_spaces_do_not_matter():
    link = catalogue.read(HISTOGRAM, {"Boundary": " Circle", "N": "1e3", "VIEW": "Cells"})
    assert link.settings == catalogue.DEFAULTS | {"boundary": "circle", "n": 1000}
    assert not link.notices


def test_a_notice_keeps_the_link_s_text_as_text():
    query = {"gamma": "`![x](y)\n# z", "<img src=x>": "$x$"}
    value, name = pages.request("histogram", query).head["notices"]
    assert "<code>`![x](y) # z</code>" in value
    assert "<code>&lt;img src=x&gt;</code>" in name


def test_a_view_s_own_opening_never_changes_a_link_that_gives_settings():
    opened = [one for one in ADDRESSES.values() if frame_key_of(one).view.initial_settings]
    assert opened
    for address in opened:
        _, bare = catalogue.follow(address)
        assert bare.view.initial_settings.items() <= bare.settings.items()
        assert catalogue.follow(f"{address}&seed=0")[1].settings == catalogue.DEFAULTS


def test_a_link_carries_both_settings_of_a_comparison():
    _, link = catalogue.follow("/histogram?gamma=2&s=0.1&a.gamma=0.5&a.s=0.1&a.boundary=circle")
    assert link.pinned == link.settings | {"gamma": 0.5, "boundary": "circle"}
    kept = {name: text for name, text in link.query().items() if name.startswith("a.")}
    assert kept == {"a.gamma": "0.5", "a.boundary": "circle", "a.circle_radius": "0.62"}


NUMBERS = st.floats(-5, 5).map(repr) | st.integers(-2, 300_000).map(str)
TEXTS = st.text() | NUMBERS | st.lists(NUMBERS, min_size=5, max_size=5).map(",".join)
NAMES = st.sampled_from([*catalogue.KNOWN, "view", "a.gamma", "a.noise", "a.view", "a.pin"])


@settings(derandomize=True, deadline=None, database=None)
@given(st.dictionaries(NAMES | st.text(), TEXTS))
def test_any_query_gives_a_link_to_the_same_frame(query):
    first = pages.request("histogram", query)
    again = pages.request("histogram", dict(parse_qsl(first.head["link"], keep_blank_values=True)))
    assert not again.head["notices"]
    assert (again.head["link"], again.frame_key.values) == (
        first.head["link"],
        first.frame_key.values,
    )
    assert again.frame_key.pinned == first.frame_key.pinned
