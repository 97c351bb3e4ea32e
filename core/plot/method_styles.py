"""The name, colour and marker symbol of each method in a study's table."""

from dataclasses import dataclass

import pandas as pd

from ..rules.methods import METHODS
from . import style

_BUILT_IN_SYMBOLS = (
    "square", "cross", "triangle-up", "diamond", "circle", "triangle-down", "x", "triangle-right",
)  # fmt: skip
_SYMBOL_OF_COLOUR = {
    method.colour: symbol
    for method, symbol in zip(METHODS.values(), _BUILT_IN_SYMBOLS, strict=False)
    if method.colour
}
_SPARE_COLOURS = ("#d1495b", "#7d8ba1", "#7f8f1f", "#a9407a", "#a08878")
_SPARE_SYMBOLS = ("star", "pentagon", "hourglass", "bowtie", "hexagram", "triangle-left")


@dataclass(frozen=True, kw_only=True)
class MethodStyle:
    """How one method is drawn. ``name`` is shortened and escaped for Plotly."""

    name: str
    colour: str
    symbol: str


def method_styles(table: pd.DataFrame) -> dict[str, MethodStyle]:
    """A distinct style for each value of the column ``method``, in order of appearance.

    Names and colours come from the columns ``name`` and ``colour``, and never from the key, since
    a user's method may have the key of a built-in one. A method whose colour is missing, or already
    taken, gets a spare one.
    """
    if "method" not in table:
        return {}
    methods = table.drop_duplicates("method").reindex(columns=["method", "name", "colour"])
    styles: dict[str, MethodStyle] = {}
    spares_used = 0
    for key, name, colour in methods.itertuples(index=False):
        if not isinstance(colour, str) or any(one.colour == colour for one in styles.values()):
            colour = ""
        symbol = _SYMBOL_OF_COLOUR.get(colour)
        if symbol is None:
            colour = colour or _SPARE_COLOURS[spares_used % len(_SPARE_COLOURS)]
            symbol = _SPARE_SYMBOLS[spares_used % len(_SPARE_SYMBOLS)]
            spares_used += 1
        label = style.escape(style.shorten(key if pd.isna(name) else name))
        styles[key] = MethodStyle(name=label, colour=colour, symbol=symbol)
    return styles
