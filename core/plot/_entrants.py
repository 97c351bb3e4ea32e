"""How each method in a study's rows is named and drawn."""

from dataclasses import dataclass
from itertools import count

import pandas as pd

from ..rules.methods import METHODS
from . import style

_SPARE_COLOURS = ("#d1495b", "#7f8f1f", "#7d8ba1", "#c46a10", "#a064a8")
_SYMBOLS = ("square", "cross", "triangle-up", "diamond", "circle", "triangle-down", "x")
_SPARE_SYMBOLS = ("star", "pentagon", "hourglass", "bowtie", "hexagram", "triangle-left")
_SYMBOL_OF = {one.colour: symbol for one, symbol in zip(METHODS.values(), _SYMBOLS, strict=True)}


@dataclass(frozen=True)
class Look:
    name: str
    colour: str
    symbol: str


def looks(rows: pd.DataFrame) -> dict[str, Look]:
    """A look of its own for each method, in order of appearance.

    It is read from the rows and never from a method's key, which a user may have borrowed.
    """
    if "method" not in rows:
        return {}
    listed = rows.drop_duplicates("method").reindex(columns=["method", "name", "colour"])
    found: dict[str, Look] = {}
    spares = count()
    for key, name, given in listed.itertuples(index=False):
        free = isinstance(given, str) and all(one.colour != given for one in found.values())
        colour, symbol = (given, _SYMBOL_OF.get(given)) if free else ("", None)
        if symbol is None:
            place = next(spares)
            colour = colour or _SPARE_COLOURS[place % len(_SPARE_COLOURS)]
            symbol = _SPARE_SYMBOLS[place % len(_SPARE_SYMBOLS)]
        found[key] = Look(
            style.plain(style.shorten(key if pd.isna(name) else name)), colour, symbol
        )
    return found
