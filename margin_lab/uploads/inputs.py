"""The page's widgets. Each shows a choice, and reports only what the user does to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from core.data import BUNDLED_DATA, Note
from core.theory import symbols

from ..model import limits
from .sources import Choices
from .work import Outcome
from .workspace import Workspace

_FOUND = "find it for me"
_ENCODINGS = {
    "UTF-8": None, "Western (Windows-1252)": "cp1252", "UTF-16": "utf-16",
    "Central European (Windows-1250)": "cp1250", "Cyrillic (Windows-1251)": "cp1251",
    "Greek (Windows-1253)": "cp1253", "Turkish (Windows-1254)": "cp1254",
    "Western (Latin-1)": "latin-1", "Western (Mac)": "mac_roman", "Chinese (GB 18030)": "gb18030",
    "Chinese (Big5)": "cp950", "Japanese (Shift JIS)": "cp932", "Korean (EUC-KR)": "cp949",
}  # fmt: skip
_SEPARATORS = {_FOUND: None, "comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
_HEADERS = {_FOUND: None, "no header": 0} | {f"row {row}": row for row in range(1, 61)}
_SIDES = {f"{2 / k:.3g} ({k} across)": 2 / k for k in (2, 3, 4, 5, 8, 10, 16, 25, 50)}
_MENUS: dict[str, tuple[str, Mapping[str, Any]]] = {
    "s": (symbols.S, {"cross-validated": None} | _SIDES),
    "missing": ("gaps", {"fill from the training rows": None, "drop their rows": "drop"}),
    "spelling": ("labels", {_FOUND: None, "exactly as written": "exact", "in any case": "loose"}),
    "encoding": ("encoding", _ENCODINGS),
    "separator": ("separator", _SEPARATORS),
    "decimal": ("decimal mark", {_FOUND: None, "point (0.5)": ".", "comma (0,5)": ","}),
    "header_row": ("header row", _HEADERS),
    "units_row": ("row of units", {_FOUND: None, "under the header": True, "none": False}),
    "bad_rows": ("ragged rows", {"drop a few": None, "drop all": "drop", "stop at one": "raise"}),
}


def bound(key: str, value: Any, store: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make a widget show ``value``, and hand the user's change to ``store``.

    A widget that a run has skipped can report None as a change, so None is never handed on.
    """

    def report() -> None:
        if (new := st.session_state.get(key)) is not None:
            store(new)

    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": report}


def _menu(
    label: str, options: Mapping[str, Any], value: Any, store: Callable[[Any], None], key: str
) -> None:
    def report(words: str) -> None:
        if words in options:
            store(options[words])

    shown = next((words for words, option in options.items() if option == value), None)
    # With other options it is another widget, or it could report its first one as a change.
    st.selectbox(label, list(options), **bound(f"{key}_{hash(tuple(options))}", shown, report))


def source(space: Workspace) -> None:
    """The data set and the uploader. They are drawn first, and stay alive while a table is read."""
    place = st.empty()
    key = space.uploader
    file = st.file_uploader(
        "or upload a CSV or .xlsx file",
        key=key,
        on_change=lambda: None if st.session_state.get(key) else space.forget(),
        max_upload_size=limits.MAX_UPLOAD_MB,
        help=f"Up to {limits.MAX_N:,} rows. It stays in the server's memory, for you alone.",
    )
    space.receive(file and st.session_state[key])  # ``file`` is a second copy of the bytes.
    options: dict[str, str | None] = {data.name: data.key for data in BUNDLED_DATA.values()}
    if space.upload:
        options[f"Your file: {space.upload.name}"] = None
    with place:
        _menu("data set", options, space.data if space.source else "", space.open, "data")
    if space.upload and not file:  # After a visit to another page, the uploader is empty.
        st.button("Remove your file", on_click=space.remove, width="stretch")


@dataclass(frozen=True, eq=False)
class Inputs:
    """Widgets about the source with this ``key``. ``place`` tells their copies apart."""

    space: Workspace
    key: str
    choices: Choices
    outcome: Outcome
    place: str

    def draw(self, *names: str) -> None:
        for name in names:
            if name in _MENUS:
                self._menu(name, *_MENUS[name], self.choices.get(name))
            else:
                getattr(self, f"_{name}")()

    def undo(self, note: Note, number: int) -> None:
        """The button of a note. Its key follows the choices, so a second click finds no button."""
        key = f"{self._key('undo')}_{number}_{hash(repr(self.choices))}"
        st.button(
            note.undo, key, None, self.space.choose, (self.key, note.changes), type="tertiary"
        )

    def _key(self, name: str) -> str:
        return f"{self.place}_{name}_{self.key}"

    def _store(self, name: str, **others: Any) -> Callable[[Any], None]:
        return lambda new: self.space.choose(self.key, {**others, name: new})

    def _menu(self, name: str, label: str, options: Mapping[str, Any], value: Any) -> None:
        others = {"at_least": None} if name == "positive" else {}
        _menu(label, options, value, self._store(name, **others), self._key(name))

    def _among(self, name: str, label: str, values: tuple[Any, ...], least: int = 2) -> None:
        if len(values) >= least:
            options = {str(value): value for value in values}
            self._menu(name, label, options, self.outcome.settled.get(name))

    def _sheet(self) -> None:
        self._among("sheet", "sheet", self.outcome.sheets)

    def _label(self) -> None:
        self._among("label", "label column", self.outcome.columns)

    def _classes(self) -> None:
        labels = self.outcome.labels
        self._among("positive", "one class against the rest", labels, 3)
        if len(labels) > 2 and not isinstance(labels[0], str):
            cut, store = (
                self.outcome.settled.get("at_least"),
                self._store("at_least", positive=None),
            )
            key = f"{self._key('cut')}_{self.outcome.settled['label']}"
            binding = bound(key, None if cut is None else float(cut), store)
            st.number_input("or cut: label ≥", value=None, step=1.0, format="%g", **binding)

    def _several(self, name: str, label: str, options: list[str], **more: Any) -> None:
        if name in self.outcome.settled:
            key, store = f"{self._key(name)}_{hash(tuple(options))}", self._store(name)
            shown = [] if self.choices.get("emptied") == name else list(self.outcome.settled[name])
            emptied = self._store("emptied")  # A skipped list can report itself empty, too.
            binding = bound(key, shown, lambda new: store(tuple(new)) if new else emptied(name))
            st.multiselect(
                label, options, placeholder="unchanged until you pick", **more, **binding
            )

    def _features(self) -> None:
        label = self.outcome.settled.get("label")
        self._several("features", "features", [n for n in self.outcome.columns if n != label])

    def _histogram_features(self) -> None:
        self._several(
            "histogram_features",
            "histogram's features",
            list(self.outcome.features),
            max_selections=limits.MAX_D,
            help="The first two are the map's axes. At first they are the tree's main two.",
        )

    def _seed(self) -> None:
        seed = self.choices.get("seed", 0)
        about = f"Hold out another quarter of the rows. The seed is now {seed}."
        st.button("New split", help=about, on_click=self._store("seed"), args=(seed + 1,))
