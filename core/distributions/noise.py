"""Regions in which η is pulled towards ½, as in Fig. 1 of [BS]."""

from dataclasses import dataclass

from .. import _checks
from ._fields import store_number


@dataclass(frozen=True)
class NoiseRegion:
    """A disc in which the labels are noisier than the distance from the boundary suggests.

    Inside it, 2η − 1 is multiplied by 1 − depth·(1 − u^flatness), with u = ‖x − center‖₂/radius.

    Parameters
    ----------
    center : pair of floats in [−1, 1]
        The centre (x₁, x₂).
    radius : float, default=0.35
        The radius, which is positive.
    depth : float in [0, 1], default=1
        The share of 2η − 1 that is lost at the centre. A depth below 1 changes no exponent. A
        depth of 1 is *critical*: η reaches ½ at the centre, and lower control fails.
    flatness : float, default=4
        At least 1. The larger it is, the longer η stays close to its value at the centre.

    Examples
    --------
    >>> NoiseRegion(center=(0.5, -0.5), depth=0.8).critical
    False
    """

    center: tuple[float, float]
    radius: float = 0.35
    depth: float = 1.0
    flatness: float = 4.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "center", _checks.planar_point("center", self.center))
        store_number(self, "radius", low=0, ends="()")
        store_number(self, "depth", low=0, high=1)
        store_number(self, "flatness", low=1)

    @property
    def critical(self) -> bool:
        """Whether η reaches ½ at the centre."""
        return self.depth == 1
