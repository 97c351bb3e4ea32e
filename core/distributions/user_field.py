"""A user's η and density, checked wherever they are evaluated, and what follows from them."""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Floats
from .._errors import InputError
from ..integrals.contours import Edge, class_edges
from ..integrals.mesh import Mesh, build_mesh, with_middles
from ..integrals.tabulated import MeshIntegrator
from .formula import Formula
from .peaks import refuse_narrow_peaks
from .rejection_sampling import Envelope

PlaneFunction = Callable[[Floats], ArrayLike]

SIZE = 256
"""Cells along an axis of the mesh."""

_CHEAP = 600
"""The cost of formulas up to which they get the whole mesh. Each factor 4 beyond halves it."""

_DRAWN_POINTS = 10_000

_PROBED_ROWS, _PROBED_VALUES = 2**16, 2**21
"""Limits on the array that tries a function for further columns. A row stands for a mesh's cell."""

_ROUNDING = 1e-12
"""How far rounding may take η outside [0, 1]."""

_LARGEST = 1e290
"""A greater density could overflow when it is summed."""


class UserField:
    """Everything is built when it is first asked for, so a worker that only samples does little."""

    def __init__(self, eta: PlaneFunction, density: PlaneFunction | None) -> None:
        self.eta, self.density = eta, density
        cost = sum(one.cost for one in (eta, density) if isinstance(one, Formula))
        self.size = SIZE >> math.ceil(math.log(max(cost / _CHEAP, 1), 4))

    def __call__(self, x1: Floats, x2: Floats) -> Floats:
        return np.stack([self.weight(x1, x2), self.signal(x1, x2)])

    def signal(self, x1: Floats, x2: Floats) -> Floats:
        """2η − 1."""
        rule = "eta must be a number from 0 to 1"
        eta = _evaluate("eta", self.eta, x1, x2, (-_ROUNDING, 1 + _ROUNDING), rule)
        return np.clip(2 * eta - 1, -1, 1)

    def weight(self, x1: Floats, x2: Floats) -> Floats:
        """The density, up to a factor."""
        if self.density is None:
            return np.ones(np.broadcast(x1, x2).shape)
        rule = "density must be finite and never negative"
        return _evaluate("density", self.density, x1, x2, (0, _LARGEST), rule)

    @cached_property
    def _meshed(self) -> tuple[MeshIntegrator, Floats]:
        mesh = build_mesh(self, self.size)
        if self.density is not None:
            typed = isinstance(self.density, Formula)
            (_check_typed_peaks if typed else _check_peaks)(self.density, self.size)
        return MeshIntegrator(self, _with_mass(mesh), self.size), mesh.nodes[1].copy()

    @property
    def table(self) -> MeshIntegrator:
        return self._meshed[0]

    @cached_property
    def edges(self) -> tuple[Edge, Edge]:
        """Where class +1 ends, and where class −1 ends."""
        table, signal = self._meshed
        x1, x2 = map(with_middles, table.edges)
        return class_edges(self.signal, x1, x2, signal)

    @cached_property
    def outline(self) -> Floats:
        """Both edges as rows (x₁, x₂). If they are too long to draw, a coarser grid traces them."""
        table, signal = self._meshed
        x1, x2 = map(with_middles, table.edges)
        edges = self.edges
        while len(edges[0].line) + len(edges[1].line) > 2 * _DRAWN_POINTS:
            x1, x2, signal = x1[::2], x2[::2], signal[::2, ::2]
            edges = class_edges(self.signal, x1, x2, signal)
        positive, negative = (edge.line for edge in edges)
        if edges[0] is edges[1] or not len(negative) or not len(positive):
            return max(positive, negative, key=len)
        return np.vstack([positive, [np.nan, np.nan], negative])

    @cached_property
    def envelope(self) -> Envelope:
        """It has a mesh of its own, so that the points of a sample do not depend on η."""
        alone = UserField(_always, self.density)
        return Envelope(_with_mass(build_mesh(alone, alone.size // 2)), alone.weight)


def _always(X: Floats) -> float:
    return 1.0


def _check_peaks(density: PlaneFunction, size: int) -> None:
    def unchecked(x1: Floats, x2: Floats) -> Floats:
        """A search may land on the one point where a sound density is 0/0. That counts as 0."""
        values = _call("density", density, x1, x2)
        return np.where(values > _LARGEST, np.inf, np.fmax(values, 0))

    refuse_narrow_peaks(unchecked, size, density if isinstance(density, Formula) else None)


_check_typed_peaks = lru_cache(maxsize=8)(_check_peaks)
"""A new η with the same typed density does not search it again."""


def refuse_further_columns(name: str, function: PlaneFunction, d: int) -> None:
    """Refuse a function that gives other values on all ``d`` columns than on the first two."""
    rows = min(_PROBED_ROWS, _PROBED_VALUES // d + 1)
    X = np.random.default_rng(0).uniform(-1, 1, (rows, d))
    with np.errstate(all="ignore"):
        try:
            wide = np.asarray(function(X.copy()), dtype=float).ravel()
        except Exception:
            return  # It takes two columns only, as x1, x2 = X.T does.
        try:
            plane = np.asarray(function(X[:, :2].copy()), dtype=float).ravel()
        except (IndexError, ValueError, TypeError):
            plane = None
    if plane is None or (
        plane.shape == wide.shape and not np.allclose(plane, wide, atol=0, equal_nan=True)
    ):
        raise InputError(
            f"{name} depends on columns of X beyond the first two, but a CustomDistribution is a "
            "function of (x1, x2) alone. To use all the columns, subclass core.Distribution with "
            "eta, sample and bayes_risk. To leave the others irrelevant, read only X[:, :2]."
        )


def _with_mass(mesh: Mesh) -> Mesh:
    if not mesh.cells[0].sum() > max(1e-13 * mesh.nodes[0].max(), 1 / _LARGEST):
        raise InputError(
            "density has no mass: it is 0 all over the square, or on all but a part too small to "
            "integrate. Give one that is positive on some area, such as 1."
        )
    return mesh


def _spelt(value: float) -> str:
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "infinite"
    return f"{value:.13g}" if abs(value - 1) < 1e-3 else f"{value:.4g}"


def _call(name: str, function: PlaneFunction, x1: Floats, x2: Floats) -> Floats:
    """The function at each point, in the shape to which x₁ and x₂ broadcast."""
    points = np.array(np.broadcast_arrays(x1, x2), dtype=float)
    X = points.reshape(2, -1).T
    if not len(X):
        return points[0]
    with np.errstate(all="ignore"):
        values = np.asarray(function(X))
    if values.dtype.kind not in "biuf" or values.shape not in {(), (len(X),), (len(X), 1)}:
        raise InputError(
            f"{name} must take X of shape (n, 2) and give n real numbers; for n = {len(X)} it gave "
            f"shape {values.shape} and type {values.dtype}."
        )
    values = np.broadcast_to(values.astype(float, copy=False).ravel(), len(X))
    return values.reshape(points.shape[1:])


def _evaluate(
    name: str, function: PlaneFunction, x1: Floats, x2: Floats, ends: tuple[float, float], rule: str
) -> Floats:
    """The function at each point. Outside ``ends`` it is refused, with the worst place."""
    values = _call(name, function, x1, x2)
    if values.size and not ends[0] <= values.min() <= values.max() <= ends[1]:
        worst = np.argmax(np.maximum(ends[0] - values, values - ends[1]))
        a, b, value = (x.flat[worst] for x in np.broadcast_arrays(x1, x2, values))
        place = f"at x1 = {a:.4g}, x2 = {b:.4g}"
        raise InputError(f"{rule} all over the square, but {place} it is {_spelt(value)}.")
    return values
