"""The compiled part of `majority.chance_of_negative`: P(N₊ < N₋) for trinomial counts.

A cell has the probability ``mass``, and its labels have the mean ``mean_label``. There are two
methods: a sum over the number of points in the cell, truncated at about 1e-9, and the saddle-point
formula of Lugannani and Rice. docs/methods.md has the equations.
"""

import math
from typing import Any

from numba import types

from .._jit import helper, kernel

Array = Any

_VECTOR = types.Array(types.float64, ndim=1, layout="A", readonly=True)

_TAIL_DEVIATIONS, _TAIL_EXTRA_TERMS = 6.5, 6
"""The sum stops so many standard deviations, and so many more terms, above the mean count. The
terms left out have a probability of about 1e-9 or less in all."""

_MAX_TILTED_POINTS, _MAX_POINTS_IF_NEARLY_PURE = 10, 40
"""Given a wrong vote, a cell holds about n·mass·√(1 − λ²) points. If that is 10 or less, the saddle
point errs by 0.1% to 7%, so the sum is used. Beyond 40 expected points it need not be, since the
wrong vote of such a cell has a probability below e⁻³⁰."""

_NEAR_THE_MEAN = 1e-3
"""For |w| up to this, the terms 1/u and 1/w are huge and nearly cancel, so both are left out."""

_UNDERFLOW = 1500
"""Beyond this n·mass·λ², Chernoff's bound on a wrong vote is below e⁻⁷⁵⁰, which underflows."""

_MARGIN = 1e-12
"""The mass and |λ| are kept this far below 1, since the formulas divide by the difference."""


@helper
def _sum_over_counts(n: float, mass: float, mean_label: float) -> float:
    """Σ over m of P(N₊ + N₋ = m)·P(N₊ < N₋ | m), by recurrences in m.

    Each step takes an even m and the odd m + 1. With T the probability of a tie among m labels,
    P(N₊ < N₋ | m) is its value at m − 1 less T/2, and at m + 1 it is that at m − 1 less λ·T/2.

    Where the result is near 1, truncation would swamp its distance from 1. The sum is then taken of
    P(N₊ < N₋ | m) − 1, which obeys the same recurrences and vanishes as m grows.
    """
    odds = mass / (1 - mass)
    label_variance = (1 - mean_label * mean_label) / 4  # Of one label, coded as 0 or 1.
    shift = 1.0 if n * mass * mean_label < -1 else 0.0  # 1 if N₋ leads by over 1 on average.
    empty_chance = math.exp(n * math.log1p(-mass))
    count_chance = empty_chance * n * odds  # P(N₊ + N₋ = m), now at m = 1.
    negative_at_odd = (1 - mean_label) / 2 - shift  # P(N₊ < N₋ | m) − shift at the latest odd m.
    half_tie = 0.5  # T/2 at the latest even m, now 0.
    total = count_chance * negative_at_odd - empty_chance * shift
    last = int(min(n, n * mass + _TAIL_DEVIATIONS * math.sqrt(n * mass) + _TAIL_EXTRA_TERMS))
    for m in range(2, last + 1, 2):
        over_even = 1 / m
        over_odd = 1 / (m + 1)
        half_tie *= label_variance * (4 - 4 * over_even)  # (1 − λ²)·(m − 1)/m.
        count_chance *= odds * ((n - m + 1) * over_even)
        total += count_chance * (negative_at_odd - half_tie)
        negative_at_odd -= mean_label * half_tie
        count_chance *= odds * ((n - m) * over_odd)
        total += count_chance * negative_at_odd
    return total + shift


@helper
def _saddle_point(n: float, mass: float, mean_label: float) -> float:
    """P(N₋ − N₊ > ½) by the formula of Lugannani and Rice, with the continuity correction.

    N₋ − N₊ is a sum of n steps of +1, −1 or 0, each with the moment generating function
    M(t) = outside + negative·z + positive/z, where z = e^t. The saddle point solves M′/M = x for
    x = 1/(2n), which is a quadratic in z. The result is 1 − Φ(w) + φ(w)·(1/u − 1/w).
    """
    negative = mass * (1 - mean_label) / 2
    positive = mass * (1 + mean_label) / 2
    outside = 1 - mass
    x = 0.5 / n
    discriminant = (x * outside) ** 2 + 4 * negative * positive * (1 - x * x)
    z = (x * outside + math.sqrt(discriminant)) / (2 * negative * (1 - x))
    t = math.log(z)
    mgf_less_one = (z - 1) * (negative - positive / z)  # M(t) − 1, without cancellation.
    w = math.copysign(math.sqrt(max(t - 2 * n * math.log1p(mgf_less_one), 0.0)), t)
    normal_tail = math.erfc(w / math.sqrt(2)) / 2
    if abs(w) <= _NEAR_THE_MEAN:
        return normal_tail
    tilted_variance = n * ((negative * z + positive / z) / (1 + mgf_less_one) - x * x)
    root = math.sqrt(z)
    u = (root - 1 / root) * math.sqrt(tilted_variance)  # The first factor is 2·sinh(t/2).
    return normal_tail + math.exp(-w * w / 2) / math.sqrt(2 * math.pi) * (1 / u - 1 / w)


@kernel(types.void(types.float64, _VECTOR, _VECTOR, types.float64, types.float64[::1]))
def fill_chances(
    n: float, masses: Array, mean_labels: Array, max_points_for_sum: float, chances: Array
) -> None:
    """Write each cell's P(N₊ < N₋) into ``chances``. The three arrays have the shape (cells,).

    A cell that expects at most ``max_points_for_sum`` of the n points takes the sum, and so does
    one with somewhat more whose labels nearly all agree.
    """
    for i in range(len(chances)):
        mass = min(max(masses[i], 0.0), 1 - _MARGIN)
        mean_label = min(max(mean_labels[i], -1 + _MARGIN), 1 - _MARGIN)
        points = n * mass
        if points <= max_points_for_sum or (
            points <= _MAX_POINTS_IF_NEARLY_PURE
            and points * math.sqrt(1 - mean_label * mean_label) <= _MAX_TILTED_POINTS
        ):
            chance = _sum_over_counts(n, mass, mean_label)
        elif points * mean_label * mean_label > _UNDERFLOW:
            chance = 1.0 if mean_label < 0 else 0.0
        else:
            chance = _saddle_point(n, mass, mean_label)
        chances[i] = min(max(chance, 0.0), 1.0)
