"""Time the histogram rule and its exact curve beside SciPy. Run: python -m benchmarks.histogram

The peer is one call of scipy.stats.binned_statistic_dd, summing labels over 20 × 20 cells.
Times are processor times on one core: the least of several runs for a fit, and the median for a
curve. A curve has eight n from 10² to 10⁹, each at its best s. Every run takes a distribution not
seen before, so that no integral comes from a cache. The hardest curves have a small α + γ, where
the best cells are smallest, and stretches along the axes that no short grid fits. The very hardest,
found by a random search over the sliders' ranges, add a steep boundary and six critical regions.
"""

import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from scipy.stats import binned_statistic_dd

from core import (
    Checker,
    HistogramRule,
    Line,
    MarginDistribution,
    NoiseRegion,
    Spline,
    Wave,
    exact_learning_curve,
)
from core._arrays import Floats, Ints
from core.distributions.boundaries import BOUNDARIES
from core.kernels import warm_up

BINS = 20
RUNS = 3
SIZES = [10**power for power in range(2, 10)]
NOISE = (NoiseRegion((-0.55, 0.62), depth=1.0), NoiseRegion((0.55, -0.6), depth=0.6))
STEEP = {
    "steep wave": Wave(0.9, 4),
    "zigzag": Spline(tuple((round(k * 2 / 11 - 1, 2), 0.95 * (-1) ** k) for k in range(12))),
}
HARDEST: tuple[tuple[float, float, int, float, float], ...] = (
    (1, 0, 2, 0.35, 4),
    (0.2, 0, 2, 0.5, 16),
    (0.2, 0.05, 2, 0.7, 3.5),
    (0.2, 0, 2, 1, 16),
    (0.2, 0, 3, 0.5, 16),
    (4, 4, 10, 0.5, 16),
)
"""α, γ, d, and the radius and flatness of the six regions."""


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def scipy_seconds(X: Floats, y: Ints, runs: int) -> float:
    call = partial(binned_statistic_dd, X, y, "sum", bins=BINS, range=[(-1, 1)] * 2)
    return min(seconds(call) for _ in range(runs))


def curve_seconds(P: MarginDistribution) -> float:
    unseen = (replace(P, alpha=P.alpha + run / 997) for run in range(1, RUNS + 1))
    return statistics.median(seconds(partial(exact_learning_curve, Q, SIZES)) for Q in unseen)


def rows() -> Iterator[tuple[str, float, float, int]]:
    """Each benchmark's name, our time, SciPy's time, and the speed-up that it must reach."""
    X, y = MarginDistribution().sample(10**7, seed=0)
    few = X[: 10**6], y[: 10**6]
    fit = min(seconds(partial(HistogramRule(2 / BINS).fit, *few)) for _ in range(RUNS))
    yield "fit, 10⁶ points", fit, scipy_seconds(*few, RUNS), 3
    peer = scipy_seconds(X, y, 2)
    for gamma in (1.0, 0.0):
        yield (
            f"curve, line, γ = {gamma:g}",
            curve_seconds(MarginDistribution(gamma=gamma)),
            peer,
            5,
        )
    shapes = {name: kind() for name, kind in BOUNDARIES.items() if kind is not Line}
    for name, boundary in (shapes | {"odd checker": Checker((0.1234567, -0.3456789))}).items():
        for words, P in (
            ("two regions", MarginDistribution(boundary, noise=NOISE)),
            ("γ = 0", MarginDistribution(boundary, gamma=0)),
            ("α = γ = 0.2", MarginDistribution(boundary, 0.2, 0.2)),
        ):
            yield f"curve, {name}, {words}", curve_seconds(P), peer, 1
    for name, boundary in STEEP.items():
        peer = scipy_seconds(X, y, 2)
        for alpha, gamma, d, radius, flatness in HARDEST:
            centres = ((0.36 * k - 0.9, 0.35 * (-1) ** k) for k in range(6))
            six = tuple(NoiseRegion(centre, radius, 1, flatness) for centre in centres)
            P = MarginDistribution(boundary, alpha, gamma, d=d, noise=six)
            words = f"α = {alpha}, γ = {gamma}, d = {d}, six regions of radius {radius}"
            yield f"curve, {name}, {words}", curve_seconds(P), peer, 1


def main() -> None:
    warm_up()
    print("SciPy bins 10⁶ points beside the fit, and 10⁷ beside a curve.")
    print(f"{'':<72}{'ours ms':>9}{'SciPy ms':>10}{'×':>7}{'target':>8}")
    for name, ours, theirs, target in rows():
        verdict = "" if theirs >= target * ours else "  missed"
        times = f"{ours * 1e3:>9.1f}{theirs * 1e3:>10.1f}{theirs / ours:>7.1f}"
        print(f"{name:<72}{times}{target:>8}{verdict}")


if __name__ == "__main__":
    main()
