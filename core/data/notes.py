"""What the reader did that the user did not spell out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Note:
    """Plain text. ``undo`` names another way, and ``changes`` are `read_table`'s arguments for it."""

    text: str
    undo: str = ""
    changes: Mapping[str, Any] = field(default_factory=dict)
