"""The numbers that a lesson may quote. Their names are part of the lesson format, and must stay.

They are read from the linked view's report, so a lesson quotes just what the view computes.
"""

import math
from collections.abc import Callable
from dataclasses import fields
from functools import cache
from operator import attrgetter
from typing import Any, get_type_hints

from ..model.control_types import GridNumber, Number, Seed
from ..model.links import Link
from ..model.view import View

Getter = Callable[[Any], float | None]

_IN_ANY_VIEW = (
    "bayes_risk", "excess_risk", "approximation", "estimation", "cell_count", "wrong_cells",
    "empty_cells", "best_s", "points_needed", "far_share", "leaves", "training_error",
    "histogram_guarantee", "plug_in_guarantee", "histogram_slope", "neighbours_slope",
    "window_slope", "window_widening", "floor", "floor_exponent", "histogram_growth", "tree_growth",
    "tree_last_growth",
)  # fmt: skip
"""A report that has one of these, as a field or a property, must keep it under that name."""


def _attributes(names: str) -> dict[str, Getter]:
    return {name: attrgetter(name) for name in names.split()}


def _exponent(symbol: str, column: str) -> Getter:
    return lambda report: report.exponents.set_index("symbol").loc[symbol, column]


def _summary(rule: str, name: str) -> Getter:
    return lambda report: report.number(rule, name)


def _guarantee(key: str) -> Getter:
    def exponent(report: Any) -> float | None:
        row = report.table.set_index("key").loc[key]
        return row["exponent"] if row["applies"] else None

    return exponent


def _subtree(flag: str, column: str) -> Getter:
    return lambda report: report.steps.loc[report.steps[flag], column].iloc[0].item()


_SIMULATED = {
    f"{rule}_{name}": _summary(rule, field)
    for rule in ("svm", "tree")
    for name, field in (("slope", "slope"), ("slope_margin", "margin"))
}
SIMULATED = frozenset(_SIMULATED)
"""The numbers that have a value only if the link asks for the simulated curves."""

_SINCE_FORMAT_2: dict[str, dict[str, Getter]] = {
    "exponents": {
        **_attributes("band_mass weighted_mass mass_below_epsilon"),
        "beta": _exponent("β", "declared"),
        "q": _exponent("q", "declared"),
        "measured_alpha": _exponent("α", "measured"),
        "measured_beta": _exponent("β", "measured"),
        "measured_q": _exponent("q", "measured"),
    },
    "cells": _attributes("best_mean_risk"),
    "samples": {
        **_attributes("mean_risk quantile share_of_samples bound first_useful_n"),
        "total_n": attrgetter("n"),
    },
    "split": _attributes("near_risk far_risk near_cells far_cells"),
    **dict.fromkeys(("leaves", "errors"), _attributes("penalty best_leaves best_excess_risk")),
    "exact": {
        **_SIMULATED,
        "svm_guarantee": _summary("svm", "guarantee"),
        "histogram_limit_slope": _summary("histogram", "limit_slope"),
    },
    "ranking": {
        **_attributes("beta q gain_from_tenfold_n"),
        "svm_guarantee": _guarantee("svm"),
        "plain_plug_in_guarantee": _guarantee("plug_in"),
        "dense_plug_in_guarantee": _guarantee("plug_in_dense"),
        "no_control_guarantee": _guarantee("histogram_no_control"),
    },
    "designs": _attributes("signal_used signal_variables others_used other_variables"),
    "penalties": _attributes("margin_penalty no_margin_penalty"),
    "counting": _attributes("splits shapes variable_lists classes"),
    "oracle": {
        f"{flag}_{name}": _subtree(flag, column)
        for flag in ("selected", "oracle", "best")
        for name, column in (
            ("leaves", "leaves"),
            ("excess_risk", "excess_risk"),
            ("approximation", "approximation"),
            ("penalty", "penalty_term"),
        )
    },
    "variance": {"variance_factor": attrgetter("limit"), **_attributes("worst_ratio sample_ratio")},
    "balance_r": _attributes("approximation_term near_term far_term balanced_r"),
    "balance_s": _attributes("balanced_s rate rate_without_split first_useful_n"),
    "assumptions": _attributes("beta q kappa"),
    "validation": _attributes("picked_s picked_excess_risk best_excess_risk"),
}
"""By the view's key. These do not change what a name means in format 1."""


@cache
def results(view: View[Any], format: int = 1) -> dict[str, Getter]:
    """The numbers of a view's report by name, each with the function that reads it."""
    report_type = get_type_hints(view.compute)["return"]
    field_names = {field.name for field in fields(report_type)}
    names = [name for name in _IN_ANY_VIEW if name in field_names or hasattr(report_type, name)]
    later = _SINCE_FORMAT_2.get(view.key, {}) if format > 1 else {}
    return _attributes(" ".join(names)) | later


def settings(link: Link, format: int = 1) -> dict[str, Number | GridNumber | Seed]:
    """The link's controls whose values are numbers, by name."""
    return {
        control.name: control
        for control in link.view.used_controls(link.settings)
        if isinstance(control, Number | GridNumber) or (format > 1 and isinstance(control, Seed))
    }


def offered(link: Link, format: int = 1) -> list[str]:
    """The names of the numbers at this link: those of its view's report, and its sliders."""
    return list(results(link.view, format) | settings(link, format))


def value(name: str, link: Link, report: Any, format: int = 1) -> float | None:
    """One of the numbers `offered`, or None if it has no value at these settings."""
    getter = results(link.view, format).get(name)
    number = getter(report) if getter else link.settings[name]
    return None if number is None or math.isnan(number) else number
