"""A page of the lab: one view at a time, with its controls beside it."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from core.plot import motion, style

from . import compute, display, frame, links, session, study_panel, tools, turns, widgets
from .controls import Settings
from .sweeps import sweep_figure
from .view import Result, Sweep, Topic, View

COLUMNS = (3.4, 1)


def show(topic: Topic, lead: str = "") -> bool:
    """Draw the whole page, with ``lead`` under its title. Returns False in presenter mode."""
    with frame.page(topic) as user:
        _live(topic, lead)
    return user.settings["present"] == "0"


@st.fragment
@turns.turn()
def _live(topic: Topic, lead: str) -> None:
    """The part of the page that a control changes. The menu is not sent again."""
    user = session.current()
    view, settings = user.view(topic), dict(user.settings)
    study_panel.drop_other_job(study_panel.job_key(view, settings))
    if settings["present"] == "1":
        _present(view, settings)
    else:
        _explore(topic, view, settings, lead)
    session.write_address(links.query(view, settings))


def _explore(topic: Topic, view: View, settings: Settings, lead: str) -> None:
    main, side = st.columns(COLUMNS, gap="small")
    with main, st.container(horizontal=True, vertical_alignment="center"):
        st.title(topic.title, width="content")
        if len(topic.views) > 1:
            titles = {one.key: one.title for one in topic.views}
            binding = widgets.bound(
                f"view_{topic.slug}", view.key, lambda key: session.choose_view(topic, key)
            )
            look: dict[str, Any] = {"required": True, "label_visibility": "collapsed", "wrap": True}
            st.segmented_control(
                "view", list(titles), format_func=titles.__getitem__, **look, **binding
            )
    sweep = _chosen_sweep(view)
    height = display.HEIGHT - (70 if lead else 50 if view.study else 0)

    def draw(result: Result) -> None:
        if sweep:
            display.charts([sweep_figure(view, sweep, settings)], view.title, height + 110)
        else:
            display.charts(_charts(view, result), view.title, height)
            display.explanation(view, result)

    with main:
        if lead:
            st.container(key="idea").markdown(lead)
        result = _body(view, settings, draw, height)
    with side:
        with st.container(horizontal=True, gap="xsmall", horizontal_alignment="distribute"):
            tools.toolbar(topic, view, settings, result.table if result else None)
        with st.container(key="controls", gap="xsmall"):
            _controls(view, settings, result)


def _present(view: View, settings: Settings) -> None:
    offered = links.with_shape((*view.controls, *view.hidden_controls), settings)
    shown = [control for control in offered if control.name in settings["show"]]
    picture = min(settings["picture"], len(view.charts)) - 1
    main, side = st.columns((1.7, 1), gap="large", vertical_alignment="center")
    sentence = side.container()
    height = 560 if view.study else 670

    def draw(result: Result) -> None:
        display.charts([motion.enlarged(_charts(view, result)[picture], 1.4)], view.title, height)
        with sentence:
            display.takeaway(view.takeaway(result))

    with main:
        result = _body(view, settings, draw, height)
    if shown:
        with side, st.container(key="controls"):
            for control in shown:
                widgets.draw(control, settings, result)


def _charts(view: View, result: Result) -> list[style.Figure]:
    if view.study:  # Its worker has built them.
        return list(map(style.from_dict, result.charts))
    return [chart(result) for chart in view.charts]


def _body(
    view: View, settings: Settings, draw: Callable[[Result], None], height: int
) -> Result | None:
    """Compute and draw the view, or say why not."""
    result = None
    with frame.refusals():
        if reason := view.unavailable and view.unavailable(Result(**compute.inputs(settings))):
            st.info(reason)
        elif result := (study_panel.show if view.study else compute.compute)(view, settings):
            draw(result)
        else:
            display.awaited(view.title, height)
            display.formula(view)
    return result


def _controls(view: View, settings: Settings, result: Result | None) -> None:
    if view.presets:
        widgets.preset_pills(view.presets, settings)
    for control in view.controls:
        widgets.draw(control, settings, result)
    if view.sweeps:
        names = [sweep.control.name for sweep in view.sweeps]
        look: dict[str, Any] = {"label_visibility": "collapsed", "key": f"play_{view.key}"}
        st.pills("play a sweep", names, format_func="▶ Play {}".format, **look)
    hidden = links.with_shape((*view.controls, *view.hidden_controls), settings)
    if hidden := [control for control in hidden if control not in view.controls]:
        more: Any = st.expander("More settings", key="more", on_change="rerun", type="compact")
        if more.open:
            with more:
                for control in hidden:
                    widgets.draw(control, settings, result)


def _chosen_sweep(view: View) -> Sweep | None:
    chosen = st.session_state.get(f"play_{view.key}")
    return next((sweep for sweep in view.sweeps if sweep.control.name == chosen), None)
