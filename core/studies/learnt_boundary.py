"""What a rule learnt from one sample, at one point of its learning curve."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .. import _checks
from .._arrays import Floats, Ints
from .._errors import InputError
from ..distributions.boundary import Boundary
from ..distributions.planar import PlanarDistribution, check_planar
from ..integrals.rectangles import Rectangles
from ..rules.methods import RULES
from ..rules.votes import vote
from .simulated_curve import simulated_fit

_HALF_SIDES = np.array([0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002])
"""Of the magnified part. Below the last, a curved boundary's outline is too rough to centre on."""

_ERROR_THICKNESS = 1 / 8
"""The errors should be at most about this thick, as a share of half the magnified part's side."""

_MAX_PIXELS = 1000


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LearntBoundary:
    """One fitted rule's labels on the square, and on a small part of it about the true boundary.

    Attributes
    ----------
    labels, magnified_labels : square arrays of ±1, with the first index along x₁. For d > 2 they
        are of the slice where the other coordinates are 0.
    centre, half_side : the small part's middle (x₁, x₂), and half its side.
    """

    labels: Ints
    magnified_labels: Ints
    centre: tuple[float, float]
    half_side: float

    def __repr__(self) -> str:
        x1, x2 = self.centre
        return f"<LearntBoundary: magnified within {self.half_side:g} of ({x1:.3g}, {x2:.3g})>"

    def points(self) -> Floats:
        """The (x₁, x₂) of each entry of the two arrays, with the shape (2, pixels, pixels, 2)."""
        return _pixel_centres(len(self.labels), self.centre, self.half_side)


def learnt_boundary(
    P: PlanarDistribution,
    row: Mapping[str, Any] | pd.Series,
    rule: str = "histogram",
    seed: int = 0,
    pixels: int = 160,
) -> LearntBoundary:
    """Fit a rule on one sample, with the n and the tuning of one row of its learning curve.

    The sample is drawn as label counts, so n may be large. For d > 2 the neighbours and the window
    need single points, and refuse more than 100,000.

    Parameters
    ----------
    P : the distribution of the curve.
    row : a row of `exact_learning_curve` with Euclidean balls, or of `simulated_learning_curve`.
        Its excess risk sets the magnification.
    rule : the key of the curve's rule in `RULES`.
    seed : the seed of the sample.
    pixels : the number of points along each side of both maps.

    Examples
    --------
    >>> import core
    >>> P = core.MarginDistribution()
    >>> row = core.exact_learning_curve(P, [10**9]).iloc[0]
    >>> learnt_boundary(P, row)
    <LearntBoundary: magnified within 0.05 of (0, 0.11)>
    """
    check_planar(P)
    _checks.one_of("rule", rule, RULES)
    seed = _checks.integer("seed", seed, low=0)
    pixels = _checks.integer("pixels", pixels, low=2, high=_MAX_PIXELS)
    exact = RULES[rule].exact_curve
    needed = ["n", "excess_risk", *([exact.parameter] if exact and exact.parameter else [])]
    if not isinstance(row, Mapping | pd.Series) or any(pd.isna(row.get(one)) for one in needed):
        raise InputError(
            f"row must be one row of the learning curve of {rule!r}, with {', '.join(needed)}."
        )

    risk = _checks.number("excess_risk", row["excess_risk"], low=0)
    centre, half_side = _magnified_part(P, risk)
    points = _pixel_centres(pixels, centre, half_side).reshape(2, -1, 2)
    if exact and exact.predict:
        labels = np.where(exact.predict(P, row, points, seed), 1, -1)
    elif RULES[rule].simulated_curve:
        labels = vote(simulated_fit(P, row, rule, seed).predict(points.reshape(-1, 2)))
    else:
        raise InputError(f"The record of {rule!r} declares no way to fit it at a point of a curve.")
    whole, part = labels.reshape(2, pixels, pixels)
    return LearntBoundary(labels=whole, magnified_labels=part, centre=centre, half_side=half_side)


def _pixel_centres(pixels: int, centre: tuple[float, float], half_side: float) -> Floats:
    along_axis = (2 * np.arange(pixels) + 1) / pixels - 1
    whole = np.stack(np.meshgrid(along_axis, along_axis, indexing="ij"), axis=-1)
    return np.stack([whole, centre + half_side * whole])


def _magnified_part(P: PlanarDistribution, risk: float) -> tuple[tuple[float, float], float]:
    """A point of the boundary, and a half side at which errors that cost ``risk`` can be seen.

    The point is a declared corner, or else halfway along the longest branch. It does not depend on
    the sample, so the part is neither its best nor its worst.
    """
    vertices = np.column_stack(P.outline())
    steps = np.diff(vertices, axis=0)
    lengths = np.nan_to_num(np.linalg.norm(steps, axis=1))  # NaN separates two branches.
    length = lengths.sum()
    if not length:
        return (0.0, 0.0), float(_HALF_SIDES[0])
    branch = np.isnan(steps[:, 0]).cumsum()
    in_longest = lengths * (branch == np.bincount(branch, weights=lengths).argmax())
    beyond_middle = in_longest.cumsum() - in_longest.sum() / 2
    k = int(np.argmax(beyond_middle > 0))
    middle = vertices[k + 1] - steps[k] * beyond_middle[k] / lengths[k]
    boundary = P.level_set and P.level_set.boundary
    if isinstance(boundary, Boundary) and (corners := boundary.declared_corners):
        middle = np.array(corners[0])

    # The cost of being wrong in a band of each thickness, if all of it is like its middle.
    thickness = _ERROR_THICKNESS * _HALF_SIDES
    x1, x2 = (np.full(len(thickness), coordinate) for coordinate in middle)
    _, positive, negative = P.integrals(Rectangles.at(x1, x2).grown(thickness).clipped())
    band_cost = (positive + negative) * length / (2 * thickness)
    half_side = float(_HALF_SIDES[band_cost >= risk].min(initial=_HALF_SIDES[0]))
    limit = 1 - half_side  # The part must lie within the square.
    centre = middle.clip(-limit, limit).round(10) + 0.0  # The sum turns −0.0 into 0.0.
    return (float(centre[0]), float(centre[1])), half_side
