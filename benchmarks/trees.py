"""Time the tree kernel beside scikit-learn and rpart. Run: python -m benchmarks.trees

Times are the least processor time over repeats, on one core. The sample is design 1 of [GM] with
flip probability 0.3. PrunedTree grows, prunes and cross-validates with ten folds. scikit-learn
only grows: one tree on all the rows, and one on each fold's training rows.
"""

import shutil
import subprocess
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from core._arrays import Floats, Ints
from core.distributions.designs import QuadrantDesign
from core.distributions.margin import MarginDistribution
from core.kernels import warm_up
from core.rules.tree.full_tree import grown_tree
from core.rules.tree.pruned import PrunedTree

SIZES = ((200, 1000), (100, 100), (10_000, 2))
TARGET = 15

RPART = """
if (!requireNamespace("rpart", quietly = TRUE)) quit()
data <- read.csv(commandArgs(TRUE)[1], header = FALSE)
data$V1 <- factor(data$V1)
control <- rpart::rpart.control(
  minsplit = 2, minbucket = 1, cp = 0, xval = 10, maxcompete = 0, maxsurrogate = 0)
fit <- function() rpart::rpart(V1 ~ ., data, method = "class", control = control)
cat(min(replicate(5, sum(system.time(fit())[1:2]))))
"""


def seconds(work: Callable[[], object], budget: float = 1.0) -> float:
    """The least time that ``work`` took, in as many runs as fit the budget."""
    times: list[float] = []
    while sum(times) < budget:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def eleven_fits(X: Floats, y: Ints) -> None:
    folds = np.arange(len(y)) % 10
    for fold in range(-1, 10):
        DecisionTreeClassifier(random_state=0).fit(X[folds != fold], y[folds != fold])


def rpart_seconds(X: Floats, y: Ints) -> float:
    """rpart's time to grow (to its depth limit of 30), prune and cross-validate; NaN without R."""
    if shutil.which("Rscript") is None:
        return np.nan
    with tempfile.TemporaryDirectory() as folder:
        data, script = Path(folder, "sample.csv"), Path(folder, "fit.R")
        np.savetxt(data, np.column_stack([y, X]), delimiter=",")
        script.write_text(RPART)
        return float(subprocess.check_output(["Rscript", script, data], text=True) or "nan")


def compare() -> None:
    print(f"Grow, prune and cross-validate (target: {TARGET} times scikit-learn's speed)")
    print(f"{'n':>9}{'p':>6}{'ours ms':>10}{'sklearn ms':>12}{'×':>7}{'rpart ms':>10}{'×':>7}")
    for n, p in SIZES:
        X, y = QuadrantDesign(p, flip=0.3).sample(n, seed=0)
        ours = seconds(partial(PrunedTree().fit, X, y))
        theirs, rpart = seconds(partial(eleven_fits, X, y), 2), rpart_seconds(X, y)
        print(
            f"{n:>9}{p:>6}{ours * 1e3:>10.2f}{theirs * 1e3:>12.1f}{theirs / ours:>7.1f}"
            f"{rpart * 1e3:>10.0f}{rpart / ours:>7.1f}"
        )


def scaling() -> None:
    print("\nScaling, p = 2. Depth is the mean depth of a row in the full tree.")
    print(
        f"{'n':>9}{'leaves':>9}{'depth':>7}{'seconds':>9}{'ns/(n·p·depth)':>16}"
        f"{'bytes/(n·p)':>13}{'pruning ns/leaf':>17}"
    )
    for n in (10**4, 10**5, 10**6):
        X, y = QuadrantDesign(2, flip=0.3).sample(n, seed=0)
        tree = PrunedTree()
        elapsed = seconds(partial(tree.fit, X, y))
        tracemalloc.start()
        PrunedTree(cv=2).fit(X, y)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        grown = grown_tree(tree)[0]
        leaves = grown.is_leaf.sum()
        depth = (grown.depth * (grown.positives + grown.negatives))[grown.is_leaf].sum() / n
        print(
            f"{n:>9}{leaves:>9}{depth:>7.1f}{elapsed:>9.3f}{elapsed * 1e9 / X.size / depth:>16.1f}"
            f"{peak / X.size:>13.0f}{pruning_seconds(X, y) * 1e9 / leaves:>17.0f}"
        )


def weighted() -> None:
    print("\nOne tree on the label counts of 10⁹ points. Ours also prunes.")
    print(f"{'cells':>9}{'rows':>9}{'drawing ms':>12}{'ours ms':>10}{'sklearn ms':>12}{'×':>7}")
    for cells in (128, 512):
        draw = partial(MarginDistribution().sample_counts, 10**9, cells=cells)
        X, y, weight = draw()
        ours = seconds(partial(PrunedTree(penalty=1e-6).fit, X, y, weight))
        theirs = seconds(partial(DecisionTreeClassifier(random_state=0).fit, X, y, weight), 2)
        print(
            f"{cells:>9}{len(y):>9}{seconds(draw) * 1e3:>12.1f}{ours * 1e3:>10.1f}"
            f"{theirs * 1e3:>12.1f}{theirs / ours:>7.1f}"
        )


def pruning_seconds(X: Floats, y: Ints) -> float:
    """The time to find the whole pruning sequence of a tree that is already grown."""
    from core.rules.tree._grower import Grower
    from core.rules.tree._pruning import find_strengths
    from core.rules.tree.path import trace_path

    grower = Grower(X, y > 0, np.ones(len(y), np.int64), gini=True, max_depth=len(y))
    grown, strengths = grower.whole_tree()

    def prune() -> None:
        find_strengths(grower._table, len(grown), strengths, grower._groups)
        trace_path(grown, strengths)

    return seconds(prune, 0.2)


def main() -> None:
    warm_up()
    compare()
    scaling()
    weighted()


if __name__ == "__main__":
    main()
