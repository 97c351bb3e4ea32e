"""The papers' assumptions: whether they hold, where they fail, and their constants."""

import math

import pandas as pd

import core
from core.plot import maps, profiles

from ..model import controls, presets
from ..model.control_types import Choice
from ..model.view import Result, Values, View
from ..model.words import figure

_NAMES = core.check_assumptions(core.MarginDistribution()).set_index("key")["name"].to_dict()
MARKED = Choice(
    "assumption",
    "assumption to mark",
    "The map shows where this one fails.",
    "lower_control",
    _NAMES,
)
EXPONENT = Choice(
    "profile",
    "exponent to measure",
    "On log-log axes a power is a straight line, and its exponent is the slope.",
    "margin",
    {"margin": "α, margin", "margin_noise": "β, margin-noise", "noise": "q, noise"},
)


def check(P: core.MarginDistribution) -> Values:
    table = core.check_assumptions(P)
    return locals()


def find_constants(P: core.MarginDistribution) -> Values:
    constants = core.margin_constants(P)
    return locals()


def measure(P: core.MarginDistribution, profile: str) -> Values:
    tail = core.margin_profile(P, profile)
    table = tail.table
    return locals()


def envelope(P: core.MarginDistribution) -> Values:
    table = core.control_profile(P)
    return locals()


def _marked(result: Result) -> pd.DataFrame:
    return result.table[result.table["key"] == result.assumption]


def _describe_checks(result: Result) -> str:
    row, held = _marked(result).iloc[0], result.table["holds"]
    verdict = "holds" if row["holds"] else "fails where the map is marked"
    if not (row["holds"] or row["fails_on_boundary"] or row["fails_at"]):
        verdict = "fails, at no place in particular"
    return (
        f"{held.sum()} of these {len(held)} assumptions hold. "
        f"“{row['name']}” **{verdict}**. {row['detail']}"
    )


def _check_details(result: Result) -> str:
    rows = [f"| {r.name} | {r.source} | {r.detail} |" for r in result.table.itertuples()]
    return "\n".join(["| assumption | where | here |", "|---|---|---|", *rows])


def _constants(result: Result) -> str:
    k = result.constants
    lower = "none: lower control fails" if math.isinf(k.c_lc) else figure(k.c_lc)
    star = "∞: it never fails" if math.isinf(k.delta_star) else figure(k.delta_star)
    rows = [
        ("c_{ME}", figure(k.c_me), r"$P(\Delta<t)\le(c\,t)^\alpha$"),
        ("c_{MNE}", figure(k.c_mne), r"$\int_{\Delta<t}\lvert2\eta-1\rvert\,dP\le(c\,t)^\beta$"),
        ("c_{LC}", lower, r"$\Delta^\gamma\le c\,\lvert2\eta-1\rvert$"),
        ("c_{UC}", figure(k.c_uc), r"$\lvert2\eta-1\rvert\le c\,\Delta^\gamma$"),
        ("H^{d-1}", figure(k.boundary_measure), "the boundary's length, or its area for d > 2"),
        (r"\delta^*", star, r"vol$(\Delta\le\delta)\le4H^{d-1}\delta$ up to here (Lemma 2.1)"),
    ]
    lines = [f"| ${symbol}$ | {value} | {meaning} |" for symbol, value, meaning in rows]
    return "\n".join(["| constant | best value | meaning |", "|---|---|---|", *lines])


def _describe_tail(result: Result) -> str:
    tail, symbol = result.tail, EXPONENT.options[result.profile][0]
    if tail.declared is None:
        return (
            "A critical centre lies on the boundary or on another one. The formula for q does not "
            "hold there, so no q is declared."
        )
    if math.isinf(tail.declared):
        return "η stays away from ½: below some ε there is no mass at all, so **q = ∞**."
    return (
        f"The slope at the left end measures **{tail.measured:.2f}**. "
        f"The distribution declares **{symbol} = {tail.declared:.2f}**."
    )


def _describe_control(result: Result) -> str:
    k, power = result.constants, rf"$\Delta^{{{result.gamma:g}}}$"
    if math.isinf(k.c_lc):
        return (
            f"|2η − 1| stays below {figure(k.c_uc)} {power}, but it drops to 0 at a critical "
            "centre, so **no lower control line fits under it**."
        )
    return (
        f"|2η − 1| stays between **{figure(1 / k.c_lc)}** {power} and **{figure(k.c_uc)}** "
        f"{power}: the distance controls the noise from both sides."
    )


_CONTROLS = (controls.GAMMA, controls.ALPHA, controls.BOUNDARY)

CHECKLIST = View(
    "assumptions",
    "Assumptions",
    (check,),
    (lambda r: maps.failure_map(r.P, _marked(r)), lambda r: profiles.checklist(r.table)),
    _describe_checks,
    "No theorem needs them all. The rates page says which guarantee needs which.",
    (MARKED, *_CONTROLS),
    presets=presets.NOISE[:3],
    details=_check_details,
)

EXPONENTS = View(
    "exponents",
    "Exponents",
    (measure, find_constants),
    (lambda r: profiles.tail_profile(r.tail),),
    _describe_tail,
    r"$P(\Delta<t)\sim t^{\alpha}$, $\ \int_{\Delta<t}|2\eta-1|\,dP\sim t^{\beta}$, "
    r"$\ P(|2\eta-1|<\varepsilon)\sim\varepsilon^{q}$.",
    (EXPONENT, *_CONTROLS),
    presets=presets.NOISE[:3],
    details=_constants,
    details_title="The constants of this distribution",
)

CONTROL = View(
    "control",
    "Control",
    (envelope, find_constants),
    (lambda r: profiles.control_envelope(r.table, r.constants),),
    _describe_control,
    r"Lower control: $\Delta^\gamma\le c_{LC}\,|2\eta-1|$. "
    r"Upper control: $|2\eta-1|\le c_{UC}\,\Delta^\gamma$.",
    _CONTROLS,
    presets=presets.NOISE[:3],
    details=_constants,
    details_title="The constants of this distribution",
)
