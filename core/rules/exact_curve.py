"""The part of a rule's record that declares its exact learning curve."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from .. import _checks
from .._errors import InputError
from ..theory.rates import RATES

CURVE_OPTIONS = ("s", "tau", "metric", "among")
"""The keyword arguments that `exact_learning_curve` can pass on to a rule."""


def _unknown_limit(P: Any) -> None:
    return None


@dataclass(frozen=True)
class ExactCurve:
    """How to compute a rule's expected excess risk against n, with no sampling.

    It is the ``exact_curve`` of a `Method`. `exact_learning_curve` calls it, and the dashboard
    draws the curve of every rule in `RULES` that has one.

    Parameters
    ----------
    compute : ``compute(P, ns, **options)`` takes a planar distribution and a list of sample sizes,
        both already checked. It returns a DataFrame with a row for each of ``ns``, in that order,
        and at least the columns n and excess_risk. Where it cannot compute a risk it gives NaN,
        and the reason in a column why_not.
    phrase : the rule's name inside a sentence, such as "the window".
    parameter : the column that holds the tuning parameter used at each n, if there is one.
    options : the keyword arguments of `exact_learning_curve` that ``compute`` takes, among "s",
        "tau", "metric" and "among".
    fallback_guarantee : a key of `guarantees` for a weaker rate, which is quoted where the
        method's own guarantee does not apply.
    dense_guarantee : a key of `guarantees` for a better rate, which holds where the density is
        bounded below.
    limit_slope : ``limit_slope(P)`` is the slope that the tuned curve tends to under a
        `MarginDistribution`, or None where that is not known.
    predict : ``predict(P, row, points, seed)`` fits the rule on one sample, with the n and the
        tuning of a row of the curve, and returns where it says +1. ``points`` has the shape
        (maps, m, 2), and holds (x₁, x₂) on the slice where the other coordinates are 0. It may
        refuse with an InputError. With None, `learnt_boundary` has no map of the rule.
    quantiles : ``quantiles(P, curve, levels, seed)`` gives quantiles of the excess risk over
        samples, as `risk_quantiles` does, or is None.
    """

    compute: Callable[..., pd.DataFrame]
    phrase: str
    parameter: str = ""
    options: tuple[str, ...] = ()
    fallback_guarantee: str | None = None
    dense_guarantee: str | None = None
    limit_slope: Callable[[Any], float | None] = _unknown_limit
    predict: Callable[..., Any] | None = None
    quantiles: Callable[..., Any] | None = None

    def __post_init__(self) -> None:
        check_function("compute(P, ns)", self.compute)
        check_function("limit_slope(P)", self.limit_slope)
        if self.predict is not None:
            check_function("predict(P, row, points, seed)", self.predict)
        if self.quantiles is not None:
            check_function("quantiles(P, curve, levels, seed)", self.quantiles)
        for option in self.options:
            _checks.one_of("Each of options", option, CURVE_OPTIONS)
        _checks.one_of("fallback_guarantee", self.fallback_guarantee, [None, *RATES])
        _checks.one_of("dense_guarantee", self.dense_guarantee, [None, *RATES])

    def __repr__(self) -> str:
        return f"<ExactCurve of {self.phrase}>"


def check_function(signature: str, function: Any) -> None:
    """Refuse a record's field that is not a function. ``signature`` names it in the message."""
    if not callable(function) or isinstance(function, type):
        raise InputError(f"{signature} must be a function; got {function!r}.")
