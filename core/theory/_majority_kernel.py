"""The kernel of `majority.chance_of_negative`."""

import math
from typing import Any

from numba import types

from .._jit import helper, kernel

Array = Any

_VECTOR = types.Array(types.float64, 1, "A", readonly=True)


@helper
def _sum_over_counts(n: float, mass: float, lean: float) -> float:
    """Σ over m of P(N₊ + N₋ = m)·P(N₊ < N₋ | m), two values of m a step, by recurrences."""
    odds, spread = mass / (1 - mass), (1 - lean * lean) / 4
    count = math.exp(n * math.log1p(-mass)) * n * odds  # P(m = 1)
    lose, half_tie = (1 - lean) / 2, 0.5  # P(N₊ < N₋ | m = 1)
    total = count * lose
    # Counts beyond the last have a chance below 1e-9 in all.
    for m in range(2, int(min(n, n * mass + 6.5 * math.sqrt(n * mass) + 6)) + 1, 2):
        even, odd = 1 / m, 1 / (m + 1)
        half_tie *= spread * (4 - 4 * even)
        count *= odds * ((n - m + 1) * even)
        total += count * (lose - half_tie)
        lose -= lean * half_tie
        count *= odds * ((n - m) * odd)
        total += count * lose
    return total


@helper
def _saddle_point(n: float, mass: float, lean: float) -> float:
    """Lugannani and Rice's tail formula for N₋ − N₊ > ½, with the lattice's correction."""
    up, down, rest = mass * (1 - lean) / 2, mass * (1 + lean) / 2, 1 - mass
    x = 0.5 / n
    # The saddle point z = e^t solves (up·z − down/z) = x·(rest + up·z + down/z).
    z = (x * rest + math.sqrt((x * rest) ** 2 + 4 * up * down * (1 - x * x))) / (2 * up * (1 - x))
    t, root = math.log(z), math.sqrt(z)
    growth = (z - 1) * (up - down / z)
    curvature = n * ((up * z + down / z) / (1 + growth) - x * x)
    w = math.copysign(math.sqrt(max(t - 2 * n * math.log1p(growth), 0.0)), t)
    tail = math.erfc(w / math.sqrt(2)) / 2
    if abs(w) <= 1e-3:  # At the centre both terms of the correction blow up, and nearly cancel.
        return tail
    u = (root - 1 / root) * math.sqrt(curvature)
    return tail + math.exp(-w * w / 2) / math.sqrt(2 * math.pi) * (1 / u - 1 / w)


@kernel(types.void(types.float64, _VECTOR, _VECTOR, types.float64, types.float64[::1]))
def vote(n: float, masses: Array, leans: Array, few: float, chances: Array) -> None:
    """Fill ``chances``, by the exact sum for cells that expect at most ``few`` points."""
    for i in range(len(chances)):
        mass = min(max(masses[i], 0.0), 1 - 1e-12)
        lean = min(max(leans[i], -1 + 1e-12), 1 - 1e-12)
        if n * mass <= few:
            chance = _sum_over_counts(n, mass, lean)
        elif n * mass * lean * lean > 1500:  # By Chernoff's bound, the other chance underflows.
            chance = 1.0 if lean < 0 else 0.0
        else:
            chance = _saddle_point(n, mass, lean)
        chances[i] = min(max(chance, 0.0), 1.0)
