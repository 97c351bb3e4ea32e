"""What the margin family needs from a decision boundary."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from functools import lru_cache

import numpy as np

from .._arrays import Floats
from .._errors import InputError
from ..integrals.rectangles import Rectangles


class Boundary(ABC):
    """The zero set of a signed offset g(x₁, x₂), which is positive on class +1.

    A subclass is hashable, such as a frozen dataclass, and gives `g`, `level` and `g_range`.
    Sampling, Δ, risks and the split all follow from them. `MarginDistribution` tries the three
    against each other, and refuses a boundary on which they disagree. The declared exponents hold
    if |g| lies between two multiples of the distance to the boundary.
    """

    affine_in_x2 = False
    """Whether g is x₂ less a function of x₁. Integration is then quicker."""

    @abstractmethod
    def g(self, x1: Floats, x2: Floats) -> Floats:
        """The signed offset at each point. The two arrays may have any one shape."""

    @abstractmethod
    def level(self, t: Floats, u: Floats) -> tuple[Floats, Floats, Floats]:
        """The point (x₁, x₂) a fraction u along the curve g = t, and the area dx/(dt du) there.

        t and u have one shape. As u runs from 0 to 1, the points pass once over all of the curve
        that is in the square. They may also lie outside it, and where there is no point the area
        is 0. The area may be scaled by any constant that keeps it within [0, 1].
        """

    @abstractmethod
    def g_range(self, boxes: Rectangles) -> tuple[Floats, Floats]:
        """The least and the greatest g on each of the closed rectangles ``boxes``, exactly.

        If g is monotone along every line parallel to an axis, ``boxes.corner_range(self.g)`` is
        the answer.
        """

    @property
    def tile(self) -> float:
        """A side short enough that g at a tile's corners and centre reveals any bend in it."""
        return 1 / 8

    @property
    def seams(self) -> tuple[float, ...]:
        """The values of x₁, rising, at which g changes its formula. No tile lies across one."""
        return ()

    @property
    def is_tree(self) -> bool:
        """Whether the boundary runs along the axes, so that the Bayes rule is a finite tree."""
        return False


def check_boundary(boundary: object) -> None:
    """Refuse what is not a boundary, and a user's boundary whose methods disagree."""
    if not isinstance(boundary, Boundary):
        raise InputError(f"boundary must be a boundary such as Line(); got {boundary!r}.")
    if not isinstance(boundary, Hashable):
        name = type(boundary).__name__
        raise InputError(f"{name} must be hashable. Declare it with @dataclass(frozen=True).")
    # The tests put the package's own boundaries through this trial.
    if not type(boundary).__module__.startswith(f"{__package__}."):
        try_hooks(boundary)


@lru_cache(maxsize=64)
def try_hooks(boundary: Boundary) -> None:
    """Compare `g_range`, `tile` and `level` with g itself, on grids of points."""
    name = type(boundary).__name__
    rng = np.random.default_rng(0)
    x, y = np.sort(rng.uniform(-1, 1, (2, 2, 40)), axis=1)
    boxes = Rectangles(*np.append([*x, *y], Rectangles.square(), axis=1))
    u, v = np.mgrid[0:1:65j, 0:1:65j][..., None]
    g = boundary.g(boxes.left + u * boxes.width, boxes.bottom + v * boxes.height)
    least, greatest = g.min(axis=(0, 1)), g.max(axis=(0, 1))
    slack = sum(np.abs(np.diff(g, axis=axis)).max(axis=(0, 1)) for axis in (0, 1))
    low, high = boundary.g_range(boxes)
    beyond = np.stack([least - low, high - greatest])
    if (wrong := np.flatnonzero(~((beyond >= -1e-9) & (beyond <= slack + 1e-9)).all(0))).size:
        k = wrong[-1]
        left, right, bottom, top = (side[k] for side in boxes)
        raise InputError(
            f"{name}.g_range must give the least and greatest g on a rectangle. On "
            f"[{left:.3g}, {right:.3g}] × [{bottom:.3g}, {top:.3g}] it gives {low[k]:.3g} and "
            f"{high[k]:.3g}, but g runs from {least[k]:.3g} to {greatest[k]:.3g}."
        )
    if not low[-1] < 0 < high[-1]:
        raise InputError(
            f"{name} must cross the square; got a g from {low[-1]:.3g} to {high[-1]:.3g} on it."
        )
    _try_tile(boundary)
    _try_level(boundary, low[-1], high[-1])


def _try_tile(boundary: Boundary) -> None:
    """Where g looks affine at a tile's corners and centre, it must be nearly so in between."""
    tiles, _ = Rectangles.square().cut_at(boundary.seams)
    tiles, _ = tiles.cut(max(boundary.tile, 1 / 128))
    u, v = np.array([[0, 1, 0, 1, 0.5, 0.21, 0.68, 0.37], [0, 0, 1, 1, 0.5, 0.63, 0.17, 0.89]])[
        ..., None
    ]
    g = boundary.g(tiles.left + u * tiles.width, tiles.bottom + v * tiles.height)
    off = np.abs(g - g[0] - u * (g[1] - g[0]) - v * (g[2] - g[0]))
    spread = np.ptp(g[:5], axis=0)
    if ((off[:5].max(axis=0) < 0.01 * spread) & (off.max(axis=0) > 0.1 * spread)).any():
        raise InputError(
            f"{type(boundary).__name__}.tile must be so short that g at a tile's corners and "
            f"centre shows how it varies there; got {boundary.tile:g}. Give a smaller tile."
        )


def _try_level(boundary: Boundary, low: float, high: float) -> None:
    """Points spread evenly in (t, u), and weighted by their area, must cover the square evenly."""
    name, k = type(boundary).__name__, np.arange(46_368) + 0.5
    t = low + (high - low) * k / len(k)
    x1, x2, area = boundary.level(t, k * (np.sqrt(5) - 1) / 2 % 1)
    used = (area > 0) & (np.abs(x1) <= 1) & (np.abs(x2) <= 1)
    t, x1, x2, area = t[used], x1[used], x2[used], area[used]
    if not used.any() or not np.allclose(boundary.g(x1, x2), t, rtol=0, atol=1e-7):
        raise InputError(f"{name}.level(t, u) must give points of the square at which g = t.")
    parts = np.histogram2d(x1, x2, 3, [(-1, 1), (-1, 1)], weights=area)[0] * 9 / area.sum()
    if area.max() > 1 + 1e-9 or np.abs(parts - 1).max() > 0.05:
        raise InputError(
            f"{name}.level must cover each curve g = t once, and give the area dx/(dt du) scaled "
            f"into [0, 1]. Its areas reach {area.max():.3g}, and give equal parts of the square "
            f"from {parts.min():.2f} to {parts.max():.2f} times their share."
        )
