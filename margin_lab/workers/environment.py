"""The environment variables of workers. Libraries read them on import, so this imports none."""

import sys

CAN_FORK = sys.platform == "linux"
"""Windows cannot fork, and on macOS the system's libraries may not survive it."""

NO_THREADS = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "JE_ARROW_MALLOC_CONF": "background_thread:false",  # For Arrow's allocator, which pandas loads.
}
"""The workers already fill the cores, and a process with threads cannot be forked safely."""
