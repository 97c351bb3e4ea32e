"""Compile every numba kernel, or load it from the disk cache. Run: python -m core.kernels

Importing a module that defines kernels compiles them, so the rest of `core` imports such modules
only at their first use. This module finds them by reading the package's source.
"""

import re
from importlib import import_module
from pathlib import Path

_IMPORTS_KERNEL = re.compile(r"^from \.+_jit import .*\bkernel\b", re.MULTILINE)


def kernel_modules() -> list[str]:
    """The full names of the modules that import the decorator `_jit.kernel`."""
    package = Path(__file__).parent
    return [
        ".".join(file.relative_to(package.parent).with_suffix("").parts)
        for file in sorted(package.rglob("*.py"))
        if _IMPORTS_KERNEL.search(file.read_text(encoding="utf-8"))
    ]


def warm_up() -> None:
    """Get the kernels ready now, so that their first use is quick."""
    for name in kernel_modules():
        import_module(name)


if __name__ == "__main__":
    warm_up()
