"""What `pruning_report` costs beside the cross-validated fit that it reports on.

For each setting: processor time of both, the report's peak memory, and its greatest error over
some steps of the path, in units of the tolerance (0.5% or 1e-6). The reference integrates every
leaf of that step's tree by itself, with tighter tiles. The distribution is new each time, so its
set-up counts. Run as `python -m benchmarks.pruning [--quick]`.
"""

import copy
import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

import core

CIRCLE = core.MarginDistribution(core.Circle(), 4, 4, width=1.5, d=10)
CRITICAL = core.MarginDistribution(d=10, noise=(core.NoiseRegion((0, 0), 1, 1, 16),))
REGIONS = tuple(core.NoiseRegion((k / 4 - 0.6, 0.5 - k / 5), 0.3, 1, 16) for k in range(6))
SETTINGS = {
    "default": core.MarginDistribution(),
    "circle, α = γ = 4, d = 10": CIRCLE,
    "one wide critical region, d = 10": CRITICAL,
    "fast wave, α = 0.2, d = 3": core.MarginDistribution(core.Wave(0.9, 4), 0.2, 0.3, 0.6, d=3),
    "corner, α = 0.2, d = 5": core.MarginDistribution(core.Corner(), 0.2, 0, 0.5, d=5),
    "wave, six regions, d = 10": core.MarginDistribution(core.Wave(), 4, 4, d=10, noise=REGIONS),
}
MOST_RATIO, MOST_MB = 10, 200
CHECKED_LEAVES = 600
"""The reference is slow, so it takes trees up to this size."""


def timed(call: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return call(), time.process_time() - start


def worst_error(P: core.MarginDistribution, tree: core.PrunedTree, report: Any) -> float:
    steps = report[report["leaves"] <= CHECKED_LEAVES]
    errors = []
    for row in steps.iloc[np.unique(np.geomspace(1, len(steps), 5).astype(int)) - 1].itertuples():
        nodes = tree.at_step(row.step).nodes_
        lower, upper = (side[nodes.is_leaf] for side in nodes.bounds(2))
        exact = np.where(nodes.label[nodes.is_leaf] < 0, *P.box_costs(lower, upper)).sum()
        errors.append(abs(row.excess_risk - exact) / max(0.005 * exact, 1e-6))
    return max(errors)


def measure(name: str, P: core.MarginDistribution, n: int) -> bool:
    X, y = P.sample(n, seed=0)
    tree, fit = timed(lambda: core.PrunedTree(random_state=0).fit(X, y))
    report, cost = timed(lambda: core.pruning_report(replace(P), tree))
    unseen = copy.deepcopy(tree)  # The same tree would be answered from a cache.
    tracemalloc.start()
    core.pruning_report(replace(P), unseen)
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    error = worst_error(P, tree, report)
    met = cost <= MOST_RATIO * fit and megabytes <= MOST_MB and error <= 1
    print(
        f"| {name} | {n:,} | {fit * 1e3:,.1f} | {cost * 1e3:,.1f} | {cost / fit:.2f} "
        f"| {megabytes:.0f} | {error:.2f} | {'yes' if met else 'no'} |",
        flush=True,
    )
    return met


def main() -> None:
    sizes = (20, 200, 2000, 20_000) + (() if "--quick" in sys.argv else (200_000,))
    plain = core.MarginDistribution()
    core.pruning_report(plain, core.PrunedTree().fit(*plain.sample(100)))  # Loads compiled code.
    print("| setting | n | fit, ms | report, ms | ratio | MB | error | within limits |")
    print("| --- " * 8 + "|")
    met = [measure(name, P, n) for name, P in SETTINGS.items() for n in sizes]
    print(f"\n{sum(met)} of {len(met)} are within {MOST_RATIO} times the fit and {MOST_MB} MB.")


if __name__ == "__main__":
    main()
