"""Closer and closer looks at the mistakes, until the outer integral can be trusted."""

from collections.abc import Callable

import numpy as np

from ..._arrays import Floats
from .discs import Care, Discs
from .ladder import FINE_STEP, STEP, Ladder, close_ladder, whole_ladder
from .nodes import focus_on, lattice_error
from .outcomes import Outcome

LEAST_RISK = 1e-14
TOO_NARROW = "the mistakes gather in places too small to be integrated reliably"
TOO_SHARP = "the risk turns too sharply where the balls first meet a wall"

WIDE = 0.06
"""The search's nodes miss no mistakes of balls this wide. Only such balls turn a risk sharply."""

Plan = dict[Care, float]
"""The looks to take in turn. Each passes if the estimate of its error is at most this share."""

SINGLE: Plan = {Care(4181, 11): 0.002, Care(10946, 11): 0.003, Care(28657, 11, False): 0.005}
CURVE: Plan = {Care(987, 6): 0.006, Care(2584, 6): 0.009, Care(6765, 6, False): 0.012}
KEEN_CURVE: Plan = {care._replace(steps=12): share for care, share in CURVE.items()}
"""A tiny risk of very wide discs depends on just where they meet a wall, so they get more steps."""

MIXED_CURVE: Plan = {Care(1597, 4): 0.008, Care(4181, 4, False): 0.015}
"""Where a ball is a mixture of discs, a look costs far more, and the discs' steps average out."""


class Looks:
    """It keeps its last nodes, which often serve for the next n of a curve too."""

    def __init__(self, search: Discs, plan: Plan) -> None:
        self._plan, self._about, self._taken = plan, search, 0

    def settle(
        self, rough: Outcome, risk: Callable[[Ladder], Outcome], step: float = STEP
    ) -> Outcome | None:
        """Improve on an outcome from the search's nodes. None if no look can be trusted."""
        found = rough
        if self._taken:
            found = risk(self._ladder(rough.low, rough.high, step))
            if within(self._about, found, self._plan[self._about.care]):
                return found
        for care, share in self._plan.items():
            if care.nodes >= self._taken:
                focus = focus_on(self._about.nodes, _by_node(self._about, found))
                self._about = Discs(self._about.P, self._about.metric, care, focus)
                self._taken = care.nodes
                found = risk(
                    self._ladder(min(rough.low, found.low), max(rough.high, found.high), step)
                )
                if within(self._about, found, share):
                    return found
        return None

    def _ladder(self, low: float, high: float, step: float) -> Ladder:
        room = 1.05 if low < high else 1
        return close_ladder(self._about, low / room, high * room, step=step)


def enough_step(
    search: Discs, rough: Outcome, risk: Callable[[Ladder], Outcome], share: float
) -> float | None:
    """A step between rungs that gets this risk right to about this ``share``, or None.

    Only a mixture of discs needs one, since other balls can be measured at any radius.
    """
    if not search.mixed or rough.low < WIDE or rough.votes < 300:
        return STEP

    def tried(step: float) -> tuple[float, bool]:
        balls = whole_ladder(search.P, search.metric, step).thinned(2000)
        found = risk(balls).risk  # Twice the step has some eight times the error.
        return found, abs(risk(balls.alternate()).risk - found) <= 8 * share * found + LEAST_RISK

    coarse, steady = tried(STEP)
    if steady:
        return STEP
    fine, steady = tried(FINE_STEP)
    return STEP if abs(coarse - fine) <= share * fine else FINE_STEP if steady else None


def _by_node(about: Discs, found: Outcome) -> Floats:
    return np.asarray(np.bincount(about.node, found.costs), float)


def within(about: Discs, found: Outcome, share: float) -> bool:
    """Whether the estimate of the outer integral's error is at most this share of the risk."""
    error = lattice_error(about.nodes, _by_node(about, found))
    return error <= share * max(found.risk, LEAST_RISK)
