"""The methods that a race or a set of maps compares: which can run, and how each is tuned."""

import math

import numpy as np
import pandas as pd

import core

from ..model.control_types import Several

CHOSEN = Several(
    "methods",
    "methods",
    "Each is fitted and tuned on its training sample only. A plug-in rule estimates η, and says "
    "+1 where the estimate is at least ½.",
    ("histogram", "svm", "kernel"),
    {key: method.name for key, method in core.METHODS.items()},
)


def able(P: core.Distribution, methods: tuple[str, ...]) -> list[str]:
    return [key for key in methods if not core.METHODS[key].why_not(P)]


def list_methods(P: core.Distribution, methods: tuple[str, ...]) -> pd.DataFrame:
    """Where each method stops, why it cannot run, and its guarantee if that applies to P."""
    listed = []
    rates = core.guarantees(P).set_index("key") if isinstance(P, core.MarginDistribution) else None
    for method in (core.METHODS[key] for key in methods):
        exponent, note = np.nan, "this distribution declares no α and γ"
        if rates is not None:
            rate = rates.loc[method.guarantee]
            exponent, note = (
                (rate.exponent, rate.source) if rate.applies else (np.nan, rate.why_not)
            )
        listed.append((method.key, method.largest_n, method.why_not(P), exponent, note))
    return pd.DataFrame(listed, columns=["method", "largest_n", "why_not", "guarantee", "note"])


def cannot_run(P: core.Distribution, methods: tuple[str, ...], n: int, control: str) -> str:
    if not methods:
        return "No method is chosen. Pick at least one under **methods**."
    if not (running := [core.METHODS[key] for key in able(P, methods)]):
        return left_out(list_methods(P, methods), n).strip()
    if not any(method.reaches(n) for method in running):
        reach = max(method.largest_n or n for method in running)
        return (
            f"No chosen method runs beyond n = {reach:,} here, because it would take too long. "
            f"Lower **{control}** to {reach:,}, or add a faster method."
        )
    return ""


def name_of(key: str) -> str:
    return core.METHODS[key].name


def left_out(methods: pd.DataFrame, n: int) -> str:
    """Which methods do not run at all, and which not as far as n."""
    unable = methods[methods["why_not"] != ""]
    text = "".join(
        f" {name_of(one.method)} sits out: {one.why_not}." for one in unable.itertuples()
    )
    slow = methods[(methods["why_not"] == "") & (methods["largest_n"] < n)]
    stops = "; ".join(
        f"{name_of(one.method)} at n = {one.largest_n:,}" for one in slow.itertuples()
    )
    return text + (f" Slow methods stop early: {stops}." if stops else "")


def tuning(methods: pd.DataFrame, with_guarantees: bool) -> str:
    """A line for each method: how it is tuned, where it stops, and what is proved about it."""
    lines = []
    for one in methods.itertuples():
        how = core.METHODS[one.method].tuning
        line = f"- **{name_of(one.method)}.** {how} Runs up to n = {one.largest_n:,}."
        if with_guarantees and math.isnan(one.guarantee):
            line += f" Its guarantee does not apply: {one.note}."
        elif with_guarantees:
            line += f" Guarantee {one.guarantee:.3f}: {one.note}."
        lines.append(line)
    return "\n".join(lines)
