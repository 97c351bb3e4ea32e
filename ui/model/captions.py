"""Settings in words: all of a frame's, and those in which two frames differ."""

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
    return [_said(one, settings[one.name]) for one in view.read(settings) if one is not view.tapped]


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
