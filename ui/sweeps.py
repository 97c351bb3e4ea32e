"""Builds the frames that "Play" runs through."""

from core.plot import motion
from core.plot.style import Figure

from . import limits
from .compute import compute
from .controls import Settings
from .view import Sweep, View


def sweep_figure(view: View, sweep: Sweep, settings: Settings) -> Figure:
    """The view's first chart for each value of one control."""
    if settings["n"] > limits.MAX_SWEEP_N:
        raise ValueError(
            f"Play takes n up to {limits.MAX_SWEEP_N:,}, and n is {settings['n']:,}. Lower n."
        )
    values = sweep.values(compute(view, settings))
    results = [compute(view, {**settings, sweep.control.name: value}) for value in values]
    return motion.sweep(list(map(view.charts[0], results)), list(map(sweep.caption, results)))
