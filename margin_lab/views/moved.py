"""Where each address of a view that no longer exists leads now.

Users keep links, and teachers keep lessons, so a row is never removed. The new address shows the
old one's charts, and offers a lesson the same numbers under the same names.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..model import controls
from ..model.links import PINNED


@dataclass(frozen=True, kw_only=True)
class Move:
    """A view's new place, and how its query is translated. Values are spelled as in a link.

    Parameters
    ----------
    page, view
        The new page's slug, and the new view's key.
    settings
        Values that make the new view show what the old one did. The link's own take precedence.
    own_controls
        The old view's controls besides the shared ones, each with its new name.
    values
        For a name in the old query, those of its values that are now spelled otherwise.
    initial_settings
        What the old view opened on if the link set none of its controls.
    """

    page: str
    view: str
    settings: Mapping[str, str] = field(default_factory=dict)
    own_controls: Mapping[str, str] = field(default_factory=dict)
    values: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    initial_settings: Mapping[str, str] = field(default_factory=dict)

    def translate(self, query: Mapping[str, str]) -> dict[str, str]:
        """The new query for an old one, whose names are in lower case."""
        old_controls = {*self.own_controls, *(control.name for control in controls.SHARED)}
        translated = {"view": self.view, **self.settings}
        if not old_controls & query.keys():
            translated |= self.initial_settings
        for written_name, text in query.items():
            name = written_name.removeprefix(PINNED)
            prefix = written_name.removesuffix(name)
            if name == "view" or (name in self.settings and name not in self.own_controls):
                continue  # The old view did not read it, so it must not change the new one.
            if name == "show":
                shown = (one.strip().lower() for one in text.split(","))
                text = ",".join(self.own_controls.get(one, one) for one in shown)
            text = self.values.get(name, {}).get(text.strip().lower(), text)
            translated[prefix + self.own_controls.get(name, name)] = text
        return translated


_SWAPPED_PICTURES = {"picture": {"1": "2", "2": "1"}}

MOVES = {
    ("theorems", "variance"): Move(page="proof", view="variance"),
    ("theorems", "balance"): Move(
        page="proof",
        view="balance_r",
        settings={"constants": "real", "cells_chart": "risks"},
        own_controls={"bound_constants": "constants", "tau": "tau"},
        values=_SWAPPED_PICTURES,
        initial_settings={"s": "0.1", "r": "0.15", "n": "2000"},
    ),
    ("theorems", "bound"): Move(
        page="proof",
        view="balance_s",
        settings={"constants": "real", "side_chart": "schedule"},
        values=_SWAPPED_PICTURES,
    ),
    ("theorems", "exponents"): Move(
        page="margins",
        view="exponents",
        values={
            "picture": {"1": "2"},
            "profile": {"margin": "tails", "margin_noise": "tails", "noise": "tails"},
        },
    ),
    ("theorems", "control"): Move(
        page="margins",
        view="exponents",
        settings={"profile": "control"},
        values={"picture": {"1": "2"}},
    ),
}
"""By the old page's slug and the old view's key."""

_RETIRED_VALUES = {
    "bound_constants": ("one", "real"),
    "profile": ("margin", "margin_noise", "noise"),
}
"""Settings that only those views read. A stored lesson may give them to any other view."""


def without_retired(query: Mapping[str, str]) -> dict[str, str]:
    """The query without the settings that no view reads any more, which would give a notice."""
    return {
        name: text
        for name, text in query.items()
        if text.strip().lower()
        not in _RETIRED_VALUES.get(name.strip().lower().removeprefix(PINNED), ())
    }


def new_address(page: str, query: Mapping[str, str]) -> tuple[str, dict[str, str]] | None:
    """The page and the query to which an address has moved, or None if it has not."""
    folded = {name.strip().lower(): text for name, text in query.items()}
    move = MOVES.get((page.strip("/").lower(), folded.get("view", "").strip().lower()))
    return (move.page, move.translate(folded)) if move else None
