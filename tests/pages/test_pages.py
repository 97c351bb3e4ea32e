"""The pages as Streamlit runs them."""

from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import core
from ui import limits, presets
from ui.topics import TOPICS

ROOT = Path(__file__).parents[2]
BY_SLUG = {topic.slug: topic for topic in TOPICS}


def opened(slug, **query):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=60)
    if slug:
        app.switch_page(BY_SLUG[slug].path)
    app.query_params.update(query)
    return settled(app)


def settled(element):
    app = element.run()
    assert not app.exception
    return app


def settings(app):
    return app.session_state["session"].settings


def sentence(app):
    return app.get_by_key("takeaway").markdown[0].value


def click(app, label):
    return settled(next(button for button in app.button if button.label == label).click())


@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.slug or "home")
def test_each_page_opens_from_its_address_with_a_picture(topic):
    app = opened(topic.slug)
    assert not app.warning
    assert app.get("plotly_chart") or topic.slug == "glossary"


def test_a_page_runs_without_the_others():
    app = settled(AppTest.from_file(ROOT / "pages/histogram.py", default_timeout=60))
    assert len(app.get("plotly_chart")) == 2


@pytest.mark.parametrize("slug", ["", "margins", "histogram", "near_far", "trees", "rates"])
def test_both_ends_of_every_slider(slug):
    app = opened(slug)
    assert any("γ" in slider.label for slider in app.slider)
    for place in range(len(app.slider)):
        for end in ("min", "max"):
            slider = app.slider[place]
            value = type(slider.value)(getattr(slider, end))
            app = settled(slider.set_value(value))
            assert app.get("plotly_chart")
            assert settings(app)[slider.key.removeprefix("widget_")] == value


def test_the_distribution_follows_the_user():
    app = settled(opened("margins", boundary="circle").slider(key="widget_gamma").set_value(2.5))
    app = settled(app.switch_page("pages/trees.py"))
    assert app.slider(key="widget_gamma").value == 2.5
    assert app.selectbox(key="widget_boundary").value == "circle"


def test_two_users_share_no_settings():
    first = click(opened("histogram", gamma="2"), "New sample")
    second = opened("histogram")
    assert (settings(first)["gamma"], settings(first)["seed"]) == (2, 1)
    assert (settings(second)["gamma"], settings(second)["seed"]) == (1, 0)
    assert sentence(first) != sentence(second)


def test_the_address_is_a_link_to_what_is_on_screen():
    app = settled(opened("histogram").slider(key="widget_s").set_value(0.13))
    again = opened("histogram", **{name: "".join(text) for name, text in app.query_params.items()})
    assert settings(again)["s"] == 0.13
    assert sentence(again) == sentence(app)


def test_a_bad_link_value_is_named_and_the_rest_is_kept():
    app = opened("histogram", gamma="-3", alpha="2", n="1e12")
    assert "`gamma`" in app.warning[0].value
    assert f"{limits.MAX_N:,}" in app.warning[0].value
    assert [settings(app)[name] for name in ("gamma", "alpha", "n")] == [1, 2, 500]


def test_noise_regions_are_added_moved_and_removed():
    app = click(click(opened("margins"), "Add noise region"), "Add noise region")
    app = settled(app.slider(key="widget_region_x2").set_value(0.8))
    app = settled(app.slider(key="widget_region_depth").set_value(1.0))
    assert settings(app)["noise"] == (presets.HARMLESS, core.NoiseRegion((0.3, 0.8), depth=1))
    assert "lower control fails" in sentence(app)
    assert settings(click(app, "Remove"))["noise"] == (presets.HARMLESS,)


def test_the_penalty_slider_stops_at_every_tree_of_the_sequence():
    app = opened("trees", n="100")
    for stop in app.select_slider(key="widget_penalty").options:
        app = settled(app.select_slider(key="widget_penalty").set_value(stop))
        assert f"**{stop.split(' · ')[1]}**" in sentence(app)
    assert "Cross-validation" in sentence(click(app, "Let cross-validation choose"))


def test_presenter_mode_shows_one_picture_and_the_chosen_controls():
    app = opened("histogram", present="1", show="s,gamma")
    assert len(app.get("plotly_chart")) == 1
    assert [slider.key for slider in app.slider] == ["widget_s", "widget_gamma"]
    assert not app.get("page_link")


@pytest.mark.parametrize(
    ("slug", "view"),
    [(topic.slug, view.key) for topic in TOPICS for view in topic.views if view.study],
)
def test_a_link_never_starts_a_study(slug, view):
    app = opened(slug, view=view)
    assert app.session_state["session"].job is None
    assert "Run" in [button.label for button in app.button]
