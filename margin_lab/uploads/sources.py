"""Where a table comes from, and what a user has chosen about it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from core.data import BundledData

Choices = Mapping[str, Any]
"""Arguments of `read_table` and `held_out`, and the tree's branch. The page settles the rest."""

READING = ("sheet", "encoding", "separator", "decimal", "header_row", "units_row", "bad_rows")


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes = field(repr=False)

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(self.name.encode() + b"\0" + self.content).hexdigest()


Source = BundledData | Upload
