"""The plug-in rules' learning curves, at the best k or h for each n."""

import math
from collections.abc import Iterable
from functools import cache, partial

import numpy as np
import pandas as pd

from ... import _checks
from ...distributions.planar import PlanarDistribution
from ..expected import MAX_N, listed
from .descent import Dial, descend, valleys
from .discs import is_mixed
from .ladder import STEP
from .looks import (
    CURVE,
    LEAST_RISK,
    MIXED_CURVE,
    TOO_FINE,
    Looks,
    is_sound,
    within,
)
from .mixture import Balls, balls_between
from .outcomes import Outcome, draft_neighbours, draft_windows, neighbours, window
from .risks import check
from .sketch import Sketch, sketch_of

RULES = {"neighbours": "k", "window": "h"}

_ROUNDING = "the risk is below 10⁻¹⁴, where rounding takes over"

_K_STEP = math.log(1.4)

_WORTH = 0.004
"""A value whose risk seems less by a smaller share is not worth another look."""

_AGREED = 0.04
"""Where the sketch is right to this share, so is its choice of k or h, to a far smaller one."""

_FEW_VOTES = 150
"""Fewer votes are too unsure to feel the moment when a ball meets a wall."""

_RIVAL = 1.15
"""A second valley is looked at closely, if the sketch has it within this factor of the first."""


def tuned_curve(
    P: PlanarDistribution, ns: Iterable[int], rule: str, metric: str = "euclidean"
) -> pd.DataFrame:
    """The expected excess risk at each n, at the best odd k or the best h.

    Columns: n; k or h; excess_risk; radius, which is h, or the typical reach of the neighbours
    where they err; approximation, roughly the risk of those same balls with endless data; and
    why_not. From the first n at which the method runs out, that gives the reason, and the other
    columns are NaN.
    """
    check(P, metric)
    _checks.one_of("rule", rule, RULES)
    sizes = [_checks.integer("n", n, 1, MAX_N) for n in listed("ns", ns, "sample size")]
    tuner, rows, why_not = _Tuner(sketch_of(P, metric), rule), {}, ""
    for n in sorted(set(sizes)):
        if isinstance(row := tuner.row(n), str):
            why_not = row
            break
        rows[n] = (*row, "")
    ended = (*[math.nan] * 4, why_not)
    columns = ["n", RULES[rule], "excess_risk", "radius", "approximation", "why_not"]
    return pd.DataFrame([(n, *rows.get(n, ended)) for n in sizes], columns=columns)


class _Tuner:
    def __init__(self, sketch: Sketch, rule: str) -> None:
        self.sketch, self.rule = sketch, rule
        plan = MIXED_CURVE if is_mixed(sketch.P, sketch.metric) else CURVE
        self.looks = Looks(sketch, plan)
        self.keen = Looks(sketch, {care._replace(arcs=4): share for care, share in plan.items()})

    def row(self, n: int) -> tuple[float, ...] | str:
        """The best value, its risk, its radius and its approximation; or why there are none."""
        dial, draft = self.dial(n), draft_windows if self.rule == "window" else draft_neighbours
        sketched = cache(lambda value: self.risk(n, value, self.sketch.ladder))
        starts = valleys(dial.marks, draft(self.sketch.draft, n, dial.marks))
        ends = {descend(dial, lambda value: sketched(value).risk, start) for start in starts}
        best, *rivals = sorted(ends, key=lambda end: sketched(end.value).risk)
        rough = sketched(best.value)
        beside = [sketched(value) for value in best.beside]
        if not rough.resolved or any(one.risk - one.doubt < 0.99 * rough.risk for one in beside):
            return TOO_FINE
        if rough.risk < LEAST_RISK / 100:
            return _ROUNDING
        if isinstance(settled := self.settled(n, best.value, best.sharp, rough), str):
            return settled
        for rival in rivals:
            other = sketched(rival.value)
            close = other.risk < _RIVAL * max(rough.risk, settled[1].risk)
            if close and other.resolved and rival.value not in (best.value, *best.beside):
                better = self.settled(n, rival.value, rival.sharp, other)
                if not isinstance(better, str) and better[1].risk < settled[1].risk:
                    settled = better
        value, found = settled
        if found.risk < LEAST_RISK:
            return _ROUNDING
        if not is_sound(self.sketch, n, found):
            return TOO_FINE
        return value, found.risk, found.radius, found.approximation

    def risk(self, n: int, value: float, balls: Balls) -> Outcome:
        return (
            window(balls, n, value) if self.rule == "window" else neighbours(balls, n, int(value))
        )

    def dial(self, n: int) -> Dial:
        """The values that can be told apart, from those whose ball holds next to nothing."""
        balls = self.sketch.draft
        if self.rule == "window":  # Under a point or so, most windows are empty and say +1.
            filled = np.searchsorted(balls.log_mass.max(axis=0), -math.log(n))
            rungs = np.append(balls.rungs[0] - STEP, balls.rungs[:-1])
            return Dial(np.exp(rungs[min(filled, len(rungs) - 1) :]).tolist(), STEP, float)

        def odd(k: float) -> float:
            return min(int(k) | 1, (n - 1) | 1)

        fewest = max(0, int((math.log(n) + balls.log_mass[:, 0].min()) / _K_STEP) - 1)
        places = range(fewest, math.ceil(math.log(n) / _K_STEP) + 1)
        return Dial(sorted({odd(math.exp(_K_STEP * place)) for place in places}), _K_STEP, odd)

    def settled(
        self, n: int, value: float, sharp: bool, rough: Outcome
    ) -> tuple[float, Outcome] | str:
        """The best value near the sketch's, with an outcome that can be trusted; or why not."""
        # A tiny risk of wide discs is what large parts leave as they cancel. It needs round discs.
        keen = self.sketch.metric == "euclidean" and rough.low > 0.15 and rough.risk < 1e-5
        looks = self.keen if keen else self.looks
        if isinstance(found := looks.settle(rough, partial(self.risk, n, value)), str):
            return found
        agreed = abs(rough.risk - found.risk) <= _AGREED * found.risk
        kinked = sharp and rough.votes > _FEW_VOTES
        if agreed and not kinked and within(self.sketch.discs, rough, _AGREED):
            return value, found
        near = found
        for _ in range(2):
            end, there, share = self.nearby(n, value, looks.quick_balls(near))
            if share > 1 - _WORTH:
                break
            hoped, risk = share * found.risk, partial(self.risk, n, end)
            rough = risk(balls_between(self.sketch.discs, there.low, there.high))
            if isinstance(better := looks.settle(rough, risk, found.risk), str):
                break
            if (near := better).risk < found.risk:
                value, found = end, near
            # If it is much worse than was hoped, the new nodes see mistakes that the last missed.
            if near.risk < (1 + _AGREED) * hoped:
                break
        return value, found

    def nearby(self, n: int, value: float, balls: Balls) -> tuple[float, Outcome, float]:
        """The best value near this one on these balls, its outcome, and its share of the risk."""
        dial, closely = self.dial(n), cache(lambda one: self.risk(n, one, balls))
        end = descend(dial._replace(step=dial.step / 3), lambda one: closely(one).risk, value).value
        return end, closely(end), closely(end).risk / max(closely(value).risk, 1e-300)
