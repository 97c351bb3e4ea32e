"""What several views share."""

from dataclasses import dataclass
from typing import Any

from core import InputError, PlanarDistribution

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
    return "" if report.P.d == 2 else " The map is the central slice."


def cells_are_slow(P: PlanarDistribution, n: int, s: float) -> bool:
    """Whether a draft of a histogram's cells may take over about 50 ms, by rough thresholds.

    Each noise region, a steep power, a high d and a curved boundary make the integrals slower.
    The mean risk at every s adds up to 80 ms, but it is asked for only once after each drag.
    """
    model = P.level_set
    if model is None:
        return True
    complications = len(model.noise) + (model.beta > 4) + (P.d > 4) + (not model.boundary.is_affine)
    return n * P.d > 50_000 or s < 0.04 or complications > 2
