"""Which method has the best guarantee, as α and γ move."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from .. import _checks
from ..distributions.margin import MarginDistribution
from ..theory.rates import RATES

_TIE = 1e-9


def guarantee_grid(
    P: MarginDistribution,
    alphas: Iterable[float],
    gammas: Iterable[float],
    keys: Iterable[str] | None = None,
) -> pd.DataFrame:
    """Put each α and γ into P, and compare the guarantees that apply; ``keys`` picks rates.

    Columns: alpha, gamma; one for each method with its best exponent, NaN if none applies; the
    ``winner``, which may be "tie" or "none"; and its ``lead`` over the next method, or over 0.
    """
    keys, gammas = list(RATES if keys is None else keys), list(gammas)
    for key in keys:
        _checks.one_of("keys", key, RATES)
    methods = list(dict.fromkeys(rate.method for rate in RATES.values()))
    places = [(alpha, gamma) for alpha in alphas for gamma in gammas]
    best = np.zeros((len(places), len(methods)))
    for row, (alpha, gamma) in zip(best, places, strict=True):
        here = replace(P, alpha=alpha, gamma=gamma)
        for rate in (RATES[key] for key in keys if not RATES[key].why_not(here)):
            column = methods.index(rate.method)
            row[column] = max(row[column], rate.exponent(here))
    second, first = np.sort(best, axis=1)[:, -2:].T
    tie = first - second < _TIE
    winner = np.where(
        tie, np.where(first > 0, "tie", "none"), np.array(methods)[best.argmax(axis=1)]
    )
    table = pd.DataFrame(np.where(best > 0, best, np.nan), columns=methods)
    table[["alpha", "gamma"]] = np.array(places).reshape(-1, 2)
    return table[["alpha", "gamma", *methods]].assign(winner=winner, lead=(first - second) * ~tie)
