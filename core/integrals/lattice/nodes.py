"""The nodes of a lattice rule, and an estimate of its error from the spectrum of its terms."""

from typing import NamedTuple

import numpy as np
from scipy.fft import next_fast_len, rfft

from ..._arrays import Floats, Ints


class Nodes(NamedTuple):
    """A quadrature rule: Σ weight·f(x1, x2) approximates ∫ f·(2η − 1) dP_X.

    Each field has one entry for each node.
    """

    x1: Floats
    x2: Floats
    weight: Floats
    """It has the sign of 2η − 1."""
    signal: Floats
    """2η − 1 at the node."""
    depth: Floats
    """The distance from the boundary, as a share of the greatest that the lattice reaches."""
    along: Floats
    """The position along the boundary, from 0 to 1."""
    sublattice: Floats
    """0 or 1: the side of the boundary, or for scan lines their direction."""
    line: Floats
    """The number of the node's level curve, or of its scan line, within the sublattice."""

    def standard_errors(self, terms: Floats, node_of_term: Ints) -> Floats:
        """Estimate the quadrature error of the sum of each row of ``terms``.

        A row holds weight·f for one integrand f. Column j belongs to the node ``node_of_term[j]``.

        A lattice rule's error is the sum of the integrand's Fourier coefficients at frequencies
        that it aliases to zero. They are taken to be as large as the background of those that it
        resolves, which is read from the periodogram of the terms, summed by `Nodes.line`.
        """
        line = self.line.astype(np.intp)
        length = next_fast_len(int(line.max()) + 1, real=True)
        bins = (line + length * (self.sublattice > 0))[node_of_term]
        sums = [np.bincount(bins, row, minlength=2 * length) for row in terms]
        power = np.abs(rfft(np.reshape(sums, (len(terms), 2, length)))) ** 2
        # The power of noise is exponentially distributed, with a lower quartile of ln(4/3) times
        # its mean. Unlike the mean, the quartile ignores the few large peaks of the smooth part.
        quarter = power.shape[-1] // 4
        quartiles = np.partition(power, quarter)[..., quarter]
        return np.sqrt(quartiles.sum(axis=1) / np.log(4 / 3))
