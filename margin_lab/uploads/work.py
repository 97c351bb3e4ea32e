"""From a file and choices to all that the page shows. This runs in a worker, and keeps nothing."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

import core
from core.data import Note, Table, select_columns, to_csv

from ..frames.drawing import Frame, drawn
from ..model import reports, script
from ..model.view import call
from . import default_choices as settling
from .sources import Choices, Source, Upload
from .views import VIEWS

_MOST_CLASSES = 100
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 8, 40


@dataclass(frozen=True)
class Shown:
    frame: Frame
    script: str
    csv: bytes


@dataclass
class Outcome:
    """As far as the table got. ``settled`` has the choices that were used, the page's own too."""

    settled: dict[str, Any] = field(default_factory=dict)
    sheets: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    labels: tuple[Any, ...] = ()
    features: tuple[str, ...] = ()
    rows: int = 0
    preview: pd.DataFrame | None = None
    classes: pd.DataFrame | None = None
    warnings: list[Note] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    views: dict[str, Shown] = field(default_factory=dict)
    refusal: core.InputError | None = None


def work(source: Source, choices: Choices) -> Outcome:
    outcome = Outcome()
    try:
        _advance(source, choices, outcome)
    except core.InputError as refusal:
        outcome.refusal = refusal.with_traceback(None)
    return outcome


def _advance(source: Source, choices: Choices, outcome: Outcome) -> None:
    if isinstance(source, Upload):
        table = settling.read(source.content, choices)
    else:
        table = settling.read(source.csv(), {})
        if choices.get("label", source.label) == source.label and "at_least" not in choices:
            choices = {"label": source.label, "positive": source.positive, **choices}
    outcome.sheets, outcome.columns = table.sheets, tuple(one.name for one in table.columns)
    outcome.rows, outcome.preview = len(table), _preview(table)
    outcome.notes += settling.reading_notes(table)
    reading = {
        name: choices.get(name) for name in ("encoding", "separator", "decimal", "units_row")
    }
    reading |= {"sheet": table.sheet, "header_row": table.body.header_row}
    reading["bad_rows"] = "drop" if len(table.body.dropped_rows) else None

    selecting, rows = settling.label(table, choices)
    outcome.labels = tuple(rows.nlargest(_MOST_CLASSES).sort_index().index.tolist())
    columns, outcome.warnings = settling.features(table, selecting["label"], choices)
    missing = choices.get("missing", "keep")
    selecting |= columns | {"text": "encode", "missing": missing}
    outcome.settled = reading | selecting
    chosen = select_columns(table, **selecting)
    del table
    outcome.features, outcome.classes = tuple(chosen.X), _classes(chosen.classes)
    for note in chosen.notes:
        (outcome.warnings if note.grave else outcome.notes).append(note)

    plane = tuple(name for name in choices.get("histogram_features", ()) if name in chosen.X)
    fitting: dict[str, Any] = {"histogram_features": plane or 2, "s": choices.get("s")}
    fitting |= {"seed": choices.get("seed", 0), "missing": "fill", "stratify": True}
    fit = core.held_out(chosen.X, chosen.y, **fitting)
    assert fit.histogram
    outcome.warnings += settling.giveaways(chosen, fit)
    opening, text = _source_text(source, outcome.settled, fitting)
    outcome.settled["histogram_features"] = fit.histogram.features
    settings = {"branch": choices.get("branch", "")}
    for key, view in VIEWS.items():
        report = call(view.compute, settings, fit=fit)
        code = opening + script.script(view, settings, expressions={"fit": text})
        outcome.views[key] = Shown(drawn(view, report), code, to_csv(reports.as_one_table(report)))


def _preview(table: Table) -> pd.DataFrame:
    """The first rows as they were understood, of the first columns and the last."""
    shown = {}
    for column in dict.fromkeys([*table.columns[: _PREVIEW_COLUMNS - 1], table.columns[-1]]):
        if column.kind in ("number", "stray"):
            values = table.values[:_PREVIEW_ROWS, column.place]
            cells = ["(gap)" if pd.isna(one) else f"{one:.15g}" for one in values]
        else:
            cells = table.text(column)[:_PREVIEW_ROWS].str[:60].tolist()
        shown[f"{column.name} ({column.unit})" if column.unit else column.name] = cells
    return pd.DataFrame(shown, table.body.rows[:_PREVIEW_ROWS])


def _classes(classes: pd.DataFrame) -> pd.DataFrame:
    """A row for each class. Where there are very many, those that count as one share a row."""
    classes = classes.fillna({"counts_as": "(no rows left)"})
    if len(classes) > _MOST_CLASSES:
        groups = classes.groupby("counts_as", as_index=False)
        many = ("spelling", lambda names: f"{len(names):,} value(s) from {names.iloc[0]} on")
        classes = groups.agg(spelling=many, read=("read", "sum"), used=("used", "sum"))
    titles = {
        "spelling": "class",
        "read": "rows read",
        "used": "rows used",
        "counts_as": "counts as",
    }
    return classes.rename(columns=titles)[list(titles.values())]


def _source_text(source: Source, reading: Choices, fitting: Choices) -> tuple[str, str]:
    """A script's first lines, and its expression for the fit. Users' words are Python literals."""

    def lines(arguments: Choices, indent: str) -> str:
        given = {name: value for name, value in arguments.items() if value is not None}
        return "".join(f"\n{indent}{name}={value!r}," for name, value in given.items())

    opening, file = ("", repr(source.name)) if isinstance(source, Upload) else source.source_text()
    read = f"*core.read_table(\n        {file},{lines(reading, 8 * ' ')}\n    ),"
    return opening, f"core.held_out(\n    {read}{lines(fitting, 4 * ' ')}\n)"
