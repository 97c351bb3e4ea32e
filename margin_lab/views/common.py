"""What several views share."""

from dataclasses import dataclass
from typing import Any

from core import InputError

from ..model import controls
from ..model.control_types import Text
from ..model.view import Sweep


@dataclass(frozen=True, eq=False)
class TreePath(Text):
    """A control whose value is a path from a tree's root, in the letters L and R."""

    def parse(self, text: str) -> str:
        path = super().parse(text).upper()
        if set(path) - set("LR"):
            raise InputError("a path of the letters L and R, such as LRL")
        return path


BRANCH = TreePath(
    name="branch",
    label="branch",
    help="The part of the tree that is drawn.",
    default="",
    longest=5000,
)

GROWING_N = Sweep(controls.N, [n for n in controls.N.grid if 10 <= n <= 20_000])


def slice_note(report: Any) -> str:
    """A sentence to append where ``report.P`` has d > 2, so that a rule's map is only a slice."""
    return "" if report.P.d == 2 else " The map is the slice where the other coordinates are 0."
