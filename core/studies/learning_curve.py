"""The histogram rule's exact learning curve."""

import math
from collections.abc import Iterable

import numpy as np
import pandas as pd

from .. import _checks
from .._arrays import Floats
from .._grid import Grid
from ..analysis.cell_table import EVERY_CELL, CellTable
from ..analysis.constants import margin_constants
from ..analysis.expected import MAX_N, expected_excess_risk, expected_risks, listed, tables_for
from ..distributions.margin import MarginDistribution, check_distribution
from ..theory.bounds import HistogramBound

_LADDER = np.concatenate(
    [np.arange(2, 6, 0.25), np.arange(6, 12, 0.5), np.unique(np.round(12 * 1.06 ** np.arange(270)))]
)
"""The values of 2/s among which the best is sought. Whole ones leave no cut-off cell."""

_COARSE, _FINE = 30, 100
_NEGLIGIBLE = 1e-8
"""A risk below this is within the method's absolute error of 0."""

_POOR = 0.6
"""Above this fraction of the risk of always saying +1, risk may fall again on finer grids."""


def exact_learning_curve(
    P: MarginDistribution, ns: Iterable[int], s: float | str = "best", tau: float = 1.0
) -> pd.DataFrame:
    """The expected excess risk at each n, with no sampling: columns n, s and excess_risk.

    ``s`` is a fixed side, "best", or "theorem" for Theorem 3.6's s_n at this τ, capped at 1.
    The best s is sought on a ladder with steps of about 6%, from 1 down to about 0.02, or to
    n^(−1/d)/2 if less. Finer cells are nearly all empty, and tend to the rule that always says +1.
    """
    check_distribution(P)
    sizes = [_checks.integer("n", n, 1, MAX_N) for n in listed("ns", ns, "sample size")]
    if isinstance(s, str):
        _checks.one_of("s", s, ("best", "theorem"))
    else:
        s = Grid(s).s
    _checks.number("tau", tau, 1)
    if s == "best":
        search = _Search(P)
        found = {n: search.best(n) for n in sorted(set(sizes))}
    else:
        schedule = HistogramBound(margin_constants(P), tau).schedule if s == "theorem" else None
        sides = {n: min(1.0, schedule(n)) if schedule else float(s) for n in sizes}
        found = {n: (side, expected_excess_risk(P, n, side)) for n, side in sides.items()}
    return pd.DataFrame([(n, *found[n]) for n in sizes], columns=["n", "s", "excess_risk"])


def local_slopes(curve: pd.DataFrame) -> Floats:
    """−Δ log(excess_risk)/Δ log n between neighbouring rows. NaN where a risk is below 1e-8."""
    if not isinstance(curve, pd.DataFrame) or not {"n", "excess_risk"} <= set(curve.columns):
        got = list(curve.columns) if isinstance(curve, pd.DataFrame) else curve
        raise ValueError(f"curve must be a table with the columns n and excess_risk; got {got!r}.")
    steps = np.diff(np.log(curve["n"].to_numpy(dtype=float)))
    if not steps.all():
        raise ValueError(f"n must differ between neighbouring rows; got {curve['n'].tolist()}.")
    risk = curve["excess_risk"].to_numpy()
    logs = np.log(np.where(risk >= _NEGLIGIBLE, risk, np.nan))
    return -np.diff(logs) / steps


class _Search:
    """Finds the best s for rising n. Each search starts from the last, and shares its tables.

    Draft tables choose the winner, whose risk is then computed in full.

    On fine grids risk is smooth in s, and a walk downhill finds its least value. It is jagged on
    coarse grids and where the boundary runs along the axes. There every rung is tried, unless its
    approximation error alone, or the estimation error of coarser rungs, already loses. A boundary
    in step with the grid, such as a diagonal, stays jagged, so the walk looks further there.
    """

    def __init__(self, P: MarginDistribution) -> None:
        self.P = P
        self.jagged = len(_LADDER) if P.boundary.is_tree else int(np.sum(_LADDER <= _COARSE))
        self.tables: dict[int, CellTable] = {}
        self.approximations: dict[int, float] = {}
        self.last_n, self.last_count = 1, 0.6
        self.always_positive = float(P._totals[2] / P._totals[0])

    def best(self, n: int) -> tuple[float, float]:
        P = self.P
        growth = (n / self.last_n) ** (1 / max(P.beta + P.gamma + P.d - 1, P.d + 0.1))
        rungs = int(np.searchsorted(_LADDER, max(_FINE, 4 * n ** (1 / P.d)), side="right"))
        rung = min(int(np.searchsorted(_LADDER, self.last_count * growth)), rungs - 1)
        risks: dict[int, float] = {}
        while untried := sorted(self._candidates(rung, risks, rungs) - set(risks)):
            risks.update(zip(untried, self._risks(n, untried), strict=True))
            rung = min(risks, key=lambda other: (risks[other], other))
        self.last_n, self.last_count = n, min(float(_LADDER[rung]), n ** (1 / P.d))
        s = 2 / float(_LADDER[rung])
        risk = expected_excess_risk(P, n, s) if self.tables[rung].is_draft else risks[rung]
        self.tables = {k: table for k, table in self.tables.items() if _LADDER[k] <= EVERY_CELL}
        return s, risk

    def _candidates(self, best: int, risks: dict[int, float], rungs: int) -> set[int]:
        reach = self._reach(best)
        around = set(range(max(0, best - reach), min(rungs, best + reach + 1)))
        if not risks or risks[best] < _NEGLIGIBLE:
            return set() if risks else around
        if risks[best] > _POOR * self.always_positive:
            spread = {*range(min(self.jagged, rungs)), *range(rungs - 1, 0, -4)}
            return around | self._hopeful(spread, risks[best])
        if best >= self.jagged + 6:
            return around
        too_fine = sorted(
            rung
            for rung, risk in risks.items()
            if rung > best
            and _LADDER[rung].is_integer()
            and risk - self.approximations[rung] > risks[best]
        )
        end = too_fine[1] if len(too_fine) > 1 else max(self.approximations) + 5
        if best >= self.jagged:
            end = self.jagged
        return around | self._hopeful(range(min(end, rungs)), risks[best])

    def _hopeful(self, rungs: Iterable[int], least: float) -> set[int]:
        return {rung for rung in rungs if self.approximations.get(rung, 0) < least}

    def _reach(self, best: int) -> int:
        """How many rungs away a lucky grid could win, given how far near ones stray from s^β."""
        if best < self.jagged:
            return 2
        luck = [
            math.log(error + 1e-300) + self.P.beta * math.log(_LADDER[rung])
            for rung, error in self.approximations.items()
            if abs(rung - best) <= 4
        ]
        stray = max(luck, default=0) - min(luck, default=0)
        return min(12, max(1 if _LADDER[best] > _FINE else 2, round(7 * math.sqrt(stray))))

    def _risks(self, n: int, rungs: list[int]) -> list[float]:
        grids = {rung: Grid(2 / _LADDER[rung]) for rung in rungs}
        if new := [rung for rung in rungs if rung not in self.tables]:
            built = tables_for(self.P, [grids[rung] for rung in new], n, draft=True)
            for rung, table in zip(new, built, strict=True):
                self.tables[rung], self.approximations[rung] = table, table.approximation
        return expected_risks(self.P.d, n, list(grids.values()), [self.tables[k] for k in rungs])
