"""The switch between the proved bound and a guide to its shape, which two steps share."""

import core

from ...model.control_types import Choice

CONSTANTS = Choice(
    name="constants",
    label="constants",
    help="The real constants give a proved bound, which is huge. Set to 1, they leave a guide to "
    "its shape, which bounds nothing.",
    default="one",
    options={"one": "Set to 1: a guide", "real": "Real: the bound"},
)


def theorem_for(
    P: core.MarginDistribution, tau: float, constants: str
) -> core.HistogramBound | core.HistogramGuide:
    """The guide if ``constants`` is "one", and otherwise the proved bound."""
    if constants == "one":
        return core.HistogramGuide(P.alpha, P.gamma, P.d, tau)
    return core.HistogramBound(core.margin_constants(P), tau)
