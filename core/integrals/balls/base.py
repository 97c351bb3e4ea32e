"""What the three ways to integrate over balls have in common."""

import math
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ..._arrays import Floats
from ..protocols import PlanarMeasure
from ..summed_area import ROUNDING

Integrals = NDArray[np.complex128]
"""Masses as the real parts, and signed masses as the imaginary parts."""


class Balls(Protocol):
    """Balls about the points of a quadrature rule for ∫ f·(2η − 1) dP_X over the cube.

    A ball's centre is a node in the plane, together with a stratum of the other coordinates.
    """

    @property
    def P(self) -> PlanarMeasure: ...

    @property
    def weight(self) -> Floats:
        """The quadrature weight of each ball, which has the sign of 2η − 1 at its centre."""

    @property
    def signal(self) -> Floats:
        """2η − 1 at each ball's centre."""

    def at_radius(self, radius: float) -> tuple[Floats, Floats]:
        """The mass and the mean label of each ball, when all have this radius."""

    def with_mass(self, masses: Floats, votes: int) -> tuple[Floats, Floats]:
        """The radius and the mean label of each ball, with a row for each of the ``masses``.

        The mean label need only be precise enough for a majority vote of ``votes`` labels.
        """


def is_mixture(P: PlanarMeasure, metric: str) -> bool:
    """Whether a ball's sections parallel to the (x₁, x₂) plane differ in size."""
    return metric == "euclidean" and P.d > 2


def covering_radius(P: PlanarMeasure, metric: str) -> float:
    """The cube's diameter. A ball of this radius covers the cube, wherever its centre is."""
    return 2.0 if metric == "chebyshev" else 2 * math.sqrt(P.d)


def mass_and_mean_label(integrals: Integrals, signal: Floats) -> tuple[Floats, Floats]:
    """Unpack ``integrals``. Where rounding swamps a mass, the centre's ``signal`` stands in."""
    mass = np.maximum(integrals.real, 1e-100)
    mean_label = np.where(mass > ROUNDING, integrals.imag / mass, signal)
    return mass, np.clip(mean_label, -1, 1)
