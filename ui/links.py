"""Share links. Their names and spellings are a released interface."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from . import controls
from .control_types import Choice, Control, Number, Several
from .controls import Settings
from .topics import CONTROLS, DEFAULTS
from .view import Topic, View
from .words import as_code

PRESENT = Choice("present", "presenter mode", "", "0", {"0": "off", "1": "on"})
SHOW = Several(
    "show", "controls to show", "", ("gamma",), {k: c.label for k, c in CONTROLS.items()}
)
PICTURE = Number("picture", "picture", "", 1, 1, 2, 1)
PRESENTER = (PRESENT, SHOW, PICTURE)

_KNOWN: dict[str, Control] = CONTROLS | {control.name: control for control in PRESENTER}
STARTING_VALUES = DEFAULTS | {control.name: control.default for control in PRESENTER}
_MOST_NOTICES = 8


@dataclass
class Link:
    """What a link asks for, and a notice in Markdown for each part that could not be used."""

    values: dict[str, Any] = field(default_factory=dict)
    view: str | None = None
    notices: list[str] = field(default_factory=list)


def read(topic: Topic, query: Mapping[str, str], extra: Iterable[Control] = ()) -> Link:
    """Parse a query, which may also set the page's ``extra`` controls. Bad values fall back."""
    link, known = Link(), _KNOWN | {control.name: control for control in extra}
    views = Choice("view", "", "", "", {view.key: view.title for view in topic.views})
    for spelled, text in query.items():
        name = spelled.strip().lower()
        control = views if name == "view" and topic.views else known.get(name)
        if control is None:
            link.notices.append(f"The link's {as_code(spelled)} is not a setting, and is ignored.")
            continue
        try:
            value = control.parse(text)
        except ValueError as allowed:
            value = topic.views[0].key if control is views else control.default
            link.notices.append(
                f"The link gives `{name}` as {as_code(text)}, but it must be {allowed}. "
                f"Using `{control.spell(value)}`."
            )
        if control is views:
            link.view = value
        else:
            link.values[name] = value
    if (more := len(link.notices) - _MOST_NOTICES) > 0:
        link.notices[_MOST_NOTICES:] = [f"{more} more parts of the link could not be used."]
    return link


def with_shape(shown: Iterable[Control], settings: Settings) -> list[Control]:
    """These controls, with those of the chosen boundary's shape after the boundary."""
    shape = controls.SHAPES[settings["boundary"]]
    return [one for c in shown for one in ((c, *shape) if c is controls.BOUNDARY else (c,))]


def query(view: View, settings: Settings) -> dict[str, str]:
    """Every value that the view depends on, spelled out, so that no default can change it."""
    presenter = PRESENTER if settings["present"] == "1" else ()
    carried = with_shape((*controls.SHARED, *view.controls, *view.more, *presenter), settings)
    return {"view": view.key} | {one.name: one.spell(settings[one.name]) for one in carried}


def address(root: str, topic: Topic, parts: Mapping[str, str]) -> str:
    return f"{root.rstrip('/')}/{topic.slug}?{urlencode(parts, safe=',')}"
