"""Time the race and Figure 3 beside scikit-learn. Run: python -m benchmarks.studies

The figures are processor times on one core, scaled up from a share of each study's samples.

The race is the one that the curves page opens with. Its peer tunes two of scikit-learn's
classifiers, a tree and k-NN, by grid search on the same samples, and asks each about as many points
as the race estimates a risk on. Figure 3's peer grows scikit-learn's tree on each sample and on
its ten folds, and prunes nothing.
"""

from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import core
from benchmarks.histogram import seconds
from benchmarks.trees import eleven_fits
from core.kernels import warm_up
from margin_lab.views.curves.method_choice import METHOD_CHOICE
from margin_lab.views.curves.race import RACE_N, REPEATS, SMALLEST_N

RACE_REPEATS = 3
TEST_POINTS = 2**13
FIGURE3_SHARE = 200
"""Figure 3 is timed on one in this many of its samples."""


def search_with_scikit_learn(P: core.Distribution, rows: pd.DataFrame) -> None:
    test_points, _ = P.sample(TEST_POINTS, seed=1)
    for n, seed in rows[["n", "sample_seed"]].drop_duplicates().to_numpy().tolist():
        X, y = P.sample(n, seed)
        for estimator, grid in (
            (DecisionTreeClassifier(random_state=0), {"max_leaf_nodes": [2, 4, 8, 16, 32, 64]}),
            (
                KNeighborsClassifier(),
                {"n_neighbors": [k for k in (1, 5, 15, 45, 135) if k < n / 2]},
            ),
        ):
            GridSearchCV(estimator, grid, cv=KFold(5)).fit(X, y).predict(test_points)


def race_seconds() -> tuple[float, float]:
    """Our time for the whole race, and the peer's."""
    P = core.MarginDistribution()
    halvings = (RACE_N.default // 2**k for k in range(10))
    sizes = [n for n in halvings if n >= SMALLEST_N]
    study = core.race(P, sizes, repeats=RACE_REPEATS, methods=METHOD_CHOICE.default)
    rows = study.run()  # This first run also loads what the libraries import late.
    scale = REPEATS.default / RACE_REPEATS
    return scale * seconds(study.run), scale * seconds(partial(search_with_scikit_learn, P, rows))


def figure3_seconds() -> tuple[float, float]:
    """Our time for the full Figure 3, and the peer's."""
    full = core.FIGURE3_FULL
    counts = np.broadcast_to(full.repetitions, len(full.designs))
    share = replace(full, repetitions=tuple((counts // FIGURE3_SHARE).tolist()))
    ours = FIGURE3_SHARE * seconds(core.figure3_study(share).run)
    theirs = 0.0
    for design, count in zip(full.designs, counts, strict=True):
        for n, p in product(full.ns, full.ps):
            X, y = replace(design, p=p).sample(n, seed=0)
            theirs += count * seconds(partial(eleven_fits, X, y))
    return ours, theirs


def main() -> None:
    threadpool_limits(1)
    warm_up()
    print(f"{'':<22}{'ours s':>8}{'scikit-learn s':>16}{'×':>7}")
    for name, measure in (
        ("the opening race", race_seconds),
        ("the full Figure 3", figure3_seconds),
    ):
        ours, theirs = measure()
        print(f"{name:<22}{ours:>8.1f}{theirs:>16.1f}{theirs / ours:>7.1f}", flush=True)


if __name__ == "__main__":
    main()
