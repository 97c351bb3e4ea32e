"""The page of learning curves: every rule's curve, the race and the decision regions."""

from dataclasses import replace

import core

from ...model import controls, presets
from ...model.control_types import Choice
from ...model.view import Headline, Topic, View
from .charts import as_power_of_ten, point_key, risk_chart, slopes_or_map
from .race import RACE
from .regions import REGIONS
from .report import learning_curves
from .rules import SIZES, declared_curves, exact_rules, simulate, simulated_rules
from .text import describe, details, joined_phrases

SCHEDULE = Choice(
    name="schedule",
    label="the histogram's s",
    help="The best s for each n, the slider's s throughout, or the s that the theorem prescribes, "
    "with its real constants. The last adds the theorem's bound, and the quantile that it bounds.",
    default="best",
    options={"best": "the best s", "fixed": "a fixed s", "theorem": "the theorem's s and bound"},
)
POINT = Choice(
    name="point",
    label="map",
    help="The point of a curve at which the rule is fitted and drawn.",
    default="none",
    options={"none": "none"}
    | {
        point_key(rule, n): f"{curve.phrase} at n = {as_power_of_ten(n)}"
        for rule, curve in declared_curves().items()
        for n in SIZES
    },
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
    title="Learning curves",
    question="How fast does each rule learn?",
    compute=learning_curves,
    plots=(risk_chart, slopes_or_map),
    sentence=describe,
    formula=r"A rule's mean excess risk is $\int|2\eta-1|\,P(\text{it is wrong at }x)\,dP_X$. "
    "It is exact unless it has a band of standard errors.",
    controls=(
        controls.GAMMA,
        controls.ALPHA,
        controls.D,
        SCHEDULE,
        replace(controls.S, when={"schedule": ("fixed",)}),
        replace(controls.TAU, when={"schedule": ("theorem",)}),
    ),
    more_controls=(controls.SEED,),
    tapped=POINT,
    tap_hint="Tap a point to see the boundary that its rule learnt.",
    tap_sets_both=True,
    presets=presets.NOISE[:3],
    headline=Headline(
        "the histogram's excess risk at n = 10⁹",
        lambda report: report.curve("histogram")["excess_risk"].iloc[-1],
    ),
    drafts=tuple({"rules": ready} for ready in range(1, len(exact_rules()) + 1)),
    slow=True,
    study=simulate,
    run_hint=f"Press Run to add {joined_phrases(simulated_rules())}, which must be simulated.",
    needs_all_plots=True,
    unavailable=why_no_theorem_side,
    details=details,
)

TOPIC = Topic(
    slug="curves",
    title="Curves",
    blurb=f"Learning curves to n = 10⁹, and a race of {len(core.METHODS)} methods.",
    views=(EXACT, RACE, REGIONS),
)
