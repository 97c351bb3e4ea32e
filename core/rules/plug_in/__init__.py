"""The expected excess risk of the nearest-neighbour and moving-window rules, with no sampling.

Both rules let the labels in a ball about x vote. The chance that the vote goes to −1 depends only
on the ball's mass and on its lean, the mean label in it. Derived here; in neither paper.
"""

from .risks import neighbour_risk, window_risk
from .tuning import tuned_curve

__all__ = ["neighbour_risk", "tuned_curve", "window_risk"]
