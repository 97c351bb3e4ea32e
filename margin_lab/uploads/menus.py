"""The page's menus, as records for the browser's script to draw."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from core.data import BUNDLED_DATA
from core.theory import symbols

from ..model import limits
from .sources import Choices, Upload
from .work import Outcome

_AUTO = "find it for me"
_ENCODINGS = {
    "UTF-8": None, "Western (Windows-1252)": "cp1252", "UTF-16": "utf-16",
    "Central European (Windows-1250)": "cp1250", "Cyrillic (Windows-1251)": "cp1251",
    "Greek (Windows-1253)": "cp1253", "Turkish (Windows-1254)": "cp1254",
    "Western (Latin-1)": "latin-1", "Western (Mac)": "mac_roman", "Chinese (GB 18030)": "gb18030",
    "Chinese (Big5)": "cp950", "Japanese (Shift JIS)": "cp932", "Korean (EUC-KR)": "cp949",
}  # fmt: skip
_SEPARATORS = {_AUTO: None, "comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "blanks": " "}
_DECIMAL_MARKS = {_AUTO: None, "point (0.5)": ".", "comma (0,5)": ","}
_SIDES = {f"{2 / k:.3g} ({k} across)": 2 / k for k in (2, 3, 4, 5, 8, 10, 16, 25, 50)}
_WEIGHTS = {"each row counts once": None, "equal for both classes": "balanced"}


@dataclass(frozen=True)
class Menu:
    """A menu for the choice ``name``, whose ``options`` are pairs of words and a value.

    Without options it is a box for a number. With ``most`` over 1, its value is a list.
    """

    name: str
    label: str
    options: list[tuple[str, Any]]
    value: Any
    most: int = 1


def _named(values: Iterable[Any]) -> list[tuple[str, Any]]:
    return [(str(value), value) for value in values]


def source_menu(data: str | None, upload: Upload | None) -> Menu:
    """The bundled sets and the user's file. ``data`` is as in `Workspace`."""
    options = [(one.name, one.key) for one in BUNDLED_DATA.values()]
    if upload:
        options.append((f"Your file: {upload.name}", "yours"))
    return Menu("data", "data set", options, value=data or "yours")


def fitting_menus(outcome: Outcome, choices: Choices, view: str) -> Iterator[Menu]:
    """The menus beside the picture. One that has nothing to offer is left out."""
    used = outcome.used_choices
    if len(outcome.labels) > 2:
        labels = _named(outcome.labels)
        yield Menu("positive", "one class against the rest", labels, value=used.get("positive"))
        if not isinstance(outcome.labels[0], str):
            yield Menu("at_least", "or cut: label ≥", [], value=used.get("at_least"))
    if not outcome.views:
        return
    yield Menu("class_weight", "weights", [*_WEIGHTS.items()], value=choices.get("class_weight"))
    if view in ("cells", "errors", "more_rows"):
        features, value = _named(outcome.features), used["histogram_features"]
        if view == "more_rows" and "histogram_features" not in choices:
            value = ()  # Each fit picks its own.
        label = "histogram's features" if value else "histogram's features: each tree's main two"
        yield Menu("histogram_features", label, features, value=value, most=limits.MAX_D)
        sides = [("cross-validated", None), *_SIDES.items()]
        yield Menu("s", symbols.S, sides, value=choices.get("s"))


def reading_menus(outcome: Outcome, choices: Choices) -> Iterator[Menu]:
    """The menus above the preview, for what must be known before a file has rows and cells."""
    if len(outcome.sheets) > 1:
        yield Menu("sheet", "sheet", _named(outcome.sheets), value=outcome.used_choices["sheet"])
    if not outcome.sheets:
        yield Menu("encoding", "encoding", [*_ENCODINGS.items()], value=choices.get("encoding"))
        yield Menu("separator", "separator", [*_SEPARATORS.items()], value=choices.get("separator"))
    yield Menu("decimal", "decimal mark", [*_DECIMAL_MARKS.items()], value=choices.get("decimal"))
