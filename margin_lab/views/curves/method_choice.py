"""The methods that a race or a set of maps compares: which can run, and how each is tuned."""

import math

import numpy as np
import pandas as pd

import core

from ...model.control_types import Several

METHOD_CHOICE = Several(
    name="methods",
    label="methods",
    help="Each is fitted and tuned on its training sample only. A plug-in rule estimates η, and "
    "says +1 where the estimate is at least ½.",
    default=("histogram", "svm", "kernel"),
    options={key: method.name for key, method in core.METHODS.items()},
)


def runnable(P: core.Distribution, methods: tuple[str, ...]) -> list[str]:
    """The keys among ``methods`` whose estimators can run on P."""
    return [key for key in methods if not core.METHODS[key].why_not(P)]


def method_table(P: core.Distribution, methods: tuple[str, ...]) -> pd.DataFrame:
    """A row for each method: its largest_n, why_not if it cannot run, its guarantee and a note.

    The guarantee is a rate exponent, and the note its source. Where it does not apply to P, the
    guarantee is NaN and the note says why.
    """
    rates = None if P.level_set is None else core.guarantees(P).set_index("key")
    rows = []
    for key in methods:
        method = core.METHODS[key]
        exponent = np.nan
        if method.guarantee is None:
            note = "none is declared for this method"
        elif rates is None:
            note = "this distribution declares no α and γ"
        elif (rate := rates.loc[method.guarantee]).applies:
            exponent, note = rate.exponent, rate.source
        else:
            note = rate.why_not
        rows.append((key, method.largest_n, method.why_not(P), exponent, note))
    return pd.DataFrame(rows, columns=["method", "largest_n", "why_not", "guarantee", "note"])


def why_nothing_runs(P: core.Distribution, methods: tuple[str, ...], n: int, control: str) -> str:
    """Why no chosen method runs on n points, or "". ``control`` labels the slider that sets n."""
    if not methods:
        return "No method is chosen. Pick at least one under **methods**."
    running = [core.METHODS[key] for key in runnable(P, methods)]
    if not running:
        return omissions(method_table(P, methods), n).strip()
    if not any(method.reaches(n) for method in running):
        limit = max(method.largest_n or n for method in running)
        return (
            f"No chosen method runs beyond n = {limit:,} here, because it would take too long. "
            f"Lower **{control}** to {limit:,}, or add a faster method."
        )
    return ""


def name_of(key: str) -> str:
    return core.METHODS[key].name


def omissions(table: pd.DataFrame, n: int) -> str:
    """Sentences on the methods of a `method_table` that do not run at all, or not as far as n.

    Each starts with a space, to be appended to a view's sentence.
    """
    text = ""
    stops = []
    for row in table.itertuples():
        method = core.METHODS[row.method]
        if row.why_not:
            text += f" {method.name} is left out: {row.why_not}."
        elif not method.reaches(n):
            stops.append(f"{method.name} at n = {method.largest_n:,}")
    if stops:
        text += f" Slow methods stop early: {'; '.join(stops)}."
    return text


def tuning_list(table: pd.DataFrame, with_guarantees: bool) -> str:
    """A Markdown list of the methods of a `method_table`: their tuning, limits and guarantees."""
    lines = []
    for row in table.itertuples():
        method = core.METHODS[row.method]
        line = f"- **{method.name}.** {method.tuning}"
        if method.largest_n is not None:
            line += f" Runs up to n = {method.largest_n:,}."
        if with_guarantees and method.guarantee is None:
            line += " It has no guarantee."
        elif with_guarantees and math.isnan(row.guarantee):
            line += f" Its guarantee does not apply: {row.note}."
        elif with_guarantees:
            line += f" Guarantee {row.guarantee:.3f}: {row.note}."
        lines.append(line)
    return "\n".join(lines)
