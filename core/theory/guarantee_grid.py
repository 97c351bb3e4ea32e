"""Which kind of rule has the best guarantee, over a grid of α and γ."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import compress, product

import numpy as np
import pandas as pd

from .. import _checks
from .._arrays import Bools, Floats
from ..distributions.margin import MarginDistribution, as_margin_distribution
from ..integrals.derived_tables import derived_table
from .assumptions import ASSUMPTIONS
from .rate_record import Exponents, Rate
from .rates import RATES, families

_TIE_ATOL = 1e-9
"""Exponents this close are equal. Different formulas for one value differ by rounding."""


def guarantee_grid(
    P: MarginDistribution,
    alphas: Iterable[float],
    gammas: Iterable[float],
    keys: Iterable[str] | None = None,
) -> pd.DataFrame:
    """Compare the guarantees that apply to a distribution, as its α and γ vary.

    Parameters
    ----------
    P : a distribution of the margin family. Everything but its α and γ is kept.
    alphas, gammas : the values to combine.
    keys : the rates to compare, by the keys of `rate_exponents`. By default, all.

    Returns
    -------
    A DataFrame with a row for each pair, and these columns.

    alpha, gamma : the pair.
    histogram, svm, plug_in, tree : each method's best exponent, or NaN if none applies.
    winner : the method with the largest exponent, or "tie", or "none".
    lead : by how much the winner's exponent exceeds the next method's, or else 0.
    compared : the number of methods with a guarantee. Where it is 1, the lead is no comparison.
    derived : the methods whose exponent is derived here, with spaces between them.
    """
    P = as_margin_distribution(P, needed_by="A guarantee")
    keys = list(RATES if keys is None else keys)
    for key in keys:
        _checks.one_of("keys", key, RATES)
    alphas, gammas = tuple(alphas), tuple(gammas)
    # Fixed values of α and γ let all distributions that differ only in those share one table.
    template = replace(P, alpha=1, gamma=1)
    rates_on_grid = _rates_on_grid(template, alphas, gammas, tuple(RATES.values()))

    methods = list(families())
    best = np.zeros((len(methods), len(alphas) * len(gammas)))
    best_is_derived = np.zeros(best.shape, bool)
    # At a tie the earlier rate counts, so the order is that of RATES, whatever that of the keys.
    for key in sorted(keys, key=list(RATES).index):
        row = methods.index(RATES[key].method)
        exponent, is_derived = rates_on_grid[key]
        improves = exponent > best[row] + _TIE_ATOL
        best_is_derived[row] = np.where(improves, is_derived, best_is_derived[row])
        best[row] = np.maximum(best[row], exponent)

    second, first = np.sort(best, axis=0)[-2:]
    no_winner = first - second < _TIE_ATOL
    leader = np.array(methods)[best.argmax(axis=0)]
    return pd.DataFrame(
        {
            "alpha": np.repeat(np.array(alphas, float), len(gammas)),
            "gamma": np.tile(np.array(gammas, float), len(alphas)),
            **dict(zip(methods, np.where(best > 0, best, np.nan), strict=True)),
            "winner": np.where(no_winner, np.where(first > 0, "tie", "none"), leader),
            "lead": np.where(no_winner, 0.0, first - second),
            "compared": np.count_nonzero(best, axis=0),
            "derived": [" ".join(compress(methods, flags)) for flags in best_is_derived.T.tolist()],
        }
    )


@derived_table(keep=8)
def _rates_on_grid(
    template: MarginDistribution,
    alphas: tuple[float, ...],
    gammas: tuple[float, ...],
    rates: tuple[Rate, ...],
) -> dict[str, tuple[Floats, Bools]]:
    """By the key of each rate, its exponent at every pair (α, γ), and whether it is derived there.

    The exponent is 0 where the rate does not apply.
    """
    needed = {key for rate in rates for key in rate.needs}
    exponents: list[list[float]] = [[] for _ in rates]
    is_derived: list[list[bool]] = [[] for _ in rates]
    for alpha, gamma in product(alphas, gammas):
        P = replace(template, alpha=alpha, gamma=gamma)
        values = Exponents.of(P)
        unmet = {key for key in needed if ASSUMPTIONS[key].why_not(P)}
        for row, rate in enumerate(rates):
            exponents[row].append(rate.value(values) if unmet.isdisjoint(rate.needs) else 0.0)
            is_derived[row].append(rate.derived(values))
    return {
        rate.key: (np.array(exponents[row], float), np.array(is_derived[row], bool))
        for row, rate in enumerate(rates)
    }
