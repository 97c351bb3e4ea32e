"""A view as one HTML file: a frame for each place of its sliders, and the script to draw them."""

import itertools
import math
import time
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from core import InputError

from ..model import links
from ..model.control_types import Control, Ladder, Number, TreePenalty
from ..model.instructions import without_instructions
from ..model.links import Link
from ..model.view import Topic
from . import documents
from .drawing import Frame
from .frame_key import Order
from .specs import view_spec

MOST_BYTES = {1: 10_000_000, 2: 25_000_000}
"""A file's size, by its number of sliders."""

SECONDS = 25
"""Values are thinned so that making the frames takes about this much processor time."""

_SLIDERS = (Number, Ladder, TreePenalty)
_TEXTS = ("sentence", "formula", "details", "unavailable", "refusal")


def view_file(
    topic: Topic, link: Link, rows: pd.DataFrame | None = None, chunks: int | None = None
) -> bytes:
    """The link's ``show`` names the sliders.

    A study has none: its file shows the rows given, which are those of its first ``chunks``.
    """
    view, sliders = link.view, _sliders(link)

    def frame(values: tuple[Any, ...]) -> Frame:
        moved = link.settings | {one.name: v for one, v in zip(sliders, values, strict=True)}
        order = replace(Order.of(topic, replace(link, settings=moved)), chunks=chunks)
        return _for_a_file(order.frame(rows))

    here = tuple(link.settings[one.name] for one in sliders)
    opening = frame(here)
    if not opening.get("charts"):
        Order.of(topic, link).reports(rows)  # Raises the reason.
    every = [_values(one, link, opening) for one in sliders]
    ends = [tuple(values[end] for values in every) for end in (0, -1)]
    start = time.process_time()
    trials = {one: documents.packed(frame(one)) for one in ends}
    seconds = (time.process_time() - start) / len(trials)
    most = MOST_BYTES[max(len(sliders), 1)]
    room = most - len(documents.file_page("", {})) - 100_000
    packed = trials | {here: documents.packed(opening)}
    affordable = min(room / max(map(len, packed.values())), SECONDS / max(seconds, 1e-3))
    while True:
        kept = _thinned(every, here, affordable)
        places = list(itertools.product(*kept))
        packed |= {one: documents.packed(frame(one)) for one in places if one not in packed}
        if sum(len(packed[one]) for one in places) <= room or affordable < 1:
            break
        affordable *= 0.8
    title = f"{topic.title}: {view.title}"
    options = {
        "title": title,
        "view": view_spec(view),
        "display": link.display,
        "source": f"/{topic.slug}?{links.encode(link.query())}",
        "sliders": [
            _slider(control, values, len(whole), value)
            for control, values, whole, value in zip(sliders, kept, every, here, strict=True)
        ],
        "frames": [packed[one] for one in places],
    }
    return documents.file_page(title, options)


def _for_a_file(frame: Frame) -> Frame:
    """The frame without what it tells the reader to do, which takes the lab's controls."""
    texts = {name: without_instructions(frame[name]) for name in _TEXTS if name in frame}
    return {name: part for name, part in frame.items() if name != "tap_hint"} | texts


def _sliders(link: Link) -> list[Control]:
    view = link.view
    if view.study:
        return []
    usable: dict[str, Control] = {
        one.name: one for one in view.read(link.settings) if isinstance(one, _SLIDERS)
    }
    if "show" not in link.display:
        return [usable[one.name] for one in view.controls if one.name in usable][:1]
    names = link.settings["show"]
    if len(names) > 2 or not set(names) <= set(usable):
        raise InputError(
            f"A file takes up to two sliders, and show= gives {', '.join(names)}. "
            f"This view has the sliders {', '.join(usable)}."
        )
    return [usable[name] for name in names]


def _values(control: Control, link: Link, opening: Frame) -> list[Any]:
    """Every stop of a slider, and the link's own value among them."""
    own = link.settings[control.name]
    if isinstance(control, Number | Ladder):
        return sorted({*control.rungs, own})
    values = list(opening["stops"]["values"])
    values[opening["stops"]["place"]] = own  # The same tree, which may be cross-validation's.
    return values


def _thinned(every: list[list[Any]], here: tuple[Any, ...], frames: float) -> list[list[Any]]:
    """Evenly spaced values, the ends and the link's own, for about this many frames in all."""
    counts = [len(values) for values in every]
    while math.prod(counts) > frames and max(counts, default=0) > 2:
        counts[counts.index(max(counts))] -= 1
    chosen = (
        {*np.linspace(0, len(values) - 1, count).round().astype(int).tolist(), values.index(own)}
        for values, count, own in zip(every, counts, here, strict=True)
    )
    return [[values[at] for at in sorted(one)] for values, one in zip(every, chosen, strict=True)]


def _slider(control: Control, values: list[Any], whole: int, own: Any) -> dict[str, Any]:
    return {
        "name": control.name,
        "label": control.label,
        "values": [control.spell(value) for value in values],
        "place": values.index(own),
        "of": whole,
    }
