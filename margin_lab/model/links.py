"""Share links. Their names and spellings are a released interface."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from core import InputError

from . import markup
from .control_types import Choice, Control, Number, Settings, Several
from .view import Topic, View
from .words import as_code

PINNED = "a."
"""With pin=1, a name that starts so gives the value in setting A, where it differs from B's."""

_STREAMLIT_S_OWN = ("embed", "embed_options")
_DISPLAY = ("show", "picture", "answers")
_MOST_NOTICES = 8


def page_controls(known: Iterable[Control]) -> tuple[Control, ...]:
    """The parts of a link that say how a view is shown, and not what it computes."""
    switch = {"0": "off", "1": "on"}
    return (
        Several("show", "controls to show", "", ("gamma",), {one.name: "" for one in known}),
        Number("picture", "picture", "0 shows every picture.", 0, 0, 2, 1),
        Choice("answers", "the sentence", "", "show", {"show": "shown", "hide": "hidden"}),
        Choice("pin", "compare with a kept setting", "", "0", switch),
    )


@dataclass(frozen=True)
class Notice:
    """Why a part of a link cannot be used, and what a page does instead. Both are Markdown."""

    cause: str
    fallback: str = ""

    def html(self) -> str:
        return markup.html(f"{self.cause} {self.fallback}")


@dataclass
class Link:
    """What a link asks for, and a notice for each part that could not be used.

    ``settings`` has a value for every control, and ``pinned`` is setting A, if there is one.
    ``display`` spells those of show, picture and answers that the link gave.
    """

    view: View[Any]
    settings: dict[str, Any]
    pinned: dict[str, Any] | None
    display: dict[str, str]
    notices: list[Notice]

    def query(self) -> dict[str, str]:
        """Every value that the view carries, spelled out, so that no default can change it."""
        parts = {"view": self.view.key} | spelled(self.view.spelled(self.settings), self.settings)
        if self.pinned is not None:
            kept = spelled(self.view.spelled(self.pinned), self.pinned)
            differing = {PINNED + name: one for name, one in kept.items() if one != parts.get(name)}
            parts |= {"pin": "1"} | differing
        return parts


def spelled(controls: Iterable[Control], settings: Settings) -> dict[str, str]:
    return {one.name: one.spell(settings[one.name]) for one in controls}


def parse(
    query: Mapping[str, str], known: Mapping[str, Control]
) -> tuple[dict[str, Any], list[Notice]]:
    """The values that a query gives, and notices. A bad value falls back to its default."""
    given, notices = {}, []
    for written, text in query.items():
        name = written.strip().lower()
        if (control := known.get(name.removeprefix(PINNED))) is None:
            if name not in _STREAMLIT_S_OWN:
                cause = f"The link's {as_code(written)} is not a setting."
                notices.append(Notice(cause, "It is ignored."))
            continue
        try:
            given[name] = control.parse(text)
        except InputError as allowed:
            given[name] = control.default
            cause = f"The link gives `{name}` as {as_code(text)}, but it must be {allowed}."
            notices.append(Notice(cause, f"Using {as_code(control.spell(control.default))}."))
    if (more := len(notices) - _MOST_NOTICES) > 0:
        notices[_MOST_NOTICES:] = [Notice(f"{more} more parts of the link could not be used.")]
    return given, notices


def read(topic: Topic, query: Mapping[str, str], known: Mapping[str, Control]) -> Link:
    """Read a query to a page with views, against the ``known`` controls."""
    views = {view.key: view for view in topic.views}
    choice = Choice("view", "", "", topic.views[0].key, dict.fromkeys(views, ""))
    given, notices = parse(query, {**known, "view": choice})
    view = views[given.pop("view", choice.default)]
    kept = {name[len(PINNED) :]: given.pop(name) for name in [*given] if name.startswith(PINNED)}
    settings = {name: control.default for name, control in known.items()}
    if not any(control.name in given for control in view.carried):
        settings |= view.opens
    for control in view.carried:
        for name in control.implied_by.keys() & given.keys():
            settings[control.name] = control.implied_by[name]
    settings |= given
    compares = (settings["pin"] == "1" or kept) and not view.study
    display = spelled((known[name] for name in _DISPLAY if name in given), settings)
    return Link(view, settings, settings | kept if compares else None, display, notices)


def encode(parts: Mapping[str, str]) -> str:
    return urlencode(parts, safe=",")
