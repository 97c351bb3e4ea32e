"""What several views share."""

from dataclasses import dataclass
from typing import Any

from core import InputError

from ..model import controls
from ..model.control_types import Text
from ..model.view import Sweep


@dataclass(frozen=True, eq=False)
class TreePath(Text):
    """A way down a tree, in the letters L and R."""

    def parse(self, text: str) -> str:
        path = super().parse(text).upper()
        if set(path) - set("LR"):
            raise InputError("a path of the letters L and R, such as LRL")
        return path


BRANCH = TreePath("branch", "branch", "The part of the tree that is drawn.", "", 5000)

GROWING_N = Sweep(controls.N, [n for n in controls.N.rungs if 10 <= n <= 20_000])


def slice_note(report: Any) -> str:
    """For a map of a rule learnt from ``report.P``, which is a slice where d > 2."""
    return "" if report.P.d == 2 else " The map is the slice where the other coordinates are 0."
