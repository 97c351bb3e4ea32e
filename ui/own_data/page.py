"""The page's layout: a view or a refusal, with the controls beside it."""

from typing import Any

import streamlit as st

from .. import display, lab, tools, widgets
from ..view import Topic
from . import pipeline, preview, remedies, workspace
from .choices import Upload
from .inputs import Inputs
from .pipeline import Progress
from .script import script
from .views import VIEWS, Shown
from .workspace import Workspace

UNKNOWN = "**η and the true risk are unknown here**: held-out errors only estimate the risk."


def show(topic: Topic) -> None:
    space = workspace.current()
    main, side = st.columns(lab.COLUMNS, gap="small")
    with main:
        _heading(topic, space)
        with st.spinner("Reading and fitting…"):
            progress = pipeline.run(space)
        with st.container(gap="xsmall"):
            shown = _body(space, progress)
        if progress.table:
            preview.show(space.source, progress.table)
    with side:
        # These menus open downwards, and would have no room under the controls.
        with st.container(horizontal=True, gap="medium"):
            name = f"{topic.slug}-{space.view}"
            tools.popover("Export", lambda: tools.export(name, 1, shown.table() if shown else None))
            tools.popover("Code", lambda: _code(space, progress))
        with st.container(key="controls", gap="xsmall"):
            _controls(Inputs(space, progress, "side"))


def _heading(topic: Topic, space: Workspace) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(topic.title, width="content")
        binding = widgets.bound("own_view", space.view, lambda key: setattr(space, "view", key))
        look: dict[str, Any] = {"required": True, "label_visibility": "collapsed", "wrap": True}
        titles = {key: view.title for key, view in VIEWS.items()}
        st.segmented_control(
            "view", list(titles), format_func=titles.__getitem__, **look, **binding
        )


def _body(space: Workspace, progress: Progress) -> Shown | None:
    if progress.refusal:
        remedies.show(Inputs(space, progress, "remedy"), progress.refusal)
        return None
    fit, view = progress.fit, VIEWS[space.view]
    assert fit
    assert progress.table
    shown = space.once("view", (fit, view), lambda: view.show(fit))
    display.charts([shown.chart], view.title, display.HEIGHT - 20)
    display.takeaway(shown.sentence)
    with st.container(key="formula", gap="xsmall"):
        st.markdown(f"{UNKNOWN} {preview.account(progress.table, fit)}")
        st.markdown(view.note)
    return shown


def _controls(inputs: Inputs) -> None:
    inputs.source()
    inputs.upload()
    if inputs.progress.table:
        inputs.label()
        inputs.positive()
        if VIEWS[inputs.space.view].has_histogram:
            inputs.histogram()
        else:
            inputs.features()
    more: Any = st.expander("More settings", key="more", on_change="rerun", type="compact")
    if more.open:
        with more:
            _more_controls(inputs)


def _more_controls(inputs: Inputs) -> None:
    if inputs.progress.table and VIEWS[inputs.space.view].has_histogram:
        inputs.features()
    inputs.seed()
    if isinstance(inputs.space.source, Upload):
        inputs.missing()
        inputs.bad_rows()
        inputs.encoding()
        inputs.separator()
        inputs.decimal()
        inputs.header_row()


def _code(space: Workspace, progress: Progress) -> None:
    if progress.fit and progress.table:
        st.code(script(space.source, space.choices, progress.table), language="python")
    else:
        st.caption("There is nothing fitted yet.")
