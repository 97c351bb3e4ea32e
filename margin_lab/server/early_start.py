"""Starts the fork server before Streamlit, so that the server and its workers share their imports.

NumPy, pandas, SciPy and scikit-learn take over 100 MB in each process that imports them anew.
"""

import os

from ..workers.environment import CAN_FORK, NO_THREADS


def start_fork_server() -> None:
    """Call this before any library is imported. Otherwise the fork server starts on its own."""
    if not CAN_FORK or os.environ.get("MARGIN_LAB_LAZY") == "1":
        return
    print("Loading the numerical kernels. The first start must also compile them.", flush=True)
    os.environ.update(NO_THREADS)
    # These import the libraries, which read the variables above.
    from core import InputError

    from ..workers.fork_server import ForkServer
    from . import compile_cache
    from .service import prepare_worker

    try:
        compile_cache.require_writable()
    except InputError:
        return  # The server will refuse to start, and say why. A fork would add a traceback.
    ForkServer.start_from_this_process(prepare_worker)
