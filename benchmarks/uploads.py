"""What users' tables cost the class and the server. Run: python -m benchmarks.uploads

First, each of some 20 MB files is read and fitted in a new process. The baseline is the full
valid table in the first row. Then students move γ on /histogram, alone and while ten users upload
15 MB each. The server's memory is taken before, at once, and after those users have left.
"""

import asyncio
import multiprocessing
import random
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil

from harness.server import LAUNCHER, Server, serve
from margin_lab.uploads.sources import Upload
from margin_lab.uploads.work import process_table

from ._cost import Cost, cost
from ._servers import megabytes, options_parser, wait_for_idle
from ._uploader import upload
from ._users import Lecture

BYTES = 20_000_000
STUDENTS = 20


def table(rows: int, columns: int, digits: int, seed: int = 0) -> bytes:
    rng = np.random.default_rng(seed)
    X = rng.random((rows, columns))
    y = (X[:, 0] > X[:, 1]) ^ (rng.random(rows) < 0.1)
    frame = pd.DataFrame((X * 10**digits).astype(int)).add_prefix("x").assign(y=y * 1)
    return frame.to_csv(index=False).encode()


def padded(line: bytes) -> bytes:
    return table(40, 4, 2) + line * (BYTES // len(line))


FILES: dict[str, Callable[[], bytes]] = {
    "full valid table": partial(table, 200_000, 10, 8),
    "blank rows": partial(padded, b"\n"),
    "rows of ,,,,": partial(padded, b",,,,\n"),
    "too many rows": partial(padded, b"1,2,3,4,1\n"),
    "one endless row": partial(padded, b"ab,"),
    "most cells": partial(table, 200_000, 19, 4),
    "most columns": partial(table, 400, 9999, 4),
}


def cost_of(path: Path) -> Cost:
    process_table(Upload("warm.csv", table(40, 4, 2)), {})
    return cost(partial(process_table, Upload(path.name, path.read_bytes()), {}))


def write(name: str, path: Path) -> None:
    path.write_bytes(FILES[name]())


def time_files() -> None:
    print(f"{'file':<20}{'seconds':>8}{'MB':>6}")
    spawn = multiprocessing.get_context("spawn")
    with (
        TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as new,
    ):
        for name in FILES:
            new.submit(write, name, path := Path(folder, "table.csv")).result()
            found = new.submit(cost_of, path).result()
            print(f"{name:<20}{found.processor:>8.1f}{found.megabytes:>6.0f}  {found.error}")


async def upload_all(url: str, content: bytes, users: int) -> float:
    """Seconds until the last user has a result."""
    start = time.perf_counter()
    await asyncio.gather(*(upload(url, f"table{user}.csv", content) for user in range(users)))
    return time.perf_counter() - start


def run_uploads(url: str, users: int) -> float:
    return asyncio.run(upload_all(url, table(190_000, 10, 7), users))


def report(when: str, server: Server, waits: list[float]) -> None:
    own = psutil.Process(server.process.pid).memory_info().rss / 1e6
    spread = [1000 * np.percentile(waits, share) for share in (50, 95, 100) if waits]
    times = "".join(f"{one:>8.0f}" for one in spread)
    print(f"{when:<22}{own:>10.0f}{megabytes(server.processes()[1:]):>9.0f}{times}", flush=True)


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--uploads", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=30, help="of each lecture")
    parser.add_argument("--rest", type=float, default=150, help="seconds before the last row")
    parser.add_argument("--no-files", action="store_true", help="leave out the first part")
    options = parser.parse_args()
    if not options.no_files:
        time_files()
    lecture, rng = Lecture(STUDENTS, options.seconds), random.Random(0)
    # These simulated users have no browser to carry Streamlit's cookie.
    flags, spawn = ["--server.enableXsrfProtection=false"], multiprocessing.get_context("spawn")
    with (
        serve(*flags, command=LAUNCHER, small=False) as server,
        ProcessPoolExecutor(1, spawn) as own,
    ):
        own.submit(run_uploads, server.url, 0).result()
        wait_for_idle(server, options.idle_timeout)
        print(f"\n{'':<22}{'server MB':>10}{'workers':>9}{'median':>8}{'95%':>8}{'most ms':>8}")
        report("no uploads", server, lecture.run(server.url, rng).first)
        uploads = own.submit(run_uploads, server.url, options.uploads)
        report(f"beside {options.uploads} uploads", server, lecture.run(server.url, rng).first)
        report(f"all fitted, at {uploads.result():.0f} s", server, [])
        time.sleep(options.rest)
        report(f"{options.rest:.0f} s later", server, [])


if __name__ == "__main__":
    main()
