"""Compile every numba kernel, or load it from the disk cache. Run: python -m core.kernels"""

from importlib import import_module

_MODULES = (
    "core.rules.histogram._block_rounds",
    "core.theory._majority_kernel",
    "core.rules.plug_in._balls",
    "core.rules.plug_in._pieces",
    "core.rules.plug_in._rungs",
    "core.rules.tree._grower",
    "core.integrals._tiles",
    "core.rules.histogram._cut_cells",
)
"""Importing one of these compiles its kernels. The rest of `core` imports them at first use."""


def warm_up() -> None:
    """Get the kernels ready now, so that their first use is quick."""
    for name in _MODULES:
        import_module(name)


if __name__ == "__main__":
    warm_up()
