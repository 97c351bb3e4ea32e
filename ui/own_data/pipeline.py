"""From a source to fitted rules, within the dashboard's limits. Each stage runs once per choice."""

import io
import re
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import pandas as pd

import core
from core.analysis.held_out import HeldOut
from core.data.labels import table_classes
from core.data.read import select_columns
from core.data.table import Table, parse_table

from .. import limits
from .choices import FITTING, READING, SELECTING, Choices, Source, Upload
from .workspace import Workspace

_FILLED_LINE = re.compile(rb'[^\r\n \t,;|"\0][^\r\n]*')
_SPARE_LINES = 100
"""Room for a title and a header above the rows."""

_MOST_CLASSES_OF_A_LABEL = 12


class TooManyFeatures(ValueError):
    """A refusal that fewer features get past. ``allowed`` is how many."""

    def __init__(self, problem: str, allowed: int) -> None:
        super().__init__(problem)
        self.allowed = allowed


@dataclass(frozen=True, eq=False)
class Fit:
    """``classes`` name −1 and +1 as the table spells them."""

    X: pd.DataFrame
    y: pd.Series
    result: HeldOut
    classes: tuple[str, str]


@dataclass(eq=False)
class Progress:
    """How far the table got. ``classes`` has the columns of `table_classes`."""

    table: Table | None = None
    classes: pd.DataFrame = field(default_factory=pd.DataFrame)
    X: pd.DataFrame | None = None
    fit: Fit | None = None
    refusal: ValueError | None = None


def run(space: Workspace) -> Progress:
    """Go as far as the choices allow, and mend those that the table has made meaningless."""
    progress = Progress()
    try:
        _advance(space, progress)
    except ValueError as refusal:
        progress.refusal = refusal
    return progress


def _advance(space: Workspace, progress: Progress) -> None:
    def key(names: tuple[str, ...]) -> tuple[object, ...]:
        return tuple(space.choices.arguments(names).values())

    table = progress.table = space.once(
        "table", key(READING), lambda: _parse(space.source, space.choices)
    )
    names = {column.name for column in table.columns}
    space.choose(features=tuple(name for name in space.choices.features if name in names))
    if space.choices.label not in names:
        space.choose_label(_likely_label(table))
    classes = progress.classes = space.once(
        "classes", key((*READING, "label")), lambda: table_classes(table, space.choices.label)
    )
    if space.choices.positive not in classes["label"].tolist():
        space.choose(positive=None)

    X, y = space.once("columns", key(READING + SELECTING), lambda: _select(table, space.choices))
    progress.X = X
    kept = tuple(name for name in space.choices.histogram_features if name in X)
    space.choose(histogram_features=kept or tuple(X.columns[:2]))
    progress.fit = space.once(
        "fit", key(READING + SELECTING + FITTING), lambda: _fit(X, y, classes, space.choices)
    )


def _parse(source: Source, choices: Choices) -> Table:
    if not isinstance(source, Upload):
        return source.table()
    if len(source.content) > limits.MAX_UPLOAD_MB * 2**20:
        raise ValueError(f"The file is over the limit of {limits.MAX_UPLOAD_MB} MB.")
    too_long = f"The limit is {limits.MAX_N:,} rows. Upload a random sample of them."
    most_lines = limits.MAX_N + _SPARE_LINES
    if next(islice(_FILLED_LINE.finditer(source.content), most_lines, None), None):
        raise ValueError(f"The file has more than {most_lines:,} lines. {too_long}")
    reading: dict[str, Any] = choices.arguments(READING)
    table = parse_table(io.BytesIO(source.content), **reading)
    if len(table) > limits.MAX_N:
        raise ValueError(f"The table has {len(table):,} rows. {too_long}")
    return table


def _likely_label(table: Table) -> str:
    """The last column whose first rows repeat a few values, or else the last of all."""
    head = table.preview(200)
    filled = [column.name for column in table.columns if column.kind not in ("empty", "date")]
    few = min(_MOST_CLASSES_OF_A_LABEL, max(len(head) // 2, 2))
    likely = (name for name in reversed(filled) if head[name].nunique() <= few)
    return next(likely, filled[-1] if filled else table.columns[-1].name)


def wanted_features(table: Table, choices: Choices) -> tuple[str, ...]:
    """The chosen features, or else every column but the label and any blank padding."""
    others = (one for one in table.columns if one.name != choices.label)
    return choices.features or tuple(c.name for c in others if c.header or c.kind != "empty")


def _select(table: Table, choices: Choices) -> tuple[pd.DataFrame, pd.Series]:
    wanted = len(wanted_features(table, choices))
    allowed = min(limits.MAX_P, limits.MAX_TABLE_VALUES // len(table))
    if wanted > allowed:
        raise TooManyFeatures(
            f"There are {wanted:,} features, and {len(table):,} rows allow {allowed:,}. The limits "
            f"are {limits.MAX_P:,} features, and {limits.MAX_TABLE_VALUES:,} for rows × features.",
            allowed,
        )
    features = choices.features or None
    return select_columns(
        table, choices.label, features, positive=choices.positive, missing=choices.missing
    )


def _fit(X: pd.DataFrame, y: pd.Series, classes: pd.DataFrame, choices: Choices) -> Fit:
    fitting: dict[str, Any] = choices.arguments(FITTING)
    result = core.held_out(X, y, **fitting)
    spelled = dict(zip(classes["label"].tolist(), classes["spelling"], strict=True))
    one = choices.positive
    if one is not None and set(result.classes) == {str(one), f"not {one}"}:
        spelled = {str(one): spelled[one], f"not {one}": f"not {spelled[one]}"}
    negative, positive = (spelled.get(label, str(label)) for label in result.classes)
    return Fit(X, y, result, (negative, positive))
