"""The pairs of a width σ and a cost C that the search may try, and the grid that each one needs."""

import math
from dataclasses import dataclass, replace
from typing import Self

GRIDS = (32, 64, 128, 256, 512)
"""The cells along a side. One fit takes 3 ms on the first grid, and 0.25 s on the last."""

SEARCH_CELLS = GRIDS[-2]
"""The finest grid on which the search moves. The last is for looking beyond its edge."""

_CELL_SHARE, _LARGEST_CELL_SHARE = 0.45, 0.75
"""A cell's side should be at most the first of these shares of `Candidate.resolution`. Beyond the
second, rounding raises the risk even on a straight boundary. Both are empirical."""

_POLYNOMIAL_WIDTH, _GREATEST_WIDTH = 4, 32
"""A kernel wider than 4, twice the square's side, acts as a polynomial whose degree rises with C.
That is a true limit, so such a kernel is on no edge of the search."""

_LEAST_TOTAL_COST = 1
"""The least C·n. It is no edge either, since below it the SVM tends to the majority vote."""

GREATEST_TOTAL_COST = 1e12
"""The greatest C·n. Beyond it, the rounding errors of the kernel's values would change f."""

_NEIGHBOUR_STEPS = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, 1), (-1, -1))
"""Along each axis, and along the diagonal on which a larger C makes up for a wider kernel."""


@dataclass(frozen=True)
class Candidate:
    """The width 2^(level/2) and the cost 10^power, for samples of n points."""

    level: int
    power: int
    n: int

    @property
    def width(self) -> float:
        return 2 ** (self.level / 2)

    @property
    def cost(self) -> float:
        return 10.0**self.power

    @property
    def resolution(self) -> float:
        """About the length of the finest detail of f.

        The kernel's eigenvalue at the frequency ω is about min(σ², 1)·exp(−σ²ω²/2), and f has the
        frequencies at which that exceeds 1/(C·n).
        """
        return self.width / math.log(math.e + self.cost * self.n * min(self.width**2, 1)) ** 0.5

    @property
    def cells(self) -> int:
        """The coarsest of the `GRIDS` that resolves f well, or else the finest."""
        return next((m for m in GRIDS if 2 / m <= _CELL_SHARE * self.resolution), GRIDS[-1])

    @property
    def is_allowed(self) -> bool:
        return (
            self.width <= _GREATEST_WIDTH
            and _LEAST_TOTAL_COST <= self.cost * self.n <= GREATEST_TOTAL_COST
            and self._is_resolved_by(GRIDS[-1])
        )

    @property
    def is_narrowest(self) -> bool:
        """Whether it lies on the edge of the search at which only the finest grid resolves f."""
        return not self._is_resolved_by(SEARCH_CELLS)

    @property
    def is_costliest(self) -> bool:
        """Whether it lies on the edge of the search at which C can grow no more."""
        return self.width <= _POLYNOMIAL_WIDTH and 10 * self.cost * self.n > GREATEST_TOTAL_COST

    def neighbours(self) -> list[Self]:
        beside = (
            replace(self, level=self.level + levels, power=self.power + powers)
            for levels, powers in _NEIGHBOUR_STEPS
        )
        return [candidate for candidate in beside if candidate.is_allowed]

    def _is_resolved_by(self, cells: int) -> bool:
        return 2 / cells <= _LARGEST_CELL_SHARE * self.resolution
