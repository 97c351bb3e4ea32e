"""A disk cache for numba kernels that is keyed on all the source files of a kernel.

numba compiles into a kernel every function and constant that it uses, but its own cache watches
only the file that defines the kernel. A change to any other would leave the old machine code in
use. numba has no public hook for this, so its version is bounded in ``pyproject.toml``.
"""

import ast
import hashlib
import inspect
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache


class KernelCache(FunctionCache):
    """numba's cache of one function, with the digest of its sources as a part of each key."""

    def _index_key(self, sig: Any, codegen: Any) -> tuple[Any, ...]:
        file = Path(inspect.getfile(self._py_func))
        return (*super()._index_key(sig, codegen), _digest(file))


def source_files(file: Path) -> list[Path]:
    """This file, and all that it imports by relative imports, directly or through others."""
    found = [file]
    for importer in found:
        found += [one for one in dict.fromkeys(_imported_by(importer)) if one not in found]
    return found


@cache
def _digest(file: Path) -> str:
    return hashlib.sha256(b"\0".join(one.read_bytes() for one in source_files(file))).hexdigest()


def _imported_by(file: Path) -> Iterator[Path]:
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.level:
            origin = file.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            # In "from .package import name", the name may itself be a module.
            candidates = [origin] if node.module else []
            candidates += [origin / alias.name for alias in node.names]
            for module in candidates:
                yield from filter(Path.is_file, [module.with_suffix(".py"), module / "__init__.py"])
