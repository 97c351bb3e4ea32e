"""Settings in words: all of a frame's, and those in which two frames differ."""

import math
from typing import Any

from .control_types import Choice, Control, Rows, Settings, Several, spell_number
from .view import View
from .words import count


def _number(value: float) -> str:
    return (f"{value:,}" if isinstance(value, int) else spell_number(value)).replace("-", "−")


def _said(control: Control, value: Any) -> str:
    if isinstance(control, Choice):
        return f"{control.short}: {control.options[value]}"
    if value is None:
        return f"{control.short} cross-validated"
    if isinstance(control, Several):
        return f"{control.short}: {', '.join(control.options[key] for key in value) or 'none'}"
    shown = _number(value) if isinstance(value, int | float) else control.spell(value)
    return f"{control.short} = {shown}"


def settings_in_words(view: View[Any], settings: Settings) -> list[str]:
    """Every setting that the frame depends on, for the foot of an exported figure."""
    return [_said(one, settings[one.name]) for one in _captioned(view, settings)]


def _captioned(view: View[Any], settings: Settings) -> list[Control]:
    """A control that is set by tapping is left out until it has been tapped."""
    read = view.read(settings)
    return [one for one in read if one is not view.tapped or settings[one.name] != one.default]


def both_in_words(view: View[Any], a: Settings, b: Settings) -> list[str]:
    """For a figure that holds settings A and B: what is each one's own, and then the rest."""
    first, second = settings_in_words(view, a), settings_in_words(view, b)
    shared = [one for one in first if one in second]
    own = [
        f"{name}: {', '.join(differing)}"
        for name, words in (("A", first), ("B", second))
        if (differing := [one for one in words if one not in shared])
    ]
    return [*own, *_headed("Both", shared)]


def one_of_two_in_words(view: View[Any], name: str, settings: Settings) -> list[str]:
    """For a figure of setting A or B alone. A title of the user's may replace its label."""
    return _headed(f"Setting {name}", settings_in_words(view, settings))


def _headed(heading: str, words: list[str]) -> list[str]:
    return [*(f"{heading}: {one}" for one in words[:1]), *words[1:]]


def unfinished_in_words(
    view: View[Any], settings: Settings, report: Any, share: float
) -> list[str]:
    """For a study of which only this share is done. It claims no sample that was not drawn."""

    def said(control: Control) -> str:
        planned = _said(control, settings[control.name])
        if view.repeats is None or control is not view.repeats.control:
            return planned
        return f"{planned} planned, at most {view.repeats.done(report):,} drawn"

    done = f"Unfinished study: {math.floor(100 * share)}% done"
    return [done, *map(said, _captioned(view, settings))]


def differences(view: View[Any], own: Settings, other: Settings) -> list[str]:
    """The values of ``own`` where the other setting differs."""
    found = []
    for control in view.read(own):
        mine, theirs = own[control.name], other[control.name]
        if mine != theirs and control.applies(other) and control is not view.tapped:
            in_rows = isinstance(control, Rows) and _row_differences(control, mine, theirs)
            found += in_rows or [_said(control, mine)]
    return found


def _row_differences(control: Rows, mine: tuple[Any, ...], theirs: tuple[Any, ...]) -> list[str]:
    if len(mine) != len(theirs):
        return [count(len(mine), control.noun)]
    return [
        (f"{control.noun} {place}: " if len(mine) > 1 else "")
        + f"{part.short.partition(' ')[0]} = {_number(value)}"
        for place, rows in enumerate(zip(mine, theirs, strict=True), 1)
        for part, value, against in zip(control.parts, *map(control.numbers, rows), strict=True)
        if value != against
    ]
