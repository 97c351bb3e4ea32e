"""Where a table comes from, and what a user has chosen about it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from core.data import BundledData

Choices = Mapping[str, Any]
"""Arguments of `read_table` and `held_out`, and the tree's branch. The page chooses the rest."""


@dataclass(frozen=True)
class Upload:
    """A user's file. Its ``key`` is a digest of its name and content."""

    name: str
    content: bytes = field(repr=False)

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(self.name.encode() + b"\0" + self.content).hexdigest()


Source = BundledData | Upload
