"""Share links. Their names and spellings are a released interface."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from .control_types import Choice, Control, Number, Settings, Several
from .view import Topic, View
from .words import as_code

PINNED = "a."
"""With pin=1, a name that starts so gives the value in setting A, where it differs from B's."""

_STREAMLIT_S_OWN = ("embed", "embed_options")
_MOST_NOTICES = 8


def page_controls(known: Iterable[Control]) -> tuple[Control, ...]:
    """The parts of a link that say how a view is shown, and not what it computes."""
    switch = {"0": "off", "1": "on"}
    return (
        Choice("present", "presenter mode", "", "0", switch),
        Several("show", "controls to show", "", ("gamma",), {one.name: "" for one in known}),
        Number("picture", "picture", "0 shows every picture.", 0, 0, 2, 1),
        Choice("answers", "the sentence", "", "show", {"show": "shown", "hide": "hidden"}),
        Choice("pin", "compare with a kept setting", "", "0", switch),
    )


@dataclass
class Link:
    """What a link asks for, and a notice in Markdown for each part that could not be used.

    ``settings`` has a value for every control. ``pinned`` is setting A, if there is one.
    """

    view: View[Any]
    settings: dict[str, Any]
    pinned: dict[str, Any] | None = None
    notices: list[str] = field(default_factory=list)

    def query(self) -> dict[str, str]:
        """Every value that the view carries, spelled out, so that no default can change it."""
        parts = {"view": self.view.key} | spelled(self.view.carried, self.settings)
        if self.pinned is not None:
            kept = spelled(self.view.read(self.pinned), self.pinned)
            parts["pin"] = "1"
            parts |= {PINNED + name: one for name, one in kept.items() if one != parts.get(name)}
        return parts


def spelled(controls: Iterable[Control], settings: Settings) -> dict[str, str]:
    """The values of those controls that apply, as a link spells them."""
    return {one.name: one.spell(settings[one.name]) for one in controls if one.applies(settings)}


def read(topic: Topic, query: Mapping[str, str], known: Mapping[str, Control]) -> Link:
    """Parse a query against the ``known`` controls. A bad value falls back to its default."""
    titles = {view.key: view.title for view in topic.views}
    known = {**known, "view": Choice("view", "", "", topic.views[0].key, titles)}
    settings = {name: control.default for name, control in known.items()}
    kept: dict[str, Any] = {}
    notices = []
    for written, text in query.items():
        name = written.strip().lower()
        if (control := known.get(name.removeprefix(PINNED))) is None:
            if name not in _STREAMLIT_S_OWN:
                notices.append(f"The link's {as_code(written)} is not a setting, and is ignored.")
            continue
        try:
            value = control.parse(text)
        except ValueError as allowed:
            value = control.default
            notices.append(
                f"The link gives `{name}` as {as_code(text)}, but it must be {allowed}. "
                f"Using {as_code(control.spell(value))}."
            )
        (kept if name.startswith(PINNED) else settings)[control.name] = value
    if (more := len(notices) - _MOST_NOTICES) > 0:
        notices[_MOST_NOTICES:] = [f"{more} more parts of the link could not be used."]
    view = next(view for view in topic.views if view.key == settings["view"])
    compares = (settings["pin"] == "1" or kept) and not view.study
    return Link(view, settings, settings | kept if compares else None, notices)


def encode(parts: Mapping[str, str]) -> str:
    return urlencode(parts, safe=",")
