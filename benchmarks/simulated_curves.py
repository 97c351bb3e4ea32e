"""Time simulated curves beside scikit-learn. Run: python -m benchmarks.simulated_curves [RULE]

A curve has one n for each power of ten from 10², and a distribution not seen before. Its peer is
one fit of scikit-learn's estimator on an ordinary sample. Times are processor times. Each job has a
new process, so that its memory is its own.
"""

import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, NamedTuple

import psutil
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from core import (
    Circle,
    Corner,
    MarginDistribution,
    Wave,
    simulated_learning_curve,
    simulated_slopes,
)


class Benchmark(NamedTuple):
    """A curve up to n = 10^last_power, its peer, and the targets for the ratio of their times."""

    rule: str
    last_power: int
    peer: Any
    peer_n: int
    target: float
    aim: float


BENCHMARKS = (
    Benchmark("tree", last_power=9, peer=DecisionTreeClassifier(), peer_n=10**6, target=1, aim=0.2),
    Benchmark("svm", last_power=6, peer=SVC(), peer_n=20_000, target=4, aim=1),
    Benchmark("svm", last_power=9, peer=SVC(), peer_n=20_000, target=4, aim=1),
)
CASES = {
    "line": MarginDistribution(),
    "wave": MarginDistribution(Wave()),
    "circle, α = 2, γ = 0.5": MarginDistribution(Circle(), alpha=2, gamma=0.5),
    "corner": MarginDistribution(Corner()),
}
MAX_HALF_WIDTH, MAX_MEGABYTES = 0.06, 300


def peer_seconds(benchmark: Benchmark) -> float:
    X, y = MarginDistribution().sample(benchmark.peer_n, seed=0)
    start = time.process_time()
    benchmark.peer.fit(X, y)
    return time.process_time() - start


def curve_cost(benchmark: Benchmark, P: MarginDistribution) -> tuple[float, float, Any]:
    """The seconds, the megabytes added, and the row of `simulated_slopes`."""
    # This loads the kernels, and shares no table with P.
    simulated_learning_curve(MarginDistribution(alpha=1.5), [100], benchmark.rule).run()
    before, start = psutil.Process().memory_info().rss, time.process_time()
    sizes = [10**power for power in range(2, benchmark.last_power + 1)]
    rows = simulated_learning_curve(P, sizes, benchmark.rule).run()
    seconds = time.process_time() - start
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return seconds, (peak - before) / 1e6, simulated_slopes(rows).iloc[0]


def in_new_process(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(max_workers=1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def report(benchmark: Benchmark) -> None:
    theirs = in_new_process(peer_seconds, benchmark)
    print(
        f"\n{benchmark.rule} up to n = 1e{benchmark.last_power}. {benchmark.peer} on "
        f"{benchmark.peer_n:,} points: {theirs:.1f} s (target {benchmark.target}×, "
        f"aim {benchmark.aim}×)"
    )
    print(f"{'':<24}{'s':>6}{'×':>6}{'last n':>8}{'slope':>7}{'±':>7}{'MB':>6}")
    for name, P in CASES.items():
        ours, megabytes, slope = in_new_process(curve_cost, benchmark, P)
        half_width = slope["high"] - slope["slope"]
        is_met = (
            ours <= benchmark.target * theirs
            and half_width <= MAX_HALF_WIDTH
            and megabytes <= MAX_MEGABYTES
        )
        print(
            f"{name:<24}{ours:>6.1f}{ours / theirs:>6.2f}{slope['n_max']:>8.0e}"
            f"{slope['slope']:>7.3f}{half_width:>7.3f}{megabytes:>6.0f}"
            + ("" if is_met else "  missed")
        )


def main() -> None:
    for benchmark in BENCHMARKS:
        if sys.argv[1:] in ([], [benchmark.rule]):
            report(benchmark)


if __name__ == "__main__":
    main()
