"""The expected excess risk of the nearest-neighbour and moving-window rules, with no sampling.

Both rules let the labels in a ball about x vote. The chance that the vote goes to −1 depends only
on the ball's mass and on the mean label in it, which `core.integrals.balls` computes. The risk is
an integral of that chance over x. It is derived here, is in neither paper, and has its equations in
docs/methods.md. Read the modules in this order:

- `vote_chances`: the chance that one ball votes −1.
- `estimates`: the risk on one fixed quadrature rule.
- `coarse_quadrature`, `adaptive_quadrature` and `limits`: the integral over x, and its checks.
- `risks`: the risk at one k or h.
- `parameters`, `local_search`, `screening` and `global_search`: the best k or h at one n.
- `tuning`: the learning curve.

`neighbour_rule`, `window_rule` and `kernel_rule` are the estimators, which are fitted to a sample.
`slalom_risk` treats the moving window on the slalom family.
"""

from .risks import neighbour_risk, window_risk
from .tuning import tuned_curve

__all__ = ["neighbour_risk", "tuned_curve", "window_risk"]
