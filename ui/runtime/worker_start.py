"""The first thing that a study's process runs. It imports little, so that it runs at once."""

import os
import threading
import time


def step_back(server: int) -> None:
    """Lower this process's priority, and end it if the server with this id is killed."""
    if not hasattr(os, "nice"):  # Windows has neither this nor a parent that changes.
        return
    os.nice(19)
    if hasattr(os, "SCHED_IDLE"):  # A merely nice process still makes a waking thread wait.
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))

    def watch() -> None:
        while os.getppid() == server:
            time.sleep(0.5)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
