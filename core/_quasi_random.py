"""The step of the golden-ratio sequence."""

import math

GOLDEN_FRACTION = (math.sqrt(5) - 1) / 2
"""The fractional part of the golden ratio. Its multiples, modulo 1, fill [0, 1) evenly.

With an even grid as the other coordinate, they give a Fibonacci lattice.
"""
