"""Time the risks of 1,000 samples beside ordinary fits. Run: python -m benchmarks.sample_risks

The peer is `HistogramRule.fit` alone, on a sample that is already drawn and with no risk computed.
The quickest of 20 fits is multiplied by 1,000. Ours is the least processor time of five runs, each
on a distribution not seen before, so that no integral comes from a cache.
"""

from functools import partial
from itertools import count

from core import HistogramRule, MarginDistribution, sample_risks
from core.kernels import warm_up

from .histogram import seconds

SAMPLES = 1000
TIMED_FITS = 20
RUNS = 5
TARGET = 20
SIDES = (0.25, 0.1, 0.05, 0.0125)
"""From the page's default, through about the best at n = 10⁵, to about the best at n = 10⁹."""

_UNSEEN = (MarginDistribution(alpha=1 + step * 1e-6) for step in count(1))


def ours(n: int, s: float) -> float:
    return min(seconds(partial(sample_risks, next(_UNSEEN), n, s, SAMPLES)) for _ in range(RUNS))


def fits(n: int, s: float) -> float:
    X, y = MarginDistribution().sample(n, seed=0)
    return SAMPLES * min(seconds(partial(HistogramRule(s).fit, X, y)) for _ in range(TIMED_FITS))


def main() -> None:
    warm_up()
    print(
        f"Times in ms. Targets: {TARGET} times as fast as fits, and no slower at 10⁹ than at 10⁷."
    )
    print(f"{'s':<8}{'n = 10⁵':>9}{'fits':>8}{'×':>7}{'n = 10⁷':>10}{'n = 10⁹':>10}")
    for s in SIDES:
        small, large, largest = (1e3 * ours(10**power, s) for power in (5, 7, 9))
        peer = 1e3 * fits(10**5, s)
        verdict = "" if peer >= TARGET * small and largest <= large else "  missed"
        times = f"{small:>9.1f}{peer:>8.0f}{peer / small:>7.0f}{large:>10.1f}{largest:>10.1f}"
        print(f"{s:<8g}{times}{verdict}")


if __name__ == "__main__":
    main()
