"""The expected excess risk at one k, or at one h."""

from ... import _checks
from ..._errors import InputError
from ...distributions.planar import PlanarDistribution, check_planar
from ..histogram.expected_risk import MAX_D, MAX_N
from .discs import widest
from .looks import LEAST_RISK, SINGLE, TOO_FINE, TOO_NARROW, Looks, Risk, is_sound
from .mixture import balls_between
from .outcomes import Outcome, neighbours, window
from .sketch import Sketch, sketch_of


def window_risk(P: PlanarDistribution, n: int, h: float, metric: str = "euclidean") -> float:
    """The moving-window rule's excess risk under ``P``, averaged over all samples of size ``n``.

    At x the rule takes the majority of the labels within the radius ``h``, in the ``metric``
    "euclidean" or "chebyshev". Ties and empty windows say +1. The cost does not grow with n.
    An InputError says so if the answer would depend on windows, or on places, too small to
    be resolved.

    >>> from core import MarginDistribution
    >>> round(window_risk(MarginDistribution(), n=2000, h=0.15, metric="chebyshev"), 4)
    0.0032
    """
    check(P, metric)
    n, h = _checks.integer("n", n, 1, MAX_N), _checks.number("h", h, 0, ends="()")
    if is_pure_noise(P):
        return 0.0
    sketch, radius = _sketch(P, metric), min(h, widest(P, metric))
    rough = window(balls_between(sketch.discs, radius, radius), n, radius)
    setting = f"h = {h:g} and n = {n:,}"
    return _vouched(sketch, n, rough, lambda balls: window(balls, n, radius), setting)


def neighbour_risk(P: PlanarDistribution, n: int, k: int, metric: str = "euclidean") -> float:
    """The k-nearest-neighbour rule's excess risk under ``P``, averaged over all samples.

    At x the rule takes the majority of the ``k`` nearest of ``n`` labels, in the ``metric``
    "euclidean" or "chebyshev". Ties say +1. The cost does not grow with n. An InputError says so
    if the answer would depend on neighbourhoods, or on places, too small to be resolved.

    >>> from core import MarginDistribution
    >>> round(neighbour_risk(MarginDistribution(), n=2000, k=61), 3)
    0.002
    """
    check(P, metric)
    n = _checks.integer("n", n, 1, MAX_N)
    k = _checks.integer("k", k, 1, n)
    if is_pure_noise(P):
        return 0.0
    sketch = _sketch(P, metric)
    rough = neighbours(sketch.ladder, n, k)
    setting = f"k = {k:,} and n = {n:,}"
    return _vouched(sketch, n, rough, lambda balls: neighbours(balls, n, k), setting)


def is_pure_noise(P: PlanarDistribution) -> bool:
    """Whether η = ½ everywhere, but for rounding. Then no rule has any excess risk."""
    return bool(sum(P.totals) < LEAST_RISK)


def _sketch(P: PlanarDistribution, metric: str) -> Sketch:
    if (sketch := sketch_of(P, metric)).misses_signal:
        raise InputError(
            f"The risk cannot be computed: {TOO_NARROW}. Widen the region where η differs from ½."
        )
    return sketch


def _vouched(sketch: Sketch, n: int, rough: Outcome, risk: Risk, setting: str) -> float:
    """The risk on closer nodes than gave the ``rough`` one, or a refusal."""
    found = Looks(sketch, SINGLE).settle(rough, risk)
    if not is_sound(sketch, n, rough if isinstance(found, str) else found):
        reason = f"{TOO_FINE}. Raise {setting[0]} or lower n"
    elif isinstance(found, str):
        reason = f"{found}. Lower n"
    else:
        return float(found.risk)
    raise InputError(f"The risk cannot be computed at {setting}: {reason}.")


def check(P: PlanarDistribution, metric: str) -> None:
    check_planar(P)
    _checks.integer("d", P.d, 2, MAX_D)
    _checks.one_of("metric", metric, ("euclidean", "chebyshev"))
