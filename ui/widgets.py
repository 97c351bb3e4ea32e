"""Draws each kind of control."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import singledispatch
from typing import Any

import streamlit as st

from . import limits, presets, session, words
from .control_types import (
    REGION_PARTS,
    Choice,
    Control,
    Ladder,
    Number,
    Regions,
    Seed,
    Several,
    TreePenalty,
    region_from,
    region_values,
)
from .controls import Settings
from .presets import Preset
from .view import Result


def bound(name: str, value: Any, store: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make a widget show ``value``, and hand the user's change to ``store``."""
    key = f"widget_{name}"
    # Setting it on every run would pull a slider back from under the user's hand. But on another
    # page the same key is a new widget, which must be told.
    user = session.current()
    if key not in user.drawn or key not in st.session_state or st.session_state[key] != value:
        user.drawn.add(key)
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: store(st.session_state[key])}


def _setting(control: Control, value: Any, convert: Callable[[Any], Any] = lambda v: v) -> Any:
    stored = bound(control.name, value, lambda new: session.change({control.name: convert(new)}))
    return stored | {"help": control.help}


@singledispatch
def draw(control: Control, settings: Settings, result: Result | None) -> None:
    """Draw a control. ``result`` is the view's, if it has one."""
    raise NotImplementedError(type(control).__name__)


def _slider(control: Number, **binding: Any) -> None:
    ends = {"min_value": control.low, "max_value": control.high, "step": control.step}
    st.slider(control.label, **ends, format="%g", **binding)  # type: ignore[call-overload]


@draw.register
def _number(control: Number, settings: Settings, result: Result | None) -> None:
    def tidy(value: float) -> float:
        return round(min(max(value, control.low), control.high), 10)

    _slider(control, **_setting(control, settings[control.name], tidy))


@draw.register
def _ladder(control: Ladder, settings: Settings, result: Result | None) -> None:
    value = settings[control.name]
    rungs = sorted({*control.rungs, value})
    st.select_slider(control.label, rungs, format_func="{:,}".format, **_setting(control, value))


@draw.register
def _seed(control: Seed, settings: Settings, result: Result | None) -> None:
    seed = settings[control.name]
    st.button(
        control.label,
        help=f"{control.help} The seed is now {seed}.",
        on_click=session.change,
        args=({control.name: (seed + 1) % control.COUNT},),
        width="stretch",
    )


@draw.register
def _choice(control: Choice, settings: Settings, result: Result | None) -> None:
    binding = _setting(control, settings[control.name])
    st.selectbox(
        control.label, list(control.options), format_func=control.options.__getitem__, **binding
    )


@draw.register
def _several(control: Several, settings: Settings, result: Result | None) -> None:
    def in_order(chosen: list[str]) -> tuple[str, ...]:
        return tuple(key for key in control.options if key in chosen)

    chosen = [key for key in settings[control.name] if key in control.options]
    binding = _setting(control, chosen, in_order)
    st.multiselect(
        control.label, list(control.options), format_func=control.options.__getitem__, **binding
    )


@draw.register
def _tree_penalty(control: TreePenalty, settings: Settings, result: Result | None) -> None:
    if result is None:
        return
    path = result.tree.path_
    if len(path) == 1:
        st.caption("Every penalty gives the same tree here: a single leaf.")
        return
    # Rounded for the link's sake, as far as keeps each one inside its own step's interval.
    penalties = [float(f"{penalty:.10g}") for penalty in path.typical_penalties * (1 + 1e-9)]
    stops = {
        f"{words.figure(penalty)} · {words.leaf_count(leaves)}": penalty
        for penalty, leaves in zip(penalties, path.leaves, strict=True)
    }
    binding = _setting(control, list(stops)[result.tree.step_], stops.get)
    st.select_slider(control.label, list(stops)[::-1], **binding)
    st.button(
        "Let cross-validation choose",
        disabled=settings[control.name] is None,
        on_click=session.change,
        args=({control.name: None},),
        width="stretch",
    )


@draw.register
def _regions(control: Regions, settings: Settings, result: Result | None) -> None:
    regions = settings[control.name]
    place = min(st.session_state.get("region", 0), len(regions) - 1)

    def put(*new: Any) -> None:
        session.change({control.name: (*regions[:place], *new, *regions[place + 1 :])})

    def add() -> None:
        st.session_state["region"] = len(regions)
        centre = (round(0.55 - 0.25 * len(regions), 2), -0.6)
        session.change({control.name: (*regions, replace(presets.HARMLESS, center=centre))})

    with st.container(horizontal=True):
        full = len(regions) >= limits.MAX_NOISE_REGIONS
        st.button("Add noise region", on_click=add, disabled=full, help=control.help)
        if regions:
            st.button("Remove", on_click=put, help=f"Remove region {place + 1}.")
    if len(regions) > 1:
        binding = bound("region", place + 1, lambda new: st.session_state.update(region=new - 1))
        st.segmented_control("region to edit", range(1, len(regions) + 1), required=True, **binding)
    if regions:
        values = region_values(regions[place])
        for at, part in enumerate(REGION_PARTS):

            def store(new: float, at: int = at) -> None:
                put(region_from([*values[:at], round(new, 10), *values[at + 1 :]]))

            _slider(part, help=part.help, **bound(f"region_{part.name}", values[at], store))


def preset_pills(options: Sequence[Preset], settings: Settings) -> None:
    """A pill for each preset, lit while the settings are the preset's."""
    by_name = {preset.name: preset.values for preset in options}
    lit = (name for name, values in by_name.items() if values.items() <= settings.items())
    binding = bound("preset", next(lit, None), lambda name: session.change(by_name.get(name, {})))
    st.pills("presets", list(by_name), label_visibility="collapsed", wrap=True, **binding)
