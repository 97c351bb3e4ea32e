"""What the reader did that the user did not spell out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Note:
    """Plain text. ``undo`` names another way, and ``changes`` has its `read_table` arguments.

    None stands for the dashboard's own choice.
    """

    text: str
    undo: str = ""
    changes: Mapping[str, Any] = field(default_factory=dict)
    grave: bool = False
    """Whether a whole class may have been lost or merged."""
