"""The palette. Each colour is legible on a light page and on a dark one.

Text and backgrounds have no colour here: they follow the page's theme. No one colour has the
contrast that text needs on both pages.
"""

from ...rules.methods import RULES

# Class +1 is blue and class −1 is orange: for lines, for areas, and for points on those areas.
POSITIVE = "#2a6fbb"
NEGATIVE = "#e0761a"
POSITIVE_FILL = "#a9cbee"
NEGATIVE_FILL = "#fbd0a0"
POSITIVE_POINT = "#12437e"
NEGATIVE_POINT = "#853500"

INK = "#1b2330"
"""For lines and text on a map, whose background is light in either theme."""

ALERT = "#e0364f"
"""Red, for errors, bounds and the value that a chart points out."""

WHITE = "#ffffff"
GREY = "#8a94a3"

# These are also the colours of five rules. With the other rules' colours, they come from a search
# for the greatest least distance under protanopia, deuteranopia and tritanopia.
TEAL = "#0f7373"
VIOLET = "#784bbe"
GREEN = "#50a064"
PINK = "#e650af"
GOLD = "#af8c00"

_RULE_OF_FAMILY = {"plug_in": "window"}
"""A family of rates that is not itself a rule takes the colour of a rule that belongs to it."""


def method_colour(key: str) -> str:
    """The colour that the rule with this key has in every figure. An unknown one is grey."""
    record = RULES.get(_RULE_OF_FAMILY.get(key, key))
    return (record and record.colour) or GREY


def translucent(colour: str, opacity: float) -> str:
    """A "#rrggbb" colour as CSS, with an opacity from 0 to 1."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
