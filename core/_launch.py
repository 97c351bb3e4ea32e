"""The `margin-lab` command: the dashboard, with any of the flags of `streamlit run`."""

import os
import runpy
import sys
import tempfile
from pathlib import Path

from .classifiers.tree.pruned import warm_up

_PACKAGE = Path(__file__).resolve().parent


def main() -> None:
    flags = sys.argv[1:]
    if "--help" not in flags:
        print("Preparing the tree kernels. The first start compiles them.", flush=True)
        _ensure_kernel_cache()
        warm_up()
    # The server runs in this process, so the first visitor finds `core` and its kernels loaded.
    sys.argv = ["streamlit", "run", str(_home_page()), *flags]
    runpy.run_module("streamlit", run_name="__main__")


def _home_page() -> Path:
    """A wheel has the dashboard inside the package. A clone has it beside the package."""
    packaged = _PACKAGE / "_app" / "app.py"
    return packaged if packaged.exists() else _PACKAGE.parent / "app.py"


def _ensure_kernel_cache() -> None:
    """See that numba can save the kernels somewhere, for the server and its workers to load.

    By itself it tries the package's folder and then the user's cache. If both are read-only, it
    gets a private temporary folder.
    """
    usual = (_PACKAGE, os.path.expanduser("~"))
    if not (os.environ.get("NUMBA_CACHE_DIR") or any(os.access(path, os.W_OK) for path in usual)):
        os.environ["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(prefix="margin-lab-")


if __name__ == "__main__":
    main()
