"""From a file and choices to all that the page shows. This runs in a worker, and keeps nothing."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

import core
from core.data import Note, Selection, Table, select_columns, to_csv

from ..frames.drawing import Frame, drawn
from ..model import reports, script
from ..model.view import call
from . import default_choices
from .sources import Choices, Source, Upload
from .views import VIEWS

_MAX_LISTED_CLASSES = 100
_PREVIEW_ROWS = 8
_PREVIEW_COLUMNS = 40
_PREVIEW_CELL_LENGTH = 60
_CLASS_TABLE_TITLES = {
    "spelling": "class",
    "read": "rows read",
    "used": "rows used",
    "counts_as": "counts as",
}


@dataclass(frozen=True)
class ViewOutput:
    """One view's frame, the script that Code shows, and the file that CSV gives."""

    frame: Frame
    script: str
    csv: bytes


@dataclass
class Outcome:
    """What became of a table. The fields are filled in order, up to the step that is refused.

    Attributes
    ----------
    sheets, columns, rows, preview
        The file's sheets and columns by name, its number of rows, and its first rows as read.
    labels
        The commonest values of the label column, for the user to choose from.
    used_choices
        Every choice that was used, whether the user or the page made it.
    features, classes
        The features' names, and a table of how each label was counted.
    warnings, notes
        What the page did. Warnings stand above the picture, and notes under it.
    views
        The output of each view, by its key.
    refusal
        Why the table got no further, if it did not reach the views.
    """

    sheets: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    rows: int = 0
    preview: pd.DataFrame | None = None
    labels: tuple[Any, ...] = ()
    used_choices: dict[str, Any] = field(default_factory=dict)
    features: tuple[str, ...] = ()
    classes: pd.DataFrame | None = None
    warnings: list[Note] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    views: dict[str, ViewOutput] = field(default_factory=dict)
    refusal: core.InputError | None = None


def process_table(source: Source, choices: Choices) -> Outcome:
    """Read a table, fit both rules to it, and draw every view. A refusal is part of the result."""
    outcome = Outcome()
    try:
        selection = _read_and_select(source, choices, outcome)
        _fit_and_draw(source, selection, choices, outcome)
    except core.InputError as error:
        outcome.refusal = error.with_traceback(None)  # A traceback would keep the table alive.
    return outcome


def _read_and_select(source: Source, choices: Choices, outcome: Outcome) -> Selection:
    """The features and labels. The parsed table, which may be large, is freed on return."""
    if isinstance(source, Upload):
        table = default_choices.read(source.content, choices)
    else:
        table = default_choices.read(source.csv(), {})
        if choices.get("label", source.label) == source.label and "at_least" not in choices:
            choices = {"label": source.label, "positive": source.positive, **choices}
    outcome.sheets = table.sheets
    outcome.columns = tuple(column.name for column in table.columns)
    outcome.rows = len(table)
    outcome.preview = _preview(table)
    outcome.notes += default_choices.reading_notes(table)
    as_chosen = ("encoding", "separator", "decimal", "units_row")
    reading = {name: choices.get(name) for name in as_chosen}
    reading |= {"sheet": table.sheet, "header_row": table.body.header_row}
    reading["bad_rows"] = "drop" if len(table.body.dropped_rows) else None

    selecting, row_counts = default_choices.label(table, choices)
    outcome.labels = tuple(row_counts.nlargest(_MAX_LISTED_CLASSES).sort_index().index.tolist())
    features, outcome.warnings = default_choices.features(table, selecting["label"], choices)
    selecting |= features | {"text": "encode", "missing": choices.get("missing", "keep")}
    outcome.used_choices = reading | selecting

    selection = select_columns(table, **selecting)
    outcome.features = tuple(selection.X)
    outcome.classes = _class_table(selection.classes)
    outcome.warnings += [note for note in selection.notes if note.affects_a_class]
    outcome.notes += [note for note in selection.notes if not note.affects_a_class]
    return selection


def _fit_and_draw(source: Source, selection: Selection, choices: Choices, outcome: Outcome) -> None:
    chosen = tuple(name for name in choices.get("histogram_features", ()) if name in selection.X)
    fitting: dict[str, Any] = {
        "histogram_features": chosen or 2,  # A number asks for so many of the tree's main features.
        "s": choices.get("s"),
        "seed": choices.get("seed", 0),
        "missing": "fill",
        "stratify": True,
    }
    fit = core.held_out(selection.X, selection.y, **fitting)
    assert fit.histogram
    outcome.warnings += default_choices.leakage_notes(selection, fit)
    preamble, fit_expression = _fit_source(source, reading=outcome.used_choices, fitting=fitting)
    outcome.used_choices["histogram_features"] = fit.histogram.features
    settings = {"branch": choices.get("branch", "")}
    for key, view in VIEWS.items():
        report = call(view.compute, settings, fit=fit)
        outcome.views[key] = ViewOutput(
            frame=drawn(view, report),
            script=preamble + script.script(view, settings, expressions={"fit": fit_expression}),
            csv=to_csv(reports.as_one_table(report)),
        )


def _preview(table: Table) -> pd.DataFrame:
    """The first rows as they were understood, of the first columns and the last."""
    preview = {}
    for column in dict.fromkeys([*table.columns[: _PREVIEW_COLUMNS - 1], table.columns[-1]]):
        if column.kind in ("number", "stray"):
            values = table.values[:_PREVIEW_ROWS, column.place]
            cells = ["(gap)" if pd.isna(value) else f"{value:.15g}" for value in values]
        else:
            cells = table.text(column)[:_PREVIEW_ROWS].str[:_PREVIEW_CELL_LENGTH].tolist()
        preview[f"{column.name} ({column.unit})" if column.unit else column.name] = cells
    return pd.DataFrame(preview, index=table.body.rows[:_PREVIEW_ROWS])


def _class_table(classes: pd.DataFrame) -> pd.DataFrame:
    """A row for each class. Where there are very many, those that count as one share a row."""
    classes = classes.fillna({"counts_as": "(no rows left)"})
    if len(classes) > _MAX_LISTED_CLASSES:
        classes = classes.groupby("counts_as", as_index=False).agg(
            spelling=("spelling", lambda names: f"{len(names):,} value(s) from {names.iloc[0]} on"),
            read=("read", "sum"),
            used=("used", "sum"),
        )
    return classes[list(_CLASS_TABLE_TITLES)].rename(columns=_CLASS_TABLE_TITLES)


def _fit_source(source: Source, *, reading: Choices, fitting: Choices) -> tuple[str, str]:
    """A script's first lines, and its expression for the fit. Users' words are Python literals."""

    def keywords(arguments: Choices, *, indent: int) -> str:
        given = {name: value for name, value in arguments.items() if value is not None}
        return "".join(f"\n{' ' * indent}{name}={value!r}," for name, value in given.items())

    preamble, file = ("", repr(source.name)) if isinstance(source, Upload) else source.source_text()
    read = f"*core.read_table(\n        {file},{keywords(reading, indent=8)}\n    ),"
    return preamble, f"core.held_out(\n    {read}{keywords(fitting, indent=4)}\n)"
