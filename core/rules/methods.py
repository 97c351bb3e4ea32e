"""The records of the built-in rules, collected from the file ``record.py`` in each rule's folder.

They are found when `core` is imported. So every process has the same ones, including the
dashboard's workers and those of a cluster.
"""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from types import MappingProxyType

from .method import Method


def _find_records() -> dict[str, Method]:
    """The ``RECORDS`` of every folder, by key, in the order of their positions."""
    records: dict[str, Method] = {}
    for file in sorted(Path(__file__).parent.glob("*/record.py")):
        module = import_module(f".{file.parent.name}.record", package=__package__)
        for record in module.RECORDS:
            if record.key in records:
                raise ImportError(f"{file} declares the key {record.key!r}, which is taken.")
            records[record.key] = record
    ordered = sorted(records.values(), key=lambda record: (record.position, record.key))
    return {record.key: record for record in ordered}


RULES: Mapping[str, Method] = MappingProxyType(_find_records())
"""Every built-in rule by key, whether it has an estimator, an exact learning curve, or both."""

METHODS: Mapping[str, Method] = MappingProxyType(
    {key: record for key, record in RULES.items() if record.factory is not None}
)
"""The built-in rules that have an estimator, and so can enter a race, by key.

Each ``largest_n`` is about where one fit would hold up a lecture.
"""
