"""Settings in words, for the foot of an exported figure and for the labels of a comparison.

A caption is a list of short phrases, such as "γ = 0.5", which the browser joins and wraps.
"""

import math
from typing import Any

from .control_types import Choice, Control, Rows, Settings, Several, spell_number
from .view import View
from .words import count


def settings_in_words(view: View[Any], settings: Settings) -> list[str]:
    """A phrase for every setting that the frame depends on."""
    return [_phrase(control, settings[control.name]) for control in _captioned(view, settings)]


def both_in_words(view: View[Any], a: Settings, b: Settings) -> list[str]:
    """For a figure that holds settings A and B: what is each one's own, and then the rest."""
    phrases = {"A": settings_in_words(view, a), "B": settings_in_words(view, b)}
    shared = [phrase for phrase in phrases["A"] if phrase in phrases["B"]]
    caption = []
    for name, own in phrases.items():
        if differing := [phrase for phrase in own if phrase not in shared]:
            caption.append(f"{name}: {', '.join(differing)}")
    return caption + _with_heading("Both", shared)


def one_of_two_in_words(view: View[Any], name: str, settings: Settings) -> list[str]:
    """For a figure of setting A or B alone. It is named here, as a user may replace its title."""
    return _with_heading(f"Setting {name}", settings_in_words(view, settings))


def unfinished_in_words(
    view: View[Any], settings: Settings, report: Any, share_done: float
) -> list[str]:
    """For a study that is only partly done. It claims no sample that was not drawn."""
    caption = [f"Unfinished study: {math.floor(100 * share_done)}% done"]
    for control in _captioned(view, settings):
        phrase = _phrase(control, settings[control.name])
        if view.repeats and control is view.repeats.control:
            phrase += f" planned, at most {view.repeats.done(report):,} drawn"
        caption.append(phrase)
    return caption


def differences(view: View[Any], own: Settings, other: Settings) -> list[str]:
    """A phrase for each value of ``own`` that differs in ``other``."""
    phrases = []
    for control in view.used_controls(own):
        value, other_value = own[control.name], other[control.name]
        if value == other_value or not control.applies(other) or control is view.tapped:
            continue
        by_row = _row_differences(control, value, other_value) if isinstance(control, Rows) else []
        phrases += by_row or [_phrase(control, value)]
    return phrases


def _row_differences(control: Rows, items: tuple[Any, ...], others: tuple[Any, ...]) -> list[str]:
    """Such as "region 2: depth = 1". Lists of unequal length are told apart by their length."""
    if len(items) != len(others):
        return [count(len(items), control.noun)]
    phrases = []
    for position, (item, other) in enumerate(zip(items, others, strict=True), start=1):
        prefix = f"{control.noun} {position}: " if len(items) > 1 else ""
        numbers = zip(control.parts, control.numbers(item), control.numbers(other), strict=True)
        for part, value, other_value in numbers:
            if value != other_value:
                first_word = part.short.partition(" ")[0]
                phrases.append(f"{prefix}{first_word} = {_number(value)}")
    return phrases


def _captioned(view: View[Any], settings: Settings) -> list[Control]:
    """The controls to mention. One that is set by tapping is left out until it has been tapped."""
    return [
        control
        for control in view.used_controls(settings)
        if control is not view.tapped or settings[control.name] != control.default
    ]


def _phrase(control: Control, value: Any) -> str:
    if isinstance(control, Choice):
        return f"{control.short}: {control.options[value]}"
    if value is None:
        return f"{control.short} cross-validated"
    if isinstance(control, Several):
        return f"{control.short}: {', '.join(control.options[key] for key in value) or 'none'}"
    shown = _number(value) if isinstance(value, int | float) else control.spell(value)
    return f"{control.short} = {shown}"


def _number(value: float) -> str:
    return (f"{value:,}" if isinstance(value, int) else spell_number(value)).replace("-", "−")


def _with_heading(heading: str, phrases: list[str]) -> list[str]:
    return [f"{heading}: {phrases[0]}", *phrases[1:]] if phrases else []
