"""Time three tuned exact curves beside scikit-learn. Run: python -m benchmarks.curves

The peer is one KNeighborsClassifier, with its default k = 5, fitted on 10⁶ points and asked
about the 2¹⁶ on which a risk is estimated. Ours are the histogram, the neighbours and the window,
each tuned at eight n from 10² to 10⁹. Times are medians of processor time, and every run takes a
distribution not seen before.
"""

import statistics
from dataclasses import replace
from functools import partial

from sklearn.neighbors import KNeighborsClassifier

from benchmarks.histogram import NOISE, SIZES, seconds
from core import Circle, Corner, MarginDistribution, Wave, exact_learning_curve

RUNS = 3
CASES = {
    "line": MarginDistribution(),
    "circle, α = 2, γ = 0.5": MarginDistribution(Circle(), 2, 0.5),
    "wave, two regions": MarginDistribution(Wave(), noise=NOISE),
    "corner": MarginDistribution(Corner()),
}


def three_curves(P: MarginDistribution) -> None:
    for rule in ("histogram", "neighbours", "window"):
        exact_learning_curve(P, SIZES, rule=rule)


def main() -> None:
    X, y = MarginDistribution().sample(10**6 + 2**16, seed=0)

    def peer() -> None:
        KNeighborsClassifier().fit(X[: 10**6], y[: 10**6]).predict(X[10**6 :])

    theirs = statistics.median(seconds(peer) for _ in range(RUNS))
    print(f"{'':<26}{'ours ms':>9}{'k-NN ms':>9}{'×':>6}  (target 1, aim 5)")
    for name, P in CASES.items():
        unseen = (replace(P, alpha=P.alpha + run / 97) for run in range(1, RUNS + 1))
        ours = statistics.median(seconds(partial(three_curves, Q)) for Q in unseen)
        verdict = "" if ours <= theirs else "  missed"
        print(f"{name:<26}{ours * 1e3:>9.0f}{theirs * 1e3:>9.0f}{theirs / ours:>6.1f}{verdict}")


if __name__ == "__main__":
    main()
