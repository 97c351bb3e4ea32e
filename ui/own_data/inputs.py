"""The page's widgets. Each shows a choice in the workspace, so it can be drawn in two places."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from core.data.bundled import BUNDLED_DATA

from .. import limits
from ..widgets import bound
from .choices import Source, Upload
from .pipeline import Progress
from .workspace import Workspace

_FOUND = "find it for me"
_ENCODINGS = {
    "UTF-8": "utf-8",
    "Western (Windows-1252)": "cp1252",
    "UTF-16": "utf-16",
    "Central European (Windows-1250)": "cp1250",
    "Cyrillic (Windows-1251)": "cp1251",
    "Greek (Windows-1253)": "cp1253",
    "Turkish (Windows-1254)": "cp1254",
    "Western (Latin-1)": "latin-1",
    "Western (Mac)": "mac_roman",
    "Chinese (GB 18030)": "gb18030",
    "Chinese (Big5)": "cp950",
    "Japanese (Shift JIS)": "cp932",
    "Korean (EUC-KR)": "cp949",
}
_SEPARATORS = {_FOUND: None, "comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
_DECIMALS = {_FOUND: None, "point (0.5)": ".", "comma (0,5)": ","}
_HEADER_ROWS = {_FOUND: None, "no header": 0} | {f"row {row}": row for row in range(1, 61)}
_SIDES = {"cross-validated": None} | {
    f"{2 / cells:.3g} ({cells} across)": 2 / cells for cells in (2, 3, 4, 5, 8, 10, 16, 25, 50)
}
_MOST_CLASSES = 100


def separator_name(separator: str) -> str:
    return next(name for name, mark in _SEPARATORS.items() if mark == separator)


@dataclass(frozen=True, eq=False)
class Inputs:
    """Draws widgets. ``place`` keeps their keys apart from those of the same widgets elsewhere."""

    space: Workspace
    progress: Progress
    place: str

    def source(self) -> None:
        sources: dict[str, Source] = {data.name: data for data in BUNDLED_DATA.values()}
        if upload := self.space.upload:
            sources[f"Your file: {upload.name}"] = upload
        self._menu("data set", sources, self.space.source, self.space.open)

    def upload(self) -> None:
        def receive() -> None:
            file = st.session_state["own_upload"]
            self.space.receive(file and Upload(file.name, file.getvalue()))

        st.file_uploader(
            "or upload a CSV file",
            key="own_upload",
            on_change=receive,
            max_upload_size=limits.MAX_UPLOAD_MB,
            help=f"Up to {limits.MAX_N:,} rows and {limits.MAX_P:,} features, with rows × features "
            f"at most {limits.MAX_TABLE_VALUES:,}. It stays in the server's memory, for you alone.",
        )

    def encoding(self) -> None:
        self._choice("encoding", "encoding", _ENCODINGS)

    def separator(self) -> None:
        self._choice("separator", "separator", _SEPARATORS)

    def decimal(self) -> None:
        self._choice("decimal mark", "decimal", _DECIMALS)

    def header_row(self) -> None:
        self._choice("header row", "header_row", _HEADER_ROWS)

    def bad_rows(self) -> None:
        self._consent("Drop ragged rows and repeated headers", "bad_rows")

    def missing(self) -> None:
        self._consent("Drop incomplete rows", "missing")

    def label(self) -> None:
        names = {name: name for name in self._columns()}
        self._menu("label column", names, self.space.choices.label, self.space.choose_label)

    def positive(self) -> None:
        classes = self.progress.classes
        if len(classes) > 2:
            commonest = classes.nlargest(_MOST_CLASSES, "rows").sort_index()
            options = dict(zip(commonest["spelling"], commonest["label"].tolist(), strict=True))
            self._choice("one class against the rest", "positive", options)

    def features(self) -> None:
        others = [name for name in self._columns() if name != self.space.choices.label]
        self._several("features", "features", others, placeholder="all the other columns")

    def histogram(self) -> None:
        if self.progress.X is None:
            return
        self._several(
            "histogram's features",
            "histogram_features",
            list(self.progress.X.columns),
            max_selections=limits.MAX_D,
            help=f"Up to {limits.MAX_D}. The first two are the picture's axes.",
        )
        self._choice("s, the side of a cell", "s", _SIDES)

    def seed(self) -> None:
        seed = self.space.choices.seed
        st.button(
            "New split",
            help=f"Hold out another quarter of the rows. The seed is now {seed}.",
            on_click=lambda: self.space.choose(seed=seed + 1),
            width="stretch",
        )

    def _columns(self) -> list[str]:
        table = self.progress.table
        return [column.name for column in table.columns] if table else []

    def _bound(self, name: str, value: Any, store: Callable[[Any], None]) -> dict[str, Any]:
        return bound(f"own_{self.place}_{name}", value, store)

    def _menu(
        self, label: str, options: Mapping[str, Any], value: Any, store: Callable[[Any], None]
    ) -> None:
        shown = next((words for words, option in options.items() if option == value), None)
        binding = self._bound(label, shown, lambda new: store(options.get(new, value)))
        st.selectbox(label, list(options), **binding)

    def _choice(self, label: str, name: str, options: Mapping[str, Any]) -> None:
        value = getattr(self.space.choices, name)
        self._menu(label, options, value, lambda new: self.space.choose(**{name: new}))

    def _consent(self, label: str, name: str) -> None:
        def store(drop: bool) -> None:
            self.space.choose(**{name: "drop" if drop else "raise"})

        st.checkbox(label, **self._bound(name, getattr(self.space.choices, name) == "drop", store))

    def _several(self, label: str, name: str, options: list[str], **more: Any) -> None:
        chosen = list(getattr(self.space.choices, name))
        binding = self._bound(name, chosen, lambda new: self.space.choose(**{name: tuple(new)}))
        st.multiselect(label, options, **more, **binding)
