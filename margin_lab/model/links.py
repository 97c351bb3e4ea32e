"""Reads and writes links. Users keep them, so their names and spellings must not change."""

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
"""With pin=1, a name with this prefix gives the value in setting A, where it differs from B's."""

_STREAMLIT_PARAMETERS = ("embed", "embed_options")
_DISPLAY_PARAMETERS = ("show", "picture", "answers")
_MAX_NOTICES = 8


def page_controls(known: Iterable[Control]) -> tuple[Control, ...]:
    """The parts of a link that say how a view is shown, and not what it computes."""
    return (
        Several(
            name="show",
            label="controls to show",
            help="",
            default=("gamma",),
            options={control.name: "" for control in known},
        ),
        Number(
            name="picture",
            label="picture",
            help="0 shows every picture.",
            default=0,
            low=0,
            high=2,
            step=1,
        ),
        Choice(
            name="answers",
            label="the answer",
            help="",
            default="show",
            options={"show": "shown", "hide": "hidden"},
        ),
        Choice(
            name="pin",
            label="compare with a kept setting",
            help="",
            default="0",
            options={"0": "off", "1": "on"},
        ),
    )


def selector(name: str, keys: Iterable[str]) -> Choice:
    """The part of a link that picks a view or a lesson. The first key is the default."""
    options = dict.fromkeys(keys, "")
    return Choice(name=name, label="", help="", default=next(iter(options)), options=options)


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

    ``settings`` has a value for every control. In a comparison they are setting B, and ``pinned``
    is setting A. ``display`` spells those of show, picture and answers that the link gave.
    """

    view: View[Any]
    settings: dict[str, Any]
    pinned: dict[str, Any] | None
    display: dict[str, str]
    notices: list[Notice]

    def query(self) -> dict[str, str]:
        """The query with every value spelled out, so that no change of a default can alter it."""
        query = {"view": self.view.key} | self._spelled(self.settings)
        if self.pinned is None:
            return query
        differing = {
            PINNED + name: text
            for name, text in self._spelled(self.pinned).items()
            if text != query.get(name)
        }
        return query | {"pin": "1"} | differing

    def _spelled(self, settings: Settings) -> dict[str, str]:
        return spelled(self.view.written_controls(settings), settings)


def spelled(controls: Iterable[Control], settings: Settings) -> dict[str, str]:
    """The values of these controls as a link spells them, by name."""
    return {control.name: control.spell(settings[control.name]) for control in controls}


def parse(
    query: Mapping[str, str], known: Mapping[str, Control]
) -> tuple[dict[str, Any], list[Notice]]:
    """The values that a query gives for the ``known`` controls, and notices about the rest.

    An unknown name is ignored, and a bad value falls back to its default.
    """
    given = {}
    notices = []
    for written_name, text in query.items():
        name = written_name.strip().lower()
        control = known.get(name.removeprefix(PINNED))
        if control is None:
            if name not in _STREAMLIT_PARAMETERS:
                cause = f"The link's {as_code(written_name)} is not a setting."
                notices.append(Notice(cause, fallback="It is ignored."))
            continue
        try:
            given[name] = control.parse(text)
        except InputError as allowed:
            given[name] = control.default
            cause = f"The link gives `{name}` as {as_code(text)}, but it must be {allowed}."
            fallback = f"Using {as_code(control.spell(control.default))}."
            notices.append(Notice(cause, fallback=fallback))
    surplus = len(notices) - _MAX_NOTICES
    if surplus > 0:
        notices[_MAX_NOTICES:] = [Notice(f"{surplus} more parts of the link could not be used.")]
    return given, notices


def read(topic: Topic, query: Mapping[str, str], known: Mapping[str, Control]) -> Link:
    """Read a query to a page with views, against the ``known`` controls."""
    views = {view.key: view for view in topic.views}
    view_selector = selector("view", views)
    parsed, notices = parse(query, {**known, "view": view_selector})
    view = views[parsed.pop("view", view_selector.default)]
    given = {name: value for name, value in parsed.items() if not name.startswith(PINNED)}
    given_for_a = {
        name.removeprefix(PINNED): value for name, value in parsed.items() if name not in given
    }

    settings = {name: control.default for name, control in known.items()}
    if not any(control.name in given for control in view.link_controls):
        settings |= view.initial_settings
    for control in view.link_controls:
        for name in control.implied_by.keys() & given.keys():
            settings[control.name] = control.implied_by[name]
    settings |= given

    is_comparison = (settings["pin"] == "1" or given_for_a) and not view.is_study
    display_controls = (known[name] for name in _DISPLAY_PARAMETERS if name in given)
    return Link(
        view=view,
        settings=settings,
        pinned=settings | given_for_a if is_comparison else None,
        display=spelled(display_controls, settings),
        notices=notices,
    )


def encode(query: Mapping[str, str]) -> str:
    """A query as the text after a link's ?. Commas are left readable."""
    return urlencode(query, safe=",")
