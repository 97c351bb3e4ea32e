"""A change to any source of a kernel makes numba compile it again."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import core
from core._kernel_cache import source_files

CORE = Path(core.__file__).parent

KERNEL = """
from ._jit import kernel
from .inlined import shifted

@kernel("f8(f8)")
def doubled(x):
    return 2 * shifted(x)
"""

INLINED = """
from ._jit import helper
from .constants import SHIFT

@helper
def shifted(x):
    return x + SHIFT
"""

# Each round imports the package afresh, as a new process would, but numba is imported only once.
ROUNDS = """
import importlib, pathlib, sys

def report():
    for name in [name for name in sys.modules if name.startswith("package")]:
        del sys.modules[name]
    doubled = importlib.import_module("package.main").doubled
    print(doubled(1.0), "loaded" if doubled.stats.cache_hits else "compiled")

def edit(name, old, new):
    file = pathlib.Path("package", name)
    file.write_text(file.read_text().replace(old, new))

report()
report()
edit("inlined.py", "x + SHIFT", "x - SHIFT")
report()
edit("constants.py", "10", "20")
report()
"""


def test_a_change_to_an_inlined_function_or_a_constant_reaches_the_kernel(tmp_path):
    package = tmp_path / "package"
    package.mkdir()
    for name in ("_jit.py", "_kernel_cache.py"):
        shutil.copy(CORE / name, package)
    sources = {"__init__": "", "main": KERNEL, "inlined": INLINED, "constants": "SHIFT = 10"}
    for name, source in sources.items():
        (package / f"{name}.py").write_text(source)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    printed = subprocess.check_output(
        [sys.executable, "-B", "-c", ROUNDS], cwd=tmp_path, env=environment, text=True
    )
    assert printed.splitlines() == [
        "22.0 compiled",
        "22.0 loaded",
        "-18.0 compiled",
        "-38.0 compiled",
    ]


def test_kernels_reach_the_rest_of_core_only_by_imports_that_the_cache_follows():
    kernels = [file for file in CORE.rglob("*.py") if "@kernel(" in file.read_text("utf-8")]
    sources = {source for file in kernels for source in source_files(file)}
    assert {"_search.py", "_power_law.py", "_jit.py"} <= {source.name for source in sources}
    for source in sources:
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Import):
                assert all(alias.name.split(".")[0] != "core" for alias in node.names), source
            elif isinstance(node, ast.ImportFrom) and not node.level:
                assert node.module.split(".")[0] != "core", source
