"""A view as one HTML file: a frame for each position of its sliders, and the script to draw them.

A file cannot hold every frame of two sliders. So a few frames are built first, to measure their
size and time, and the sliders' values are then thinned to fit both budgets.
"""

import itertools
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from core import InputError

from ..model import links
from ..model.control_types import Control, GridNumber, Number, Seed, Settings, TreePenalty
from ..model.instructions import without_instructions
from ..model.links import Link
from ..model.view import Topic
from . import documents
from .drawing import Frame
from .frame_key import FrameKey
from .specs import view_spec

MAX_BYTES = {1: 10_000_000, 2: 25_000_000}
"""The limit on a file's size, by its number of sliders."""

MAX_SLIDERS = max(MAX_BYTES)

BUDGET_SECONDS = 25
"""Values are thinned so that making the frames takes about this much processor time."""

OPTIONS_BYTES = 100_000
"""Room for all that a file holds besides its frames and the empty page."""
_SHRINK_FACTOR = 0.8
"""If the frames turn out too large, their number is multiplied by this and they are tried again."""
_TOLERATED_OVERRUN = 2
"""They are thinned again if those still to come would take this many times the time left."""
SLIDER_TYPES = (Number, GridNumber, TreePenalty)
_SEEDS = 5
"""How many samples a lesson's "New sample" goes through."""
_TEXT_KEYS = ("sentence", "formula", "details", "unavailable", "refusal")

Position = tuple[Any, ...]
"""A value for each slider."""


def view_file(
    topic: Topic, link: Link, *, rows: pd.DataFrame | None = None, chunks: int | None = None
) -> bytes:
    """The file of a link, whose ``show`` names the sliders.

    A study's ``rows``, those of its first ``chunks``, belong to one setting. So a file that shows
    them has no slider.
    """
    sliders = _sliders(link) if rows is None else []
    room = MAX_BYTES[max(len(sliders), 1)] - len(documents.file_page("", {})) - OPTIONS_BYTES
    options = view_options(
        topic, link, sliders, room=room, seconds=BUDGET_SECONDS, rows=rows, chunks=chunks
    )
    return documents.file_page(options["title"], options)


def view_options(
    topic: Topic,
    link: Link,
    sliders: list[Control],
    *,
    room: float = 0,
    seconds: float = 0,
    rows: pd.DataFrame | None = None,
    chunks: int | None = None,
) -> dict[str, Any]:
    """What the script is started with, in about ``room`` bytes and ``seconds`` of work.

    However little those are, it holds the link's own frame and the ends of the ``sliders``.
    """
    names = [slider.name for slider in sliders]

    def frame_at(position: Position) -> Frame:
        moved = replace(link, settings=link.settings | dict(zip(names, position, strict=True)))
        frame_key = replace(FrameKey.of(topic, moved), chunks=chunks)
        return _without_instructions(frame_key.frame(rows))

    initial = tuple(link.settings[name] for name in names)
    initial_frame = frame_at(initial)
    if not initial_frame.get("charts"):
        FrameKey.of(topic, link).reports(rows)  # Raises the reason.
    return {
        "title": f"{topic.title}: {link.view.title}",
        "view": view_spec(link.view),
        "display": link.display,
        "source": f"/{topic.slug}?{links.encode(link.query())}",
        **frames_along(sliders, link.settings, initial_frame, frame_at, room=room, seconds=seconds),
    }


def frames_along(
    sliders: Sequence[Control],
    settings: Settings,
    initial_frame: Frame,
    frame_at: Callable[[Position], Frame],
    *,
    room: float,
    seconds: float,
) -> dict[str, Any]:
    """The sliders, thinned to ``room`` and ``seconds``, and a packed frame for each position."""
    initial = tuple(settings[slider.name] for slider in sliders)
    all_values = [_slider_values(slider, settings, initial_frame) for slider in sliders]

    # The frames at both ends of the sliders are always needed, so they serve as the measurement.
    ends = [tuple(values[end] for values in all_values) for end in (0, -1)]
    start = time.process_time()
    packed = {end: documents.packed(frame_at(end)) for end in set(ends) - {initial}}
    seconds_each = max((time.process_time() - start) / max(len(packed), 1), 1e-3)
    packed[initial] = documents.packed(initial_frame)
    bytes_each = max(map(len, packed.values()))
    max_frames = min(room / bytes_each, seconds / seconds_each)

    while True:
        kept_values = _thinned(all_values, initial, max_frames)
        positions = list(itertools.product(*kept_values))
        missing = [position for position in positions if position not in packed]
        began = time.process_time()
        for done, position in enumerate(missing, start=1):
            packed[position] = documents.packed(frame_at(position))
            # The ends may have been quick only because an earlier lesson or step computed them.
            seconds_each = max((time.process_time() - began) / done, 1e-3)
            affordable = (start + seconds - time.process_time()) / seconds_each
            if max_frames >= 1 and len(missing) - done > _TOLERATED_OVERRUN * max(affordable, 2):
                max_frames = min(max_frames * _SHRINK_FACTOR, affordable)
                break
        else:
            if sum(len(packed[position]) for position in positions) <= room or max_frames < 1:
                break
            max_frames *= _SHRINK_FACTOR

    return {
        "sliders": list(map(_slider_spec, sliders, kept_values, all_values, initial)),
        "frames": [packed[position] for position in positions],
    }


def _without_instructions(frame: Frame) -> Frame:
    """The frame without what it tells the reader to do, which takes the lab's controls."""
    texts = {key: without_instructions(frame[key]) for key in _TEXT_KEYS if key in frame}
    return {key: part for key, part in frame.items() if key != "tap_hint"} | texts


def _usable_sliders(link: Link) -> dict[str, Control]:
    used = link.view.used_controls(link.settings)
    return {control.name: control for control in used if isinstance(control, SLIDER_TYPES)}


def offered_sliders(link: Link) -> list[Control]:
    """The sliders among the controls that the stage offers for this link, in their order."""
    usable = _usable_sliders(link)
    names = [control.name for control in link.view.controls]
    if "show" in link.display:
        names += [control.name for control in link.view.hidden_controls]
        names = [name for name in names if name in link.settings["show"]]
    return [usable[name] for name in names if name in usable]


def _sliders(link: Link) -> list[Control]:
    """The controls that the link's ``show`` names, or else the view's first slider."""
    if "show" not in link.display:
        return offered_sliders(link)[:1]
    usable, names = _usable_sliders(link), link.settings["show"]
    if len(names) > MAX_SLIDERS or not set(names) <= set(usable):
        raise InputError(
            f"A file takes up to two sliders, and show= gives {', '.join(names)}. "
            f"This view has the sliders {', '.join(usable)}."
        )
    return [usable[name] for name in names]


def _slider_values(slider: Control, settings: Settings, initial_frame: Frame) -> list[Any]:
    """Every value of a slider in order, with the link's own among them."""
    initial = settings[slider.name]
    if isinstance(slider, Seed):
        return [(initial + step) % Seed.COUNT for step in range(_SEEDS)]
    if isinstance(slider, Number | GridNumber):
        return sorted({*slider.grid, initial})
    stops = initial_frame["stops"]
    penalties = list(stops["values"])
    penalties[stops["place"]] = initial  # The same tree, which may be cross-validation's.
    return penalties


def _thinned(all_values: list[list[Any]], initial: Position, max_frames: float) -> list[list[Any]]:
    """Evenly spaced values of each slider, whose combinations number about ``max_frames``.

    The slider with the most values loses one at a time. Both ends and the initial value stay.
    """
    counts = [len(values) for values in all_values]
    while math.prod(counts) > max_frames and max(counts, default=0) > 2:
        counts[counts.index(max(counts))] -= 1
    thinned = []
    for values, count, initial_value in zip(all_values, counts, initial, strict=True):
        evenly_spaced = np.linspace(0, len(values) - 1, count).round().astype(int).tolist()
        indices = sorted({*evenly_spaced, values.index(initial_value)})
        thinned.append([values[index] for index in indices])
    return thinned


def _slider_spec(
    slider: Control, kept_values: list[Any], all_values: list[Any], initial: Any
) -> dict[str, Any]:
    return {
        "name": slider.name,
        "label": slider.label,
        "values": [slider.spell(value) for value in kept_values],
        "place": kept_values.index(initial),
        "of": len(all_values),
    }
