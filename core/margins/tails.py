"""The two functions of t that define the margin exponent α and the margin-noise exponent β.

The boundary is the curve g = 0, and the square is cut into small pieces along the level curves of g
(`shells`). Within a piece, Δ is taken as proportional to |g|, and the density and |2η − 1| are
powers of |g|. So each piece's part below t has a closed form.

``pieces.weight(k, low, high)`` is ∫|g|^(k − 1) dx over the part of each piece where
low ≤ |g| ≤ high, up to a common factor. The density is proportional to |g|^(α − 1), so k = α gives
the pieces' masses. `distance_tail` spreads each mass so that its part below t grows like t^power.
"""

import numpy as np

from ..distributions.margin import MarginDistribution
from ..integrals.shells import Tail, distance_tail, shells


def margin_tail(P: MarginDistribution) -> Tail:
    """P_X(Δ < t), as a function of t."""
    pieces = shells(P.boundary)
    mass = pieces.weight(P.alpha)
    return distance_tail(pieces, mass / mass.sum(), power=P.alpha)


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
    whole_integral = sum(P.totals)  # Its parts where η > ½ and where η < ½.
    return distance_tail(pieces, mass * whole_integral / mass.sum(), power)
