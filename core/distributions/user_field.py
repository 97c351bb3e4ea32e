"""A user's η and density on the square, with the mesh, boundaries and envelope built from them."""

import math
from functools import cached_property

import numpy as np

from .._arrays import Floats
from .._errors import InputError
from ..integrals.contours import ClassBoundary, class_boundaries
from ..integrals.derived_tables import derived_table
from ..integrals.mesh import Mesh, build_mesh, with_midpoints
from ..integrals.mesh_integrator import MeshIntegrator
from .formula import Formula
from .peaks import refuse_narrow_peaks
from .rejection_sampling import Envelope
from .user_functions import MAX_DENSITY, PlaneFunction, call, checked_density, checked_signal

KEPT_FIELDS = 4
"""The pairs of formulas whose tables a process keeps. A lesson with two scenes, each a comparison,
needs four."""

_MESH_SIZE = 256
"""Cells along an axis of the mesh. A finer mesh sees thinner features, and takes longer."""

_COST_LIMIT = 600
"""Formulas of up to this `Formula.cost` get the full mesh. For each factor of 4 beyond it, or part
of one, the mesh has half as many cells along an axis, so that the time stays about the same."""

_MAX_OUTLINE_POINTS = 10_000
"""The most vertices, on average over the two classes, that are sent to be drawn."""

_LEAST_RELATIVE_MASS = 1e-13
"""A total mass below this share of the greatest density counts as no mass."""


class UserField:
    """The functions ``eta`` and ``density``, and the tables that depend on them alone.

    Each table is built at its first use, so a worker that only draws samples does little. Calling
    the object evaluates it as a `quadrature.Field`. ``size`` is the number of the mesh's cells
    along an axis.
    """

    def __init__(self, eta: PlaneFunction, density: PlaneFunction | None) -> None:
        self.eta = eta
        self.density = density
        cost = sum(function.cost for function in (eta, density) if isinstance(function, Formula))
        halvings = math.ceil(math.log(max(cost / _COST_LIMIT, 1), 4))
        self.size = _MESH_SIZE >> halvings

    def __call__(self, x1: Floats, x2: Floats) -> Floats:
        return np.stack([self.unnormalised_density(x1, x2), self.signal(x1, x2)])

    def signal(self, x1: Floats, x2: Floats) -> Floats:
        """Return 2η − 1 at the points (x₁, x₂)."""
        return checked_signal(self.eta, x1, x2)

    def unnormalised_density(self, x1: Floats, x2: Floats) -> Floats:
        """Return the density as the user gave it, at the points (x₁, x₂)."""
        return checked_density(self.density, x1, x2)

    @cached_property
    def _from_mesh(self) -> tuple[MeshIntegrator, Floats]:
        """All that is kept of the mesh: its integrator, and the signal at its nodes."""
        mesh = build_mesh(self, self.size)
        if isinstance(self.density, Formula):
            _check_formula_peaks(self.density, self.size)
        elif self.density is not None:
            _check_peaks(self.density, self.size)
        _refuse_no_mass(mesh)
        # Given this object itself, it would close a cycle that only the garbage collector frees.
        without_tables = UserField(self.eta, self.density)
        return MeshIntegrator(without_tables, mesh, self.size), mesh.nodes[1].copy()

    @property
    def integrator(self) -> MeshIntegrator:
        """It gives P_X, a₊ and a₋ of rectangles."""
        return self._from_mesh[0]

    def _signal_grid(self) -> tuple[Floats, Floats, Floats]:
        """Return the coordinates x₁ and x₂ of the mesh's nodes, and the signal on their grid."""
        integrator, signal = self._from_mesh
        x1, x2 = integrator.edges
        return with_midpoints(x1), with_midpoints(x2), signal

    @cached_property
    def boundaries(self) -> tuple[ClassBoundary, ClassBoundary]:
        """The boundaries of class +1 and of class −1, which are usually one object."""
        return class_boundaries(self.signal, *self._signal_grid())

    @cached_property
    def outline(self) -> Floats:
        """Both boundaries as rows (x₁, x₂). If they are too long, a coarser grid traces them."""
        x1, x2, signal = self._signal_grid()
        positive, negative = self.boundaries
        while len(positive.polyline) + len(negative.polyline) > 2 * _MAX_OUTLINE_POINTS:
            x1, x2, signal = x1[::2], x2[::2], signal[::2, ::2]
            positive, negative = class_boundaries(self.signal, x1, x2, signal)
        if positive is negative or not len(negative.polyline) or not len(positive.polyline):
            return max(positive.polyline, negative.polyline, key=len)
        return np.vstack([positive.polyline, [np.nan, np.nan], negative.polyline])

    @cached_property
    def envelope(self) -> Envelope:
        """The sampler's envelope. It has its own mesh, so that the points do not depend on η."""
        without_eta = UserField(eta=lambda X: 1.0, density=self.density)
        mesh = build_mesh(without_eta, without_eta.size // 2)
        _refuse_no_mass(mesh)
        return Envelope(mesh, without_eta.unnormalised_density)


shared_field = derived_table(keep=KEPT_FIELDS, megabytes=9)(UserField)
"""The field of two formulas, so that neither a change of d nor a task that arrives at a worker
builds the tables again."""


def _check_peaks(density: PlaneFunction, size: int) -> None:
    """Raise an InputError if ``density`` has a peak too narrow for a mesh of size² cells."""

    def lenient_density(x1: Floats, x2: Floats) -> Floats:
        """A search may land on the one point where a valid density is 0/0. That counts as 0."""
        values = call("density", density, x1, x2)
        return np.where(values > MAX_DENSITY, np.inf, np.fmax(values, 0))

    refuse_narrow_peaks(lenient_density, size, density if isinstance(density, Formula) else None)


_check_formula_peaks = derived_table(keep=8)(_check_peaks)
"""A formula that has passed is not searched again when only η changes."""


def _refuse_no_mass(mesh: Mesh) -> None:
    """Raise an InputError if the density's integral over the mesh is 0, or as good as 0."""
    least_mass = max(_LEAST_RELATIVE_MASS * mesh.nodes[0].max(), 1 / MAX_DENSITY)
    if not mesh.cells[0].sum() > least_mass:
        raise InputError(
            "density has no mass: it is 0 all over the square, or on all but a part too small to "
            "integrate. Give one that is positive on some area, such as 1."
        )
