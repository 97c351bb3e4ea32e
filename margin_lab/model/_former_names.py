"""Lets a record be built and read by the former names of its fields, while callers change over."""

from operator import attrgetter
from typing import Any


def accept(record: Any, **renamed: str) -> None:
    initialise = record.__init__

    def translated(self: Any, *values: Any, **named: Any) -> None:
        for old in renamed.keys() & named.keys():
            named[renamed[old]] = named.pop(old)
        initialise(self, *values, **named)

    record.__init__ = translated
    for old, new in renamed.items():
        setattr(record, old, property(attrgetter(new)))
