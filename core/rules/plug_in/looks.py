"""Closer and closer looks at the mistakes, until the outer integral can be trusted."""

import math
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

_MOST_PARTS = 16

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

    def settle(self, rough: Outcome, risk: Risk, ceiling: float = math.inf) -> Outcome | str:
        """Improve on the sketch's ``rough`` outcome, or say why no look can be trusted.

        A risk that is plainly above the ``ceiling`` is of no use, and is given as it first shows.
        """
        self._grain = harmless_grain(self._sketch.P, rough.votes) / 4
        sketch, last = self._sketch, self._about
        mixed, seen = is_mixed(sketch.P, sketch.metric), within(sketch.discs, rough, _SEEN)
        self._parts = 2 if mixed and rough.low >= WIDE else 1
        looks: list[tuple[Care | None, float]] = []
        found, taken = rough, 0
        if last.care in self._plan and (mixed or not seen):
            # Nodes that were focused elsewhere can err by several times the estimate.
            taken, looks = last.care.nodes, [(None, self._plan[last.care] / 2)]
        elif seen or rough.low > WIDE:
            self._about = sketch.discs
        else:
            self._about = sketch.survey
            found = risk(self._balls(rough))
        looks += [(care, share) for care, share in self._plan.items() if care.nodes >= taken]
        for care, share in looks:
            if care:
                self._about = self._about.refocused(care, found.costs)
            near = rough, found
            while True:
                found = risk(balls := self._balls(*near))._replace(focus=self._about.focus)
                error = self._about.error(found.costs)
                if error < _SEEN * found.risk and found.risk - 2 * error > ceiling:
                    return found
                if not within(self._about, found, share):
                    break
                if self._has_enough_rungs(balls, risk, found.risk):
                    return found
                if self._parts == _MOST_PARTS:
                    return TOO_SHARP
                self._parts *= 2
        return TOO_NARROW

    def _balls(self, *outcomes: Outcome) -> Balls:
        """The balls about the present nodes, at the radii of these outcomes and a little more."""
        low, high = min(one.low for one in outcomes), max(one.high for one in outcomes)
        return balls_between(self._about, low / _ROOM, high * _ROOM, self._parts, self._grain)

    def quick_balls(self, near: Outcome) -> Balls:
        """Balls of about that size on few nodes with that outcome's focus, to compare radii on."""
        about, parts = self._about, min(2 * self._parts, 4)
        resolution = Care(nodes=610, arcs=min(about.care.arcs, 3))
        few = Discs(about.P, about.metric, resolution, near.focus or about.focus)
        return balls_between(few, near.low / 1.15, near.high * 1.15, parts, self._grain)

    def _has_enough_rungs(self, balls: Balls, risk: Risk, found: float) -> bool:
        """Whether the ladder of a mixture is as good as a look. Other balls need no ladder."""
        if not isinstance(balls, Mixture) or balls.parts == 1:
            return True
        # At a kink, twice the step has four times the error. Either half may be lucky.
        halves = (risk(replace(balls, skipped=first)).risk for first in (0, 1))
        allowed = 3 * min(self._plan.values()) * found + LEAST_RISK / 1000
        return all(abs(half - found) <= allowed for half in halves)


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
