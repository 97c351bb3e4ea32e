"""The first thing that a study's process runs. It imports little, so that it runs at once."""

import os
import threading
import time

_NICENESS = 10
"""About a tenth of a busy core: sliders come first, and a study still moves."""


def step_back(server: int) -> None:
    """Lower this process's priority, and end it if the server with this id is killed."""
    if not hasattr(os, "nice"):  # Windows has neither this nor a parent that changes.
        return
    os.nice(_NICENESS)

    def watch() -> None:
        while os.getppid() == server:
            time.sleep(0.5)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
