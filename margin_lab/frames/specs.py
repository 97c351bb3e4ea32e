"""What the browser is told once about a page: its views, controls and presets.

margin_lab/web/types.d.ts explains the keys. Values of controls are spelled as in a link.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any

from ..model import controls, presets
from ..model.control_types import Control, Settings
from ..model.links import spelled
from ..model.presets import Preset
from ..model.view import Topic, View
from ..views.catalogue import CONTROLS


@cache
def page_spec(topic: Topic) -> dict[str, Any]:
    """A page's views, and a description of every control that any of them has."""
    described = {
        control.name: control.describe() for view in topic.views for control in view.link_controls
    }
    return {
        "slug": topic.slug,
        "title": topic.title,
        "numbered": topic.numbered,
        "views": [view_spec(view) for view in topic.views],
        "controls": described,
        "distribution_controls": _names(controls.DISTRIBUTION),
        "formula_examples": _preset_specs(presets.TYPED),
    }


def view_spec(view: View[Any]) -> dict[str, Any]:
    """What a view declares, with its controls by name and without its functions."""
    return {
        "key": view.key,
        "title": view.title,
        "main_controls": _names(view.controls),
        "more_controls": _names(view.hidden_controls),
        "link_controls": _names(view.link_controls),
        "when": {control.name: control.when for control in view.link_controls},
        "tapped": view.tapped and view.tapped.name,
        "tap_sets_both": view.tap_sets_both,
        "initial_settings": _spelled(view.initial_settings),
        "presets": _preset_specs(view.presets),
        "other_runs": _preset_specs(view.other_runs),
        "sweeps": [
            {"name": sweep.control.name, "values": list(map(sweep.control.spell, sweep.values))}
            for sweep in view.sweeps
        ],
        "plots": len(view.plots),
        "drafts": len(view.drafts),
        "is_study": view.is_study,
        "has_study": view.study is not None,
        "study_controls": view.study_controls,
        "run_hint": view.run_hint,
        "needs_all_plots": view.needs_all_plots,
        "own_page": view.own_page and {"slug": view.own_page.slug, "title": view.own_page.title},
    }


def _names(listed: Iterable[Control]) -> list[str]:
    return [control.name for control in listed]


def _spelled(values: Settings) -> dict[str, str]:
    return spelled((CONTROLS[name] for name in values), values)


def _preset_specs(listed: Iterable[Preset]) -> list[dict[str, Any]]:
    return [{"name": preset.name, "values": _spelled(preset.values)} for preset in listed]
