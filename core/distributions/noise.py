"""Regions in which η is pulled towards ½, as in Fig. 1 of [BS]."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .. import _checks
from .._arrays import Floats
from ._fields import keep_number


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


def damping(regions: Sequence[NoiseRegion], x1: Floats, x2: Floats) -> Floats:
    """The product of the regions' factors at each point."""
    product = np.ones(np.shape(x1))
    for one in regions:
        u_squared = ((x1 - one.center[0]) ** 2 + (x2 - one.center[1]) ** 2) / one.radius**2
        inside = u_squared < 1
        product[inside] *= (1 - one.depth) + one.depth * u_squared[inside] ** (one.flatness / 2)
    return product


def region_rows(regions: Sequence[NoiseRegion]) -> Floats:
    """The regions as the kernels take them."""
    rows = [(*one.center, one.radius, one.depth, one.flatness) for one in regions]
    return np.array(rows, float).reshape(-1, 5)


def damping_over(regions: Sequence[NoiseRegion], sides: Floats) -> Floats:
    """Three rows about that product on each rectangle, whose ``sides`` are a column.

    They are a lower bound, its value at the centre, and a side over which it is close to a cubic.
    """
    from ..integrals._tile_noise import survey

    found = np.empty((3, sides.shape[1]))
    survey(region_rows(regions), sides, found)
    return found
