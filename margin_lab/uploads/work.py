"""From a file and choices to all that the page shows. This runs in a worker, and keeps nothing."""

import io
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

import core
from core.data import Note, Selection, Table, open_file, select_columns, to_csv

from ..frames.drawing import Frame, drawn
from ..model import limits, reports, script
from ..model.view import call
from . import default_choices, preview
from .preview import Preview
from .sources import Choices, Source, Upload
from .views import VIEWS

_MAX_LISTED_CLASSES = 100
_MAX_NOTES = 40
_MAX_NOTE_LENGTH = 400
"""A note may list thousands of rows, and a wide table may have a note for each column."""
_CLASS_TABLE_TITLES = {
    "spelling": "class",
    "read": "rows read",
    "used": "rows used",
    "counts_as": "counts as",
}


@dataclass(frozen=True)
class ViewOutput:
    """One view's frame, the script that Code shows, and the CSV file that Export gives."""

    frame: Frame
    script: str
    csv: str


@dataclass
class Outcome:
    """What became of a table. The fields are filled in order, up to the step that is refused.

    Attributes
    ----------
    sheets, rows, preview
        The file's sheets by name, its number of rows, and its first rows as they were read.
    labels
        The commonest values of the label column, for the user to choose from.
    used_choices
        Every choice that was used, whether the user or the page made it.
    features, classes
        The features' names, and a table of how each label was counted.
    notes
        What the page did. Warnings stand above the picture, and other notes under it.
    views
        The output of each view, by its key.
    refusal
        Why the table got no further, if it did not reach the views.
    """

    sheets: tuple[str, ...] = ()
    rows: int = 0
    preview: Preview | None = None
    labels: tuple[Any, ...] = ()
    used_choices: dict[str, Any] = field(default_factory=dict)
    features: tuple[str, ...] = ()
    classes: list[list[str]] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    views: dict[str, ViewOutput] = field(default_factory=dict)
    refusal: core.InputError | None = None


def process_table(source: Source, choices: Choices, with_curve: bool = False) -> Outcome:
    """Read a table, fit both rules to it, and draw the views. A refusal is part of the result.

    The learning curve takes many fits, and is drawn only ``with_curve``.
    """
    outcome = Outcome()
    try:
        selection = _select(_read(source, choices, outcome), source, choices, outcome)
        _fit_and_draw(source, selection, choices, with_curve, outcome)
    except core.InputError as error:
        outcome.refusal = error.with_traceback(None)  # A traceback would keep the table alive.
    outcome.notes = _shortened(outcome.notes)
    return outcome


def _read(source: Source, choices: Choices, outcome: Outcome) -> Table:
    content = source.content if isinstance(source, Upload) else source.csv()
    if len(content) > limits.MAX_UPLOAD_MB * 2**20:
        raise core.InputError(f"The file is over the limit of {limits.MAX_UPLOAD_MB} MB.")
    names = ("sheet", "encoding", "separator", "decimal")
    opening = {name: choices[name] for name in names if name in choices}
    file = open_file(io.BytesIO(content), **opening, limits=default_choices.LIMITS)
    outcome.sheets = file.sheets
    outcome.used_choices = opening | {"sheet": file.sheet}
    first_rows = preview.kept_rows(file.first_rows)
    outcome.preview = preview.of_rows(first_rows, choices)
    table = default_choices.parse(file, choices)
    outcome.rows = len(table)
    outcome.preview = preview.of_table(first_rows, table)
    outcome.used_choices |= {
        "header_row": list(table.body.header_rows),
        "skip_rows": choices.get("skip_rows"),
        "bad_rows": "drop" if len(table.body.bad_rows) else None,
    }
    if not table.body.header_rows:
        outcome.notes.append(Note("No row is the header, so the columns are numbered."))
    return table


def _select(table: Table, source: Source, choices: Choices, outcome: Outcome) -> Selection:
    """The features and labels. The parsed table, which may be large, is freed on return."""
    names = {column.name for column in table.columns}  # Another header gives other names.
    types = {name: one for name, one in choices.get("column_types", {}).items() if name in names}
    if not isinstance(source, Upload) and source.label in names:
        if "label" not in types.values():
            types = {source.label: "label"} | types
        if types.get(source.label) == "label" and "at_least" not in choices:
            choices = {"positive": source.positive, **choices}
    typed = table.with_types(types)
    selecting, row_counts = default_choices.label(typed, types, choices)
    outcome.labels = tuple(row_counts.nlargest(_MAX_LISTED_CLASSES).sort_index().index.tolist())
    features, limit_notes = default_choices.features(typed, selecting["label"], types)
    assert outcome.preview
    preview.add_columns(outcome.preview, typed, selecting["label"], set(features["features"]))
    selecting |= {
        "column_types": {name: one for name, one in types.items() if one != "label"} or None,
        "features": features["features"] if limit_notes else None,
        "max_words": features["max_words"],
        "text": "encode",
        "missing": choices.get("missing", "keep"),
    }
    outcome.used_choices |= selecting

    selection = select_columns(table, **selecting)
    outcome.features = tuple(selection.X)
    outcome.classes = _class_table(selection.classes)
    outcome.notes += [*limit_notes, *selection.notes]
    return selection


def _fit_and_draw(
    source: Source, selection: Selection, choices: Choices, with_curve: bool, outcome: Outcome
) -> None:
    chosen = tuple(name for name in choices.get("histogram_features", ()) if name in selection.X)
    fitting: dict[str, Any] = {
        "histogram_features": chosen or 2,  # A number asks for so many of the tree's main features.
        "s": choices.get("s"),
        "seed": choices.get("seed", 0),
        "missing": "fill",
        "class_weight": choices.get("class_weight"),
    }
    fit = core.held_out(selection.X, selection.y, **fitting)
    assert fit.histogram
    outcome.notes += default_choices.leakage_notes(selection, fit)
    outcome.notes += default_choices.rare_class_notes(fit)
    results: dict[str, Any] = {"fit": fit}
    if with_curve:
        results["curve"] = core.held_out_curve(selection.X, selection.y, **fitting)
    preamble, arguments = _fit_source(source, reading=outcome.used_choices, fitting=fitting)
    expressions = {"fit": f"core.held_out{arguments}", "curve": f"core.held_out_curve{arguments}"}
    outcome.used_choices["histogram_features"] = fit.histogram.features
    settings = {"branch": choices.get("branch", "")}
    for key, view in VIEWS.items():
        if results.keys() & view.inputs:
            report = call(view.compute, settings, **results)
            outcome.views[key] = ViewOutput(
                frame=drawn(view, report),
                script=preamble + script.script(view, settings, expressions=expressions),
                csv=to_csv(reports.as_one_table(report)).decode(),
            )


def _shortened(notes: list[Note]) -> list[Note]:
    """The warnings and then the other notes, cut to what a page can show."""
    ordered = sorted(notes, key=lambda note: not note.is_warning)
    shown = [
        replace(note, text=note.text[:_MAX_NOTE_LENGTH] + "…" * (len(note.text) > _MAX_NOTE_LENGTH))
        for note in ordered[:_MAX_NOTES]
    ]
    if shown != ordered:
        shown.append(Note('This list is cut short. In Python, X.attrs["notes"] has all of it.'))
    return shown


def _class_table(classes: pd.DataFrame) -> list[list[str]]:
    """A row for each class. Where there are very many, those that count as one share a row."""
    classes = classes.fillna({"counts_as": "(no rows left)"})
    if len(classes) > _MAX_LISTED_CLASSES:
        classes = classes.groupby("counts_as", as_index=False).agg(
            spelling=("spelling", lambda names: f"{len(names):,} value(s) from {names.iloc[0]} on"),
            read=("read", "sum"),
            used=("used", "sum"),
        )
    cells = classes[list(_CLASS_TABLE_TITLES)].astype(str).to_numpy().tolist()
    return [list(_CLASS_TABLE_TITLES.values()), *cells]


def _fit_source(source: Source, *, reading: Choices, fitting: Choices) -> tuple[str, str]:
    """A script's first lines, and the arguments of its fit. Users' words are Python literals."""

    def keywords(arguments: Choices, *, indent: int) -> str:
        given = {name: value for name, value in arguments.items() if value is not None}
        return "".join(f"\n{' ' * indent}{name}={value!r}," for name, value in given.items())

    preamble, file = ("", repr(source.name)) if isinstance(source, Upload) else source.source_text()
    read = f"*core.read_table(\n        {file},{keywords(reading, indent=8)}\n    ),"
    return preamble, f"(\n    {read}{keywords(fitting, indent=4)}\n)"
