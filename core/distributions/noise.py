"""Regions in which η is pulled towards ½, as in Fig. 1 of [BS]."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .. import _checks
from .._arrays import Floats
from ._fields import keep_number
from .rectangles import Rectangles


@dataclass(frozen=True)
class NoiseRegion:
    """A disc that multiplies 2η − 1 by 1 − depth·(1 − u^flatness), u = ‖x − center‖₂/radius.

    Depth below 1 is harmless noise. Depth 1 is critical: η reaches ½ at the centre, and lower
    control fails.
    """

    center: tuple[float, float]
    radius: float = 0.35
    depth: float = 1.0
    flatness: float = 4.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "center", _checks.planar_point("center", self.center))
        keep_number(self, "radius", 0, ends="()")
        keep_number(self, "depth", 0, 1)
        keep_number(self, "flatness", 1)

    @property
    def critical(self) -> bool:
        return self.depth == 1

    def _factor(self, squared_distance: Floats) -> Floats:
        u_squared = np.minimum(squared_distance / self.radius**2, 1)
        return (1 - self.depth) + self.depth * u_squared ** (self.flatness / 2)


def damping(regions: Sequence[NoiseRegion], x1: Floats, x2: Floats) -> Floats:
    """The product of the regions' factors at each point."""
    product = np.ones(np.shape(x1))
    for region in regions:
        squared = (x1 - region.center[0]) ** 2 + (x2 - region.center[1]) ** 2
        inside = squared < region.radius**2
        product[inside] *= region._factor(squared[inside])
    return product


def least_damping(regions: Sequence[NoiseRegion], boxes: Rectangles) -> Floats:
    """A lower bound on that product over each rectangle."""
    product = np.ones(len(boxes.left))
    for region in regions:
        product *= region._factor(boxes.nearest_to(*region.center) ** 2)
    return product


def smooth_side(regions: Sequence[NoiseRegion], boxes: Rectangles) -> Floats:
    """For each rectangle, a side over which the product is close to a cubic."""
    side = np.full(len(boxes.left), np.inf)
    for region in regions:
        touched = boxes.nearest_to(*region.center) < region.radius
        limit = region.radius / np.clip(1.5 * region.flatness, 8, 64)
        side[touched] = np.minimum(side[touched], limit)
    return side
