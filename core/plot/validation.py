"""The histogram that selects its s on a validation set: Theorem 3.7 of [BS]."""

import pandas as pd

from ..theory import symbols
from . import style
from .proof_terms import SMALLEST_DRAWN_RISK
from .style import Figure


def validation_curve(table: pd.DataFrame, picked: float) -> Figure:
    """Draw the validation error of each candidate s, beside the true risk of the same rule.

    Parameters
    ----------
    table : a row for each candidate, with the columns s, validation_error and risk.
    picked : the s that validation selected.
    """
    colour = style.method_colour("tv_histogram")
    by_s = table.set_index("s")
    error, risk = by_s["validation_error"], by_s["risk"]
    best = risk.idxmin()
    traces = [
        style.line(table["s"], error, "validation error", colour),
        style.line(table["s"], risk, "true risk", style.TEAL, dash="dash"),
        style.markers([picked], [error[picked]], "picked", colour, size=16),
        style.markers(
            [best], [risk[best]], "truly best", style.ALERT, symbol="diamond-open", size=16
        ),
    ]
    return style.fixed_margin_figure(
        traces,
        style.log_axis(symbols.S, table["s"]),
        style.axis("share misclassified", rangemode="tozero"),
        title="Every candidate s, scored",
    )


def validated_learning_curve(table: pd.DataFrame) -> Figure:
    """Draw the validated histogram's risk on the first n points of a sample, against n.

    Parameters
    ----------
    table : the result of `core.exact_learning_curve`, which is drawn for comparison, with the
        sample's excess risks in a further column ``validated``.
    """
    n, mode = table["n"], "lines+markers"
    colour = style.method_colour("tv_histogram")
    traces = [
        style.line(n, table["validated"], "picked s, this sample", colour, mode=mode),
        style.line(n, table["excess_risk"], "best s, mean", style.TEAL, dash="dash", mode=mode),
    ]
    risks = table[["validated", "excess_risk"]]
    return style.fixed_margin_figure(
        traces,
        style.log_axis(symbols.N, n),
        style.log_axis("true excess risk", risks, above=SMALLEST_DRAWN_RISK),
        title="The cost of picking s",
    )
