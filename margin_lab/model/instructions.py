"""Sentences that tell the reader to work a control. An exported file has no such control.

An instruction is a sentence of its own that opens with one of the phrases below.
"""

import re

_OPENINGS = (
    "Choose", "Click", "Drag", "Lower(?! control| bound)", "Move", "Pick", "Press", "Raise", "Tap",
    "Tick", "Try", "Untick", "Under More settings,",
)  # fmt: skip

_INSTRUCTION = re.compile(
    rf"""
    (?: ^ | (?<=<p>) | (?<=[.?])[ ] )  # The start of a sentence,
    (?: {"|".join(phrase.replace(" ", "[ ]") for phrase in _OPENINGS)} )[ ]
    .*? \. (?= [ ] | </p> | $ )        # up to its full stop, which is no decimal point.
    """,
    re.VERBOSE | re.MULTILINE,
)


def without_instructions(text: str) -> str:
    """Plain text or rendered Markdown, with only its statements."""
    return _INSTRUCTION.sub("", text)
