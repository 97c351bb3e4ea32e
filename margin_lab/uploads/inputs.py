"""The page's widgets. Each shows a choice, and reports only what the user does to it.

The choices live in the `Workspace`, and not in the widgets. Streamlit resets a widget that a run
has skipped, and that must not count as a change.
"""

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

Store = Callable[[Any], None]
"""Takes a widget's new value."""

_AUTO = "find it for me"
_ENCODINGS = {
    "UTF-8": None, "Western (Windows-1252)": "cp1252", "UTF-16": "utf-16",
    "Central European (Windows-1250)": "cp1250", "Cyrillic (Windows-1251)": "cp1251",
    "Greek (Windows-1253)": "cp1253", "Turkish (Windows-1254)": "cp1254",
    "Western (Latin-1)": "latin-1", "Western (Mac)": "mac_roman", "Chinese (GB 18030)": "gb18030",
    "Chinese (Big5)": "cp950", "Japanese (Shift JIS)": "cp932", "Korean (EUC-KR)": "cp949",
}  # fmt: skip
_SEPARATORS = {_AUTO: None, "comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
_HEADERS = {_AUTO: None, "no header": 0} | {f"row {row}": row for row in range(1, 61)}
_SIDES = {f"{2 / k:.3g} ({k} across)": 2 / k for k in (2, 3, 4, 5, 8, 10, 16, 25, 50)}
_FIXED_MENUS: dict[str, tuple[str, Mapping[str, Any]]] = {
    "s": (symbols.S, {"cross-validated": None} | _SIDES),
    "missing": ("gaps", {"fill from the training rows": None, "drop their rows": "drop"}),
    "spelling": ("labels", {_AUTO: None, "exactly as written": "exact", "in any case": "loose"}),
    "encoding": ("encoding", _ENCODINGS),
    "separator": ("separator", _SEPARATORS),
    "decimal": ("decimal mark", {_AUTO: None, "point (0.5)": ".", "comma (0,5)": ","}),
    "header_row": ("header row", _HEADERS),
    "units_row": ("row of units", {_AUTO: None, "under the header": True, "none": False}),
    "bad_rows": ("ragged rows", {"drop a few": None, "drop all": "drop", "stop at one": "raise"}),
}
"""For each choice whose options do not depend on the table: its label, and its options by words."""


def binding(key: str, value: Any, store: Store) -> dict[str, Any]:
    """Arguments that make a widget show ``value``, and pass the user's change to ``store``.

    A widget that a run has skipped can report None as a change, so None is never passed on.
    """

    def on_change() -> None:
        if (new_value := st.session_state.get(key)) is not None:
            store(new_value)

    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": on_change}


def _selectbox(label: str, options: Mapping[str, Any], value: Any, store: Store, key: str) -> None:
    """A menu of ``options``, which map the words shown to the values stored."""

    def store_words(words: str) -> None:
        if words in options:
            store(options[words])

    shown = next((words for words, option in options.items() if option == value), None)
    # With other options it is another widget, or it could report its first one as a change.
    key = f"{key}_{hash(tuple(options))}"
    st.selectbox(label, list(options), **binding(key, shown, store_words))


def draw_source_widgets(workspace: Workspace) -> None:
    """The data set and the uploader. They are drawn first, and stay alive while a table is read."""
    menu_slot = st.empty()
    key = workspace.uploader_key
    file = st.file_uploader(
        "or upload a CSV or .xlsx file",
        key=key,
        on_change=lambda: None if st.session_state.get(key) else workspace.forget_upload(),
        max_upload_size=limits.MAX_UPLOAD_MB,
        help=f"Up to {limits.MAX_N:,} rows. It stays in the server's memory, for you alone.",
    )
    workspace.receive(file and st.session_state[key])  # ``file`` is a second copy of the bytes.
    options: dict[str, str | None] = {data.name: data.key for data in BUNDLED_DATA.values()}
    if workspace.upload:
        options[f"Your file: {workspace.upload.name}"] = None
    with menu_slot:
        selected = workspace.data if workspace.source else ""  # No option has this value.
        _selectbox("data set", options, selected, store=workspace.open, key="data")
    if workspace.upload and not file:  # After a visit to another page, the uploader is empty.
        st.button("Remove your file", on_click=workspace.remove_upload, width="stretch")


@dataclass(frozen=True, eq=False)
class Inputs:
    """The widgets for the choices about one source.

    A widget can appear in several parts of the page. ``area`` names one, to keep their keys apart.
    """

    workspace: Workspace
    source_key: str
    choices: Choices
    outcome: Outcome
    area: str

    def draw(self, *names: str) -> None:
        """Draw the widgets with these names. One that has nothing to offer is left out."""
        drawers = {
            "sheet": self._draw_sheet,
            "label": self._draw_label,
            "classes": self._draw_classes,
            "features": self._draw_features,
            "histogram_features": self._draw_histogram_features,
            "seed": self._draw_seed,
        }
        for name in names:
            if name in _FIXED_MENUS:
                label, options = _FIXED_MENUS[name]
                self._menu(name, label, options, self.choices.get(name))
            else:
                drawers[name]()

    def draw_undo(self, note: Note, index: int) -> None:
        """The button of a note. Its key follows the choices, so a second click finds no button."""
        st.button(
            note.undo,
            key=f"{self._key('undo')}_{index}_{hash(repr(self.choices))}",
            on_click=self.workspace.choose,
            args=(self.source_key, note.changes),
            type="tertiary",
        )

    def _draw_sheet(self) -> None:
        if len(self.outcome.sheets) > 1:
            self._menu_of_values("sheet", "sheet", self.outcome.sheets)

    def _draw_label(self) -> None:
        if len(self.outcome.columns) > 1:
            self._menu_of_values("label", "label column", self.outcome.columns)

    def _draw_classes(self) -> None:
        """The two ways to make two classes from more than two labels. Each clears the other."""
        labels = self.outcome.labels
        if len(labels) <= 2:
            return
        self._menu_of_values("positive", "one class against the rest", labels, at_least=None)
        if not isinstance(labels[0], str):
            used = self.outcome.used_choices
            cut = used.get("at_least")
            arguments = binding(
                key=f"{self._key('cut')}_{used['label']}",
                value=None if cut is None else float(cut),
                store=self._store("at_least", positive=None),
            )
            st.number_input("or cut: label ≥", value=None, step=1.0, format="%g", **arguments)

    def _draw_features(self) -> None:
        label = self.outcome.used_choices.get("label")
        others = [name for name in self.outcome.columns if name != label]
        self._multiselect("features", "features", others)

    def _draw_histogram_features(self) -> None:
        self._multiselect(
            "histogram_features",
            "histogram's features",
            list(self.outcome.features),
            max_selections=limits.MAX_D,
            help="The first two are the map's axes. At first they are the tree's main two.",
        )

    def _draw_seed(self) -> None:
        seed = self.choices.get("seed", 0)
        about = f"Hold out another quarter of the rows. The seed is now {seed}."
        st.button("New split", help=about, on_click=self._store("seed"), args=(seed + 1,))

    def _key(self, name: str) -> str:
        return f"{self.area}_{name}_{self.source_key}"

    def _store(self, name: str, **also: Any) -> Store:
        """What stores a value as the choice ``name``, together with the choices in ``also``."""
        return lambda value: self.workspace.choose(self.source_key, {**also, name: value})

    def _menu(
        self, name: str, label: str, options: Mapping[str, Any], value: Any, **also: Any
    ) -> None:
        _selectbox(label, options, value, store=self._store(name, **also), key=self._key(name))

    def _menu_of_values(self, name: str, label: str, values: tuple[Any, ...], **also: Any) -> None:
        options = {str(value): value for value in values}
        self._menu(name, label, options, self.outcome.used_choices.get(name), **also)

    def _multiselect(self, name: str, label: str, options: list[str], **arguments: Any) -> None:
        """Emptying the list changes no choice, since a skipped list can report itself empty."""
        if name not in self.outcome.used_choices:
            return

        def store(selected: list[str]) -> None:
            changes = {name: tuple(selected)} if selected else {"emptied": name}
            self.workspace.choose(self.source_key, changes)

        is_emptied = self.choices.get("emptied") == name
        shown = [] if is_emptied else list(self.outcome.used_choices[name])
        arguments |= binding(f"{self._key(name)}_{hash(tuple(options))}", shown, store)
        st.multiselect(label, options, placeholder="unchanged until you pick", **arguments)
