"""The page of learning curves: the exact view, the race and the decision regions."""

from dataclasses import replace

import core

from ..model import controls, presets
from ..model.control_types import Choice
from ..model.view import Headline, Topic, View
from .exact import declared_curves, exact_curves, risk_chart, slope_chart
from .exact_text import describe, details
from .race import RACE
from .regions import REGIONS

SCHEDULE = Choice(
    name="schedule",
    label="the histogram's s",
    help="The best s for each n, the slider's s throughout, or the s that the theorem prescribes, "
    "with its real constants.",
    default="best",
    options={"best": "the best s", "fixed": "a fixed s", "theorem": "the theorem's s"},
)


def why_no_theorem_side(P: core.PlanarDistribution, schedule: str) -> str:
    """Why the theorem's s is not available for P, if it is chosen and is not."""
    if schedule != "theorem":
        return ""
    if P.level_set is None:
        reason = "declared exponents, and a typed η has none"
    elif P.level_set.critical_regions:
        reason = "lower control, and a critical noise region breaks it"
    elif P.level_set.gamma == 0:
        reason = "γ above 0: at γ = 0 its conditions never hold"
    else:
        return ""
    return f"The theorem's s needs {reason}. Choose the best s or a fixed s."


EXACT = View(
    key="exact",
    title="Exact curves",
    question="How fast does each rule learn?",
    compute=exact_curves,
    plots=(risk_chart, slope_chart),
    sentence=describe,
    formula=r"No sampling: a rule's mean excess risk is $\int|2\eta-1|\,P(\text{the vote at }x"
    r"\text{ is wrong})\,dP_X$.",
    controls=(
        controls.GAMMA,
        controls.ALPHA,
        controls.D,
        SCHEDULE,
        replace(controls.S, when={"schedule": ("fixed",)}),
    ),
    more_controls=(replace(controls.TAU, when={"schedule": ("theorem",)}),),
    presets=presets.NOISE[:3],
    headline=Headline(
        "the histogram's excess risk at n = 10⁹",
        lambda report: report.curve("histogram")["excess_risk"].iloc[-1],
    ),
    drafts=tuple({"rules": ready} for ready in range(1, len(declared_curves()))),
    slow=True,
    needs_all_plots=True,
    unavailable=why_no_theorem_side,
    details=details,
)

TOPIC = Topic(
    slug="curves",
    title="Curves",
    blurb=f"Exact risks to n = 10⁹, and a race of {len(core.METHODS)} methods.",
    views=(EXACT, RACE, REGIONS),
)
