"""Which method has the best guarantee, as α and γ move."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import compress

import numpy as np
import pandas as pd

from .. import _checks
from .._arrays import Floats
from ..distributions.margin import MarginDistribution, check_declared
from .assumptions import ASSUMPTIONS
from .rates import RATES, Exponents, Rate, families

_TIE = 1e-9


def guarantee_grid(
    P: MarginDistribution,
    alphas: Iterable[float],
    gammas: Iterable[float],
    keys: Iterable[str] | None = None,
) -> pd.DataFrame:
    """Put each of ``alphas`` and ``gammas`` into ``P``, and compare the guarantees that apply.

    ``keys`` picks rates, by default all. Columns: alpha, gamma; one for each method with its best
    exponent, NaN if none applies; the ``winner``, which may be "tie" or "none"; its ``lead`` over
    the next method, or over 0; and the number of methods ``compared``. Where that is 1, the winner
    has no rival, and its lead is no comparison. ``derived`` names the methods whose exponent is
    derived here, with spaces between.
    """
    check_declared(P, "A guarantee")
    keys, alphas, gammas = list(RATES if keys is None else keys), tuple(alphas), tuple(gammas)
    for key in keys:
        _checks.one_of("keys", key, RATES)
    exponents = _exponents(replace(P, alpha=1, gamma=1), alphas, gammas, tuple(RATES.values()))
    methods = list(families())
    best = np.zeros((len(methods), len(alphas) * len(gammas)))
    ours = np.zeros(best.shape, bool)
    for key in keys:
        row, (exponent, derived) = methods.index(RATES[key].method), exponents[key]
        ours[row] = np.where(exponent > best[row] + _TIE, derived, ours[row])
        best[row] = np.maximum(best[row], exponent)
    second, first = np.sort(best, axis=0)[-2:]
    tie = first - second < _TIE
    shared = np.where(first > 0, "tie", "none")
    return pd.DataFrame(
        {
            "alpha": np.repeat(np.array(alphas, float), len(gammas)),
            "gamma": np.tile(np.array(gammas, float), len(alphas)),
            **dict(zip(methods, np.where(best > 0, best, np.nan), strict=True)),
            "winner": np.where(tie, shared, np.array(methods)[best.argmax(axis=0)]),
            "lead": (first - second) * ~tie,
            "compared": np.count_nonzero(best, axis=0),
            "derived": [" ".join(compress(methods, flags)) for flags in ours.T.tolist()],
        }
    )


@lru_cache(maxsize=8)
def _exponents(
    P: MarginDistribution,
    alphas: tuple[float, ...],
    gammas: tuple[float, ...],
    rates: tuple[Rate, ...],
) -> dict[str, Floats]:
    """Each rate's exponent at every place, or 0, and whether it is derived there.

    P's own α and γ play no part.
    """
    needed = {key for rate in rates for key in rate.needs}
    rows = []
    for here in (replace(P, alpha=alpha, gamma=gamma) for alpha in alphas for gamma in gammas):
        values, unmet = (
            Exponents.of(here),
            {key for key in needed if ASSUMPTIONS[key].why_not(here)},
        )
        rows.append(
            [
                (rate.value(values) * unmet.isdisjoint(rate.needs), rate.derived(values))
                for rate in rates
            ]
        )
    columns = np.array(rows, float).reshape(-1, len(rates), 2).transpose(1, 2, 0)
    return {rate.key: column for rate, column in zip(rates, columns, strict=True)}
