"""Labelled boxes: the one form in which classifiers meet exact integration."""

from dataclasses import dataclass

from ._arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class LabelledBoxes:
    """A classifier as m boxes that do not overlap and together cover the space.

    ``lower`` and ``upper`` have shape (m, k) and bound the first k axes; they may be infinite.
    ``labels`` are ±1. Where k is less than the dimension, ``share`` is the fraction of the
    remaining axes' volume that a box takes. That lets a histogram in ten dimensions list its
    columns over the plane, not its cells. A share of −1 takes back part of another box.
    """

    lower: Floats
    upper: Floats
    labels: Ints
    share: Floats | float = 1.0
