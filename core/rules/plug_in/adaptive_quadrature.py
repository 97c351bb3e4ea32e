"""Adaptive quadrature over x.

Each stage takes a larger lattice, whose nodes crowd where the last one found the risk, until the
estimate of its error meets the stage's tolerance. For Euclidean balls at d > 2, the grid of their
sections' radii is then refined too. The result is good to about 0.5% with `SINGLE_RISK_STAGES`,
and to about 1% with `curve_stages`.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...integrals.balls.base import Balls, is_mixture
from ...integrals.balls.direct import DirectBalls, Resolution
from ...integrals.balls.mixture import MixtureBalls, accurate_balls
from .coarse_quadrature import CoarseQuadrature
from .estimates import RiskEstimate
from .limits import LEAST_RISK, Failure, safe_relative_cell

Estimator = Callable[[Balls], RiskEstimate]
"""The risk of one rule, at one n and one k or h, on any balls."""


class Stage(NamedTuple):
    resolution: Resolution
    tolerance: float
    """The stage passes if the estimate of its error is at most this share of the risk."""


# Each lattice is about 2.6 times the last. The tolerances are empirical, and widen with the stages:
# an early stage must be well within the accuracy that is promised, and the last only about meet it.
SINGLE_RISK_STAGES = (
    Stage(Resolution(nodes=4181, arcs=4), tolerance=0.002),
    Stage(Resolution(nodes=10946, arcs=4), tolerance=0.003),
    Stage(Resolution(nodes=28657, arcs=4, strata=2), tolerance=0.005),
)
_CURVE_STAGES = (
    Stage(Resolution(nodes=1597, arcs=2), tolerance=0.0045),
    Stage(Resolution(nodes=4181, arcs=2), tolerance=0.008),
    Stage(Resolution(nodes=10946, arcs=2, strata=1), tolerance=0.012),
)
_MIXTURE_CURVE_STAGES = (
    Stage(Resolution(nodes=987, arcs=2), tolerance=0.006),
    Stage(Resolution(nodes=2584, arcs=2), tolerance=0.008),
    Stage(Resolution(nodes=6765, arcs=2, strata=2), tolerance=0.012),
)
"""Where a ball is a mixture of discs, a node costs far more, and the risk is more spread out."""

WIDE_RADIUS = 0.06
"""The coarse nodes lie close enough to see the errors of balls this wide, and only such balls give
the risk a kink as a function of the radius. Empirical."""

_PILOT_TOLERANCE = 0.05
"""An estimate with this relative error shows well enough where the risk lies, and how large it is.
"""

_CELL_SAFETY_FACTOR = 4
"""A coarsened table is used only if its cells are this many times finer than is safe."""

_RADIUS_MARGIN = 1.05
"""The next lattice may need radii that lie this factor beyond those that the last one needed."""

_MOST_SUBDIVISIONS = 16
"""The grid of a mixture's radii is refined at most this far, which bounds the time."""

_COMPARISON_NODES, _COMPARISON_ARCS, _COMPARISON_SUBDIVISIONS = 610, 3, 4
"""The nodes of `comparison_balls`, and the most arcs and subdivisions that it takes. Empirical."""

_COMPARISON_MARGIN = 1.15
"""Its radii extend this factor beyond those of the estimate that it starts from. Empirical."""


def curve_stages(coarse: CoarseQuadrature) -> Sequence[Stage]:
    """The stages for the rows of a learning curve."""
    return _MIXTURE_CURVE_STAGES if is_mixture(coarse.P, coarse.metric) else _CURVE_STAGES


class AdaptiveQuadrature:
    """Refines a pilot estimate of a risk on the lattices of ``stages``, one after another.

    It keeps its last lattice, which often serves for the next n of a curve too.
    """

    def __init__(self, coarse: CoarseQuadrature, stages: Sequence[Stage]) -> None:
        self._coarse = coarse
        self._stages = stages
        self._direct = coarse.direct
        self._subdivisions = 1
        self._relative_cell = 0.0

    def integrate(
        self, estimator: Estimator, pilot: RiskEstimate, ceiling: float = math.inf
    ) -> RiskEstimate | Failure:
        """The risk to the tolerance of a stage, or the reason why no stage met its own.

        ``pilot`` is the estimate on the coarse nodes. A risk that is known to 5%, and is more than
        two standard errors above the ``ceiling``, is of no use to the caller. It is returned
        without refinement.
        """
        coarse = self._coarse
        mixture = is_mixture(coarse.P, coarse.metric)
        self._relative_cell = safe_relative_cell(coarse.P, pilot.votes) / _CELL_SAFETY_FACTOR
        self._subdivisions = 2 if mixture and pilot.least_radius >= WIDE_RADIUS else 1
        coarse_is_informative = meets_tolerance(coarse.direct, pilot, _PILOT_TOLERANCE)

        # Choose the lattice to start from, and the estimate on it that guides the next one.
        estimate, stages = pilot, self._stages
        last_stage = next((s for s in stages if s.resolution == self._direct.resolution), None)
        if last_stage is not None and (mixture or not coarse_is_informative):
            # A new lattice would be costly or poorly guided, so the last call's is tried first. Its
            # nodes were adapted to another integrand, and can err by more than is estimated.
            tolerance = last_stage.tolerance / 2
            estimate, result = self._try_lattice(estimator, pilot, estimate, tolerance, ceiling)
            if result is not None:
                return result
            stages = stages[stages.index(last_stage) :]
        elif coarse_is_informative or pilot.least_radius > WIDE_RADIUS:
            self._direct = coarse.direct  # The pilot's terms show where the risk lies.
        else:
            self._direct = coarse.denser  # Narrow balls can err between the coarse nodes.
            estimate = estimator(self._balls_for(pilot))

        for stage in stages:
            self._direct = self._direct.adapted(stage.resolution, estimate.terms)
            estimate, result = self._try_lattice(
                estimator, pilot, estimate, stage.tolerance, ceiling
            )
            if result is not None:
                return result
        return Failure.TOO_CONCENTRATED

    def comparison_balls(self, near: RiskEstimate) -> Balls:
        """Cheap balls on which to compare values of k or h close to that of the estimate ``near``.

        They have few nodes, placed as for that estimate, whose error nearly cancels in a ratio.
        """
        last = self._direct
        arcs = min(last.resolution.arcs, _COMPARISON_ARCS)
        resolution = Resolution(nodes=_COMPARISON_NODES, arcs=arcs)
        return accurate_balls(
            DirectBalls(last.P, last.metric, resolution, near.node_density or last.density),
            low=near.least_radius / _COMPARISON_MARGIN,
            high=near.greatest_radius * _COMPARISON_MARGIN,
            subdivisions=min(2 * self._subdivisions, _COMPARISON_SUBDIVISIONS),
            relative_cell=self._relative_cell,
        )

    def _try_lattice(
        self,
        estimator: Estimator,
        pilot: RiskEstimate,
        previous: RiskEstimate,
        tolerance: float,
        ceiling: float,
    ) -> tuple[RiskEstimate, RiskEstimate | Failure | None]:
        """Estimate the risk on the present lattice, refining a mixture's radii as needed.

        The balls cover the radii of the ``pilot`` and of the ``previous`` lattice's estimate. The
        result is the new estimate, and what `integrate` should return: that same estimate, a
        failure, or None if the quadrature error calls for another lattice.
        """
        while True:
            balls = self._balls_for(pilot, previous)
            estimate = estimator(balls)._replace(node_density=self._direct.density)
            error = self._direct.standard_error(estimate.terms)
            if error < _PILOT_TOLERANCE * estimate.risk and estimate.risk - 2 * error > ceiling:
                return estimate, estimate
            if not error <= tolerance * max(estimate.risk, LEAST_RISK):
                return estimate, None
            if self._radii_suffice(estimator, balls, estimate.risk):
                return estimate, estimate
            if self._subdivisions == _MOST_SUBDIVISIONS:
                return estimate, Failure.KINK_AT_WALL
            self._subdivisions *= 2

    def _balls_for(self, *estimates: RiskEstimate) -> Balls:
        """The balls about the present nodes, for the radii that these estimates needed."""
        return accurate_balls(
            self._direct,
            low=min(one.least_radius for one in estimates) / _RADIUS_MARGIN,
            high=max(one.greatest_radius for one in estimates) * _RADIUS_MARGIN,
            subdivisions=self._subdivisions,
            relative_cell=self._relative_cell,
        )

    def _radii_suffice(self, estimator: Estimator, balls: Balls, risk: float) -> bool:
        """Whether a mixture's grid of radii meets the least tolerance of the stages.

        Other balls have no grid, and that of narrow mixtures is neither subdivided nor checked.
        """
        if not isinstance(balls, MixtureBalls) or balls.subdivisions == 1:
            return True
        # At a kink, twice the step has four times the error, so the change is three times the
        # error. One half grid can agree by chance, so both must.
        tolerance = min(stage.tolerance for stage in self._stages)
        allowed = 3 * tolerance * risk + LEAST_RISK / 1000
        return all(abs(estimator(half).risk - risk) <= allowed for half in balls.half_grids())


def meets_tolerance(direct: DirectBalls, estimate: RiskEstimate, tolerance: float) -> bool:
    """Whether an estimate on the nodes of ``direct`` has at most this relative quadrature error."""
    return direct.standard_error(estimate.terms) <= tolerance * max(estimate.risk, LEAST_RISK)
