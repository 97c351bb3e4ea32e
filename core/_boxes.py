"""Labelled boxes: the form in which a classifier is given to exact integration."""

from dataclasses import dataclass

from ._arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class LabelledBoxes:
    """A classifier as m boxes that do not overlap and together cover the space.

    ``lower`` and ``upper`` have shape (m, k) and bound the first k axes; they may be infinite.
    ``labels`` are ±1. Where k is less than the dimension, ``share`` is the fraction of the
    remaining axes' volume that a box takes. So a histogram in ten dimensions can list one box for
    each label above a cell of the plane, and not all its cells. A box with a share of −1 is
    subtracted from a larger one with the same label, which is the one case where boxes overlap.
    """

    lower: Floats
    upper: Floats
    labels: Ints
    share: Floats | float = 1.0
