"""Steps that the samplers of planar distributions share."""

import math
from collections.abc import Callable

import numpy as np
from scipy.stats import qmc

from .. import _checks
from .._arrays import Floats, Ints

MAX_BATCH = 2**20
"""The most proposals that a rejection sampler makes at a time, which bounds its memory."""

SPARE_PROPOSALS = 64
"""Added to each batch, so that the last few points seldom need another. A sample does not depend
on the sizes of the batches."""

PlaneSampler = Callable[[int, np.random.Generator], Floats]
"""Takes n and a generator to the rows x₁, x₂ and 2η − 1 of n points."""


def labelled_sample(
    draw_in_plane: PlaneSampler, *, n: int, d: int, seed: int
) -> tuple[Floats, Ints]:
    """Check the arguments, and return X of shape (n, d) with its labels ±1.

    The plane, the other coordinates and the labels have a random stream each. So another d leaves
    x₁, x₂ and the labels as they are, and a smaller sample is the start of a larger one.
    """
    n = _checks.integer("n", n, low=1)
    _checks.fits_in_memory(f"A sample of n = {n}, d = {d}", n * d, "Lower n or d.")
    rng = np.random.default_rng(_checks.integer("seed", seed, low=0))
    plane_rng, other_axes_rng, label_rng = rng.spawn(n_children=3)
    x1, x2, signal = draw_in_plane(n, plane_rng)
    X = add_uniform_columns(x1, x2, d=d, rng=other_axes_rng)
    return X, np.where(2 * label_rng.random(n) - 1 < signal, 1, -1)


def add_uniform_columns(x1: Floats, x2: Floats, *, d: int, rng: np.random.Generator) -> Floats:
    """Return the points as rows of d columns, of which the last d − 2 are uniform on [−1, 1]."""
    return np.column_stack([x1, x2, rng.uniform(low=-1, high=1, size=(len(x1), d - 2))])


def sobol_points(count: int, rng: np.random.Generator) -> Floats:
    """Return scrambled Sobol' points of the unit square, as two rows.

    Their number is the largest power of 2 that does not exceed ``count``.
    """
    return qmc.Sobol(d=2, rng=rng).random_base2(int(math.log2(count))).T
