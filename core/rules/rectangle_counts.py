"""The labels of a sample of any size, counted in some disjoint parts of the cube."""

import numpy as np

from .._arrays import Floats, Ints


def draw_counts(integrals: Floats, n: int, rng: np.random.Generator) -> Ints:
    """Draw n points, and count the labels +1 and −1 in each part. It is one multinomial draw.

    ``integrals`` holds P_X, a₊ and a₋ of the parts along its first axis, and the result holds the
    two labels there. The parts need not cover the cube.
    """
    mass, positive, negative = integrals
    signal = positive - negative
    chances = np.stack([mass + signal, mass - signal]).clip(min=0) / 2
    chances /= max(chances.sum(), 1)  # The integrals' errors may take the sum just above 1.
    elsewhere = 0  # NumPy gives the last outcome whatever chance is left.
    return rng.multinomial(n, np.append(chances, elsewhere))[:-1].reshape(chances.shape)
