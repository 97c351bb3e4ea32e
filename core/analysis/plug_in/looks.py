"""Closer and closer looks at the mistakes, until the outer integral can be trusted."""

from collections.abc import Callable
from dataclasses import replace

from .discs import Care, Discs, is_mixed, widest
from .mixture import Balls, Mixture, balls_between
from .outcomes import Outcome, window
from .sketch import Sketch
from .table import CELL, SMALLEST, harmless_grain

Risk = Callable[[Balls], Outcome]

LEAST_RISK = 1e-14
TOO_FINE = "the votes at the boundary turn on detail finer than the table of integrals"
TOO_NARROW = "the mistakes gather in places too small to be integrated reliably"
TOO_SHARP = "the risk turns too sharply where the balls first meet a wall"

WIDE = 0.06
"""The sketch's nodes miss no mistakes of balls this wide. Only such balls turn a risk sharply."""

_SEEN = 0.05
"""A sketch whose error is this small shows well enough where the mistakes are."""

_ROOM = 1.05
"""Other nodes may need radii that lie this factor further out."""

Plan = dict[Care, float]
"""The looks to take in turn. Each passes if the estimate of its error is at most this share."""

SINGLE: Plan = {Care(4181, 4): 0.002, Care(10946, 4): 0.003, Care(28657, 4, 2): 0.005}
CURVE: Plan = {Care(1597, 2): 0.0045, Care(4181, 2): 0.008, Care(10946, 2, 1): 0.012}
MIXED_CURVE: Plan = {Care(987, 2): 0.006, Care(2584, 2): 0.008, Care(6765, 2, 2): 0.012}
"""Where a ball is a mixture of discs, a node costs far more, and the mistakes are more spread."""


class Looks:
    """It keeps its last nodes, which often serve for the next n of a curve too."""

    def __init__(self, sketch: Sketch, plan: Plan) -> None:
        self._sketch, self._plan = sketch, plan
        self._about, self._parts, self._grain = sketch.discs, 1, 0.0

    def settle(self, rough: Outcome, risk: Risk) -> Outcome | str:
        """Improve on the sketch's ``rough`` outcome, or say why no look can be trusted."""
        self._grain = harmless_grain(self._sketch.P, rough.votes) / 4
        if (parts := self._enough_parts(rough, risk)) is None:
            return TOO_SHARP
        sketch, last, self._parts = self._sketch, self._about, parts
        found, taken = rough, 0
        mixed, seen = is_mixed(sketch.P, sketch.metric), within(sketch.discs, rough, _SEEN)
        if last.care in self._plan and (mixed or not seen):
            found, taken = risk(self._balls(rough)), last.care.nodes
            # Nodes that were focused elsewhere can err by several times the estimate.
            if within(last, found, self._plan[last.care] / 2):
                return found
        elif seen or rough.low > WIDE:
            self._about = sketch.discs
        else:
            self._about = sketch.survey
            found = risk(self._balls(rough))
        for care, share in self._plan.items():
            if care.nodes >= taken:
                self._about = self._about.refocused(care, found.costs)
                if within(self._about, found := risk(self._balls(rough, found)), share):
                    return found
        return TOO_NARROW

    def _balls(self, *outcomes: Outcome) -> Balls:
        """The balls about the present nodes, at the radii of these outcomes and a little more."""
        low, high = min(one.low for one in outcomes), max(one.high for one in outcomes)
        return balls_between(self._about, low / _ROOM, high * _ROOM, self._parts, self._grain)

    def quick_balls(self, near: Outcome) -> Balls:
        """Balls of about that size on few nodes with the present focus, to compare radii on."""
        about, parts = self._about, min(2 * self._parts, 4)
        few = Discs(about.P, about.metric, Care(610, min(about.care.arcs, 3)), about.focus)
        return balls_between(few, near.low / 1.15, near.high * 1.15, parts, self._grain)

    def _enough_parts(self, rough: Outcome, risk: Risk) -> int | None:
        """Into how many parts a ladder's steps must be cut to be as good as a look, or None.

        Only a mixture of discs needs a ladder, since other balls are measured at any radius.
        """
        about, share = self._sketch.discs, min(self._plan.values())
        if not is_mixed(about.P, about.metric) or rough.low < WIDE:
            return 1
        for parts in (1, 2, 4, 8, 16):
            balls = Mixture(about, rough.low / _ROOM, rough.high * _ROOM, parts, self._grain)
            found = risk(balls).risk
            # At a kink, twice the step has four times the error. Either half may be lucky.
            halves = (risk(replace(balls, skipped=first)).risk for first in (0, 1))
            if all(abs(half - found) <= 3 * share * found + LEAST_RISK / 1000 for half in halves):
                return parts
        return None


def within(about: Discs, found: Outcome, share: float) -> bool:
    """Whether the estimate of the outer integral's error is at most this share of the risk."""
    return about.error(found.costs) <= share * max(found.risk, LEAST_RISK)


def is_sound(sketch: Sketch, n: int, found: Outcome) -> bool:
    """Whether the table is fine enough for this outcome.

    Many votes detect a small error in the lean. Where that may matter, a window of the same radius
    is tried on a table of half the resolution, whose error is about four times as large.
    """
    if not found.resolved or found.radius < SMALLEST:
        return found.resolved
    if CELL / found.radius < harmless_grain(sketch.P, found.votes):
        return True
    radius = min(found.radius, widest(sketch.P, sketch.metric))
    fine, rough = (
        window(balls_between(about, radius, radius), n, radius).risk
        for about in (sketch.survey, sketch.survey.coarser(1))
    )
    return abs(rough - fine) <= 0.025 * max(fine, found.risk) + LEAST_RISK
