"""The links of a lesson. A scene is the one or two links whose pictures are shown together."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any

from core import InputError

from ..model import controls
from ..model.control_types import Control, GridNumber
from ..model.links import Link
from ..model.view import Topic, call
from ..model.words import as_code
from ..views import catalogue
from ..views.curves.rules import SIZES, simulated_rules
from . import quantities
from .toml_file import Table

MAX_CHUNKS = 24
"""A lesson's study runs while the visitor waits, so it must be small. A chunk takes about ¼ s."""

_SIMULATE = GridNumber(
    name="simulate",
    label="simulate",
    help="The largest n of the simulated curves. The visitor waits about 10 s for 10⁶.",
    default=SIZES[1],
    grid=SIZES[1:5],
)


@dataclass(frozen=True)
class SceneLink:
    """A link once it is read. ``chunks`` is how much of an optional study it asks for."""

    topic: Topic
    link: Link
    chunks: int | None = None

    @property
    def plot_indices(self) -> list[int]:
        """The plots that the link's ``picture`` picks. That counts from 1, and 0 means all."""
        count = len(self.link.view.plots)
        picture = self.link.settings["picture"]
        return [min(picture, count) - 1] if picture else list(range(count))

    @property
    def shown(self) -> tuple[str, ...]:
        """The names that its ``show`` gives."""
        return self.link.settings["show"] if "show" in self.link.display else ()

    def numbers(self, format: int) -> list[str]:
        """The names of the numbers that can be quoted."""
        offered = quantities.offered(self.link, format)
        return [name for name in offered if self.chunks or name not in quantities.SIMULATED]


@lru_cache(maxsize=256)
def follow(address: str) -> SceneLink:
    """Read a lesson's link, which may hold ``simulate`` besides what the lab's links do."""
    page, query = catalogue.split(address)
    topic = catalogue.find(page)
    largest = query.pop(_SIMULATE.name, None)
    link = catalogue.read(topic, query)
    if largest is None:
        return SceneLink(topic, link)
    if link.view.key != "exact":
        raise InputError("Only the learning curves can take simulate=.")
    try:
        largest_n = _SIMULATE.parse(largest)
    except InputError as allowed:
        raise InputError(f"simulate must be {allowed}.") from None
    sizes = [n for n in SIZES if n <= largest_n]
    return SceneLink(topic, link, chunks=len(sizes) * len(simulated_rules()))


def live_controls(addresses: tuple[str, ...]) -> dict[str, Control]:
    """By name, each control that a scene's ``show`` gives, in the order of the lab."""
    return {
        control.name: control
        for one in map(follow, addresses)
        for control in (*one.link.view.controls, *one.link.view.hidden_controls)
        if control.name in one.shown
    }


def movable_controls(addresses: tuple[str, ...]) -> dict[str, Control]:
    """The `live_controls`. The boundary brings its shape, and a noise region the cross-section."""
    live = live_controls(addresses)
    more: list[Control] = [controls.CUT] if controls.NOISE.name in live else []
    if controls.BOUNDARY.name in live:
        more += [*chain(*controls.SHAPES.values()), controls.SPLINE, controls.ETA, controls.DENSITY]
    return live | {control.name: control for control in more}


def starting_values(addresses: tuple[str, ...]) -> dict[str, Any]:
    """Every control's value: that in the link which shows it, or else in the first that has it."""
    followed = list(map(follow, addresses))
    values = dict(catalogue.DEFAULTS)
    for one in reversed(followed):
        values |= {c.name: one.link.settings[c.name] for c in one.link.view.link_controls}
    for one in followed:
        values |= {name: one.link.settings[name] for name in one.shown}
    return values


def check_study(link: Link) -> None:
    """Refuse a study that a visitor would wait too long for."""
    view = link.view
    if view.study and view.is_study and len(call(view.study, link.settings)) > MAX_CHUNKS:
        raise InputError(
            f"The study {view.title!r} is too long for a lesson. Give its link smaller sizes or "
            "fewer samples."
        )


def read(table: Table, key: str, format: int) -> tuple[str, ...]:
    """The one or two links under a key. Each must open a view with no setting refused."""
    addresses = table.texts(key)
    if len(addresses) not in (1, 2):
        raise table.mistake(key, f"`{key}` must be a link, or a list of two.")
    for address in addresses:
        try:
            link = follow(address).link if format > 1 else catalogue.follow(address)[1]
            # A typed η would be integrated here, in the server's own process. A worker checks it.
            if not link.notices and link.settings["boundary"] != "formula":
                check_study(link)
        except ValueError as error:  # An InputError, or urllib's for a malformed host.
            raise table.mistake(key, as_code(error, longest=250), excerpt=address) from None
        if link.notices:
            raise table.mistake(key, link.notices[0].cause, excerpt=address)
        if format > 1 and link.pinned is not None:
            cause = "a lesson's link holds one setting. Give A as `before` and B as `after`."
            raise table.mistake(key, cause, excerpt=address)
    if format > 1 and (cause := _why_not_live(addresses)):
        raise table.mistake(key, cause, excerpt="show=")
    return addresses


def _why_not_live(addresses: tuple[str, ...]) -> str:
    """Why one of the controls that ``show`` gives cannot be moved, or "" if all can."""
    followed = list(map(follow, addresses))
    for one in followed:
        view = one.link.view
        used = [control.name for control in view.used_controls(one.link.settings)]
        usable = [
            control.name
            for control in (*view.controls, *view.hidden_controls)
            if control.name in used
        ]
        for name in one.shown:
            if name not in usable:
                listed = ", ".join(f"`{other}`" for other in usable)
                return f"`show=` gives `{name}`, which does nothing at that link. It has {listed}."
    for one in followed:
        if one.chunks or one.link.view.is_study:
            for name in live_controls(addresses).keys() & set(one.link.view.study_controls):
                return f"`show=` gives `{name}`, but each move would run the study again."
    return ""
