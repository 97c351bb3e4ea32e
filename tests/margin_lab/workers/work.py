"""Work for real workers to import. It imports little, so that they start quickly."""

import os
import time
from pathlib import Path


def spin(seconds):
    """Use the processor in code that a worker takes for ours, and so may stop."""
    names = {"__name__": "core.spin", "now": time.process_time}
    exec(f"until = now() + {seconds}\nwhile now() < until: pass", names)
    return os.getpid()


def spin_in_a_library(seconds):
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass
    return os.getpid()


def wait_for_file(path):
    while not Path(path).exists():
        time.sleep(0.01)
    return os.getpid()


def mark_and_spin(path):
    Path(path).touch()
    return spin(1000)


_allocations = []


def allocate(megabytes):
    _allocations.append(b"x" * megabytes * 2**20)
    return os.getpid()


def allocate_a_megabyte():
    allocate(1)


def allocation_count():
    return len(_allocations)


def fail():
    raise ZeroDivisionError


def gated_study(folder, length):
    """Chunk k waits for a file named k, and notes in the file "made" that it was computed."""
    import pandas as pd

    import core

    def chunks(first):
        for k in range(first, length):
            names = {"__name__": "core.gate", "gate": Path(folder, str(k)), "sleep": time.sleep}
            exec("while not gate.exists(): sleep(0.01)", names)
            with Path(folder, "made").open("a") as made:
                made.write(f"{k} ")
            time.sleep(0.26)  # So that each chunk is a batch.
            yield pd.DataFrame({"k": [k]})

    return core.Study(lambda: chunks(0), length, chunks)
