"""The three masses whose power laws define α, β and q, at any level and for any η."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .. import _checks
from ..distributions.margin import as_margin_distribution
from ..distributions.planar import PlanarDistribution, check_planar
from ..integrals.derived_tables import derived_table
from ..integrals.shells import Tail, noise_tail
from .pixel_tails import scan_pixels, signal_sample
from .tails import margin_noise_tail, margin_tail


def margin_masses(P: PlanarDistribution, levels: ArrayLike) -> pd.DataFrame:
    """Compute the masses that grow like t^α, t^β and t^q as the level t falls to 0.

    For the margin family they are right to about 1% at any level. For any other η they are summed
    over the pixels and the lattice of `measure_exponents`, and no error is estimated.

    Parameters
    ----------
    P : a distribution whose η depends on x₁ and x₂ alone.
    levels : positive values of t.

    Returns
    -------
    A DataFrame with a row for each level, and these columns.

    level : t.
    margin : P_X(Δ < t).
    margin_noise : the integral of |2η − 1| dP_X over {Δ < t}.
    noise : P_X(|2η − 1| < t).

    Examples
    --------
    >>> import core
    >>> P = core.MarginDistribution(core.Line(0, 0), contrast=1, width=1)
    >>> margin_masses(P, [0.5]).round(3).to_dict("records")
    [{'level': 0.5, 'margin': 0.5, 'margin_noise': 0.125, 'noise': 0.5}]
    """
    check_planar(P)
    t = np.array([_checks.number("levels", one, low=0, ends="()") for one in np.ravel(levels)])
    if P.level_set is not None:
        masses = [np.exp(tail.log_below(t)) for tail in _tails(P)]
    else:
        curves, sample = scan_pixels(P).curves, signal_sample(P)
        masses = [np.interp(t, *curves[name]) for name in ("alpha", "beta")]
        masses.append(sample.mass_of_first[np.searchsorted(sample.magnitudes, t)])
    # The error of a sum can carry it just past 1, and without a boundary no point is near one.
    margin, margin_noise, noise = np.minimum(np.nan_to_num(masses), 1)
    return pd.DataFrame(
        {"level": t, "margin": margin, "margin_noise": margin_noise, "noise": noise}
    )


@derived_table(keep=2)  # One for each of two settings that are compared.
def _tails(P: PlanarDistribution) -> tuple[Tail, Tail, Tail]:
    member = as_margin_distribution(P, needed_by="margin_masses")
    return margin_tail(member), margin_noise_tail(member), noise_tail(member.level_set)
