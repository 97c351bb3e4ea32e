"""Means over samples, with error bars."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def error_bars(lengths: ArrayLike, colour: str) -> dict[str, Any]:
    """A trace's ``error_x`` or ``error_y``. One sample has no spread, and gets no bar."""
    known = np.nan_to_num(np.asarray(lengths, dtype=float))
    return {"type": "data", "array": known, "color": colour, "thickness": 1.5, "width": 3}
