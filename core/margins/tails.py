"""The two functions of t that define the margin exponent α and the margin-noise exponent β.

The square is cut into small pieces along the level curves of g (`shells`). Within a piece, the
density and |2η − 1| are powers of |g|, so each piece's part below t has a closed form.
"""

import numpy as np

from ..distributions.margin import MarginDistribution
from ..integrals.shells import Tail, distance_tail, shells


def margin_tail(P: MarginDistribution) -> Tail:
    """P_X(Δ < t), as a function of t."""
    pieces = shells(P.boundary)
    mass = pieces.weight(P.alpha)
    return distance_tail(pieces, mass / mass.sum(), P.alpha)


def margin_noise_tail(P: MarginDistribution) -> Tail:
    """The integral of |2η − 1| dP_X over {Δ < t}, as a function of t.

    Apart from noise regions, |2η − 1| rises like |g|^γ up to |g| = ``P.width``, and is constant
    beyond. The pieces are scaled so that they add up to the integral over the whole square.
    """
    pieces = shells(P.boundary)
    rising_part = pieces.weight(P.beta, high=P.width) / P.width**P.gamma
    constant_part = pieces.weight(P.alpha, low=P.width)
    mass = (rising_part + constant_part) * P.level_set.noise_factor(pieces.x1, pieces.x2)
    power = np.where(np.abs(pieces.g) < P.width, P.beta, P.alpha)
    return distance_tail(pieces, mass * sum(P.totals) / mass.sum(), power)
