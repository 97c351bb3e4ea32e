"""What the browser is told once about a page: its views, controls and presets."""

from functools import cache
from typing import Any

from ..model import controls, presets
from ..model.control_types import Settings
from ..model.links import spelled
from ..model.presets import Preset
from ..model.view import Topic, View
from ..views.catalogue import CONTROLS


def _spelled(values: Settings) -> dict[str, str]:
    return spelled((CONTROLS[name] for name in values), values)


def _presets(listed: tuple[Preset, ...]) -> list[dict[str, Any]]:
    return [{"name": one.name, "values": _spelled(one.values)} for one in listed]


def view_spec(view: View[Any]) -> dict[str, Any]:
    return {
        "key": view.key,
        "title": view.title,
        "front": [one.name for one in view.controls],
        "more": [one.name for one in view.hidden_controls],
        "carried": [one.name for one in view.carried],
        "when": {one.name: one.when for one in view.carried},
        "tapped": view.tapped and view.tapped.name,
        "opens": _spelled(view.opens),
        "presets": _presets(view.presets),
        "other_runs": _presets(view.other_runs),
        "sweeps": [
            {"name": one.control.name, "values": [*map(one.control.spell, one.values)]}
            for one in view.sweeps
        ],
        "plots": len(view.plots),
        "drafts": len(view.drafts),
        "is_study": view.study is not None,
        "together": view.together,
    }


@cache
def page_spec(topic: Topic) -> dict[str, Any]:
    used = {one.name: one.describe() for view in topic.views for one in view.carried}
    return {
        "slug": topic.slug,
        "title": topic.title,
        "walk": topic.walk,
        "views": [view_spec(view) for view in topic.views],
        "controls": used,
        "shaping": [one.name for one in controls.DISTRIBUTION],
        "typed": _presets(presets.TYPED),
    }
