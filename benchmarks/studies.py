"""Time the race and Figure 3 beside the last release. Run: python -m benchmarks.studies

Both do each piece of work in turn, on one core, and the figures are processor times.
"""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from benchmarks._servers import rerun_source
from margin_lab.views.race import CHOSEN, RACE_N, REPEATS

ROOT = Path(__file__).parents[1]

WORKER = """
import sys, time
from dataclasses import replace
import pandas as pd
import core

def race(largest, repeats, methods, seed):
    ns = [largest // 2**k for k in range(10) if largest // 2**k >= 30]
    return core.race(core.MarginDistribution(), ns, repeats, methods, seed)

def figure3(seed):
    return core.figure3_study(replace(core.FIGURE3_FULL, repetitions=(2, 2, 2, 5)), seed=seed)

race(30, 1, None, 0).run()
for line in sys.stdin:
    start = time.process_time()
    rows = eval(line).run()
    print(time.process_time() - start, pd.util.hash_pandas_object(rows).sum(), flush=True)
"""

ROUNDS = 5
RELEASED_REPEATS = 10
FIGURE3_SHARE = 1 / 200


def in_turn(folders: Sequence[Path], rounds: list[tuple[str, str]]) -> tuple[list[float], bool]:
    """The mean time of each checkout's calls, and whether their rows were always the same."""
    times, same = [0.0] * len(folders), True
    with ExitStack() as stack:
        workers = [stack.enter_context(_start(folder)) for folder in folders]
        for calls in rounds:
            digests = set()
            for place, (worker, call) in enumerate(zip(workers, calls, strict=True)):
                assert worker.stdin
                assert worker.stdout
                print(call, file=worker.stdin, flush=True)
                seconds, digest = worker.stdout.readline().split()
                times[place] += float(seconds) / len(rounds)
                digests.add(digest)
            same &= len(digests) == 1
    return times, same


def _start(folder: Path) -> subprocess.Popen[str]:
    env = os.environ | {"PYTHONPATH": "", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command, pipe = [sys.executable, "-c", WORKER], subprocess.PIPE
    return subprocess.Popen(command, cwd=folder, env=env, stdin=pipe, stdout=pipe, text=True)


def compare(released: Path) -> None:
    folders, seeds = (ROOT, released), range(ROUNDS)
    opening = f"{RACE_N.default}, 1, {CHOSEN.default}"
    rounds = [(f"race({opening}, {seed})", f"race(4000, 1, None, {seed})") for seed in seeds]
    (now, then), _ = in_turn(folders, rounds)
    now, then = now * REPEATS.default, then * RELEASED_REPEATS
    print(f"The opening race: {now:.1f} s against {then:.1f} s, {now / then:.2f} (target 0.25)")

    (now, then), same = in_turn(folders, [(f"figure3({seed})",) * 2 for seed in seeds])
    print(
        f"The full Figure 3, from a share of it: {now / FIGURE3_SHARE:.0f} s against "
        f"{then / FIGURE3_SHARE:.0f} s, {now / then:.2f} (target 0.5). Same rows: {same}."
    )


if __name__ == "__main__":
    with rerun_source() as source:
        compare(source)
