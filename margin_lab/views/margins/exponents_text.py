"""The sentence and the details of the exponents' view."""

import math

import pandas as pd

import core

from ...model.words import figure
from .exponents_report import ExponentsReport

_AGREEMENT = 0.1
"""Two values of an exponent agree within this share, as the slopes of `measure_exponents` must."""

_SYMBOLS = {
    "alpha": "α",
    "beta": "β",
    "q": "q",
    "lower_gamma": "γ from below",
    "upper_gamma": "γ from above",
}


def describe(report: ExponentsReport) -> str:
    if report.on_grid is None:
        return _identities(report) if report.profile == "tails" else _control_lines(report)
    if report.profile == "tails":
        return _measured_identities(report, report.on_grid)
    return _measured_control(report.on_grid)


def _share(mass: float) -> str:
    """A probability in per cent. Only the whole mass is called 100%."""
    rounded = figure(100 * mass, digits=2)
    return "over 99%" if rounded == "100" and not math.isclose(mass, 1) else f"{rounded}%"


def _unbroken(equation: str) -> str:
    """With no-break spaces, and a word joiner after each slash, so that it stays on one line."""
    return equation.replace(" ", "\u00a0").replace("/", "/\u2060")


def _identities(report: ExponentsReport) -> str:
    """For the margin family, whose exponents are declared."""
    P = report.P
    assert isinstance(P, core.MarginDistribution)
    alpha, gamma = figure(P.alpha), figure(P.gamma)
    beta = _unbroken(f"β = α + γ = {alpha} + {gamma} = {figure(P.beta)}")
    quotient = f"{alpha}/{gamma} = {figure(report.alpha_over_gamma)}" if P.gamma else "∞"
    ratio = _unbroken(f"α/γ = {quotient}")
    if P.q is None:
        return (
            f"**Lower control fails**, though {beta} still holds. A critical centre lies on the "
            "boundary or on another one, where the formula for q does not hold."
        )
    if P.critical_regions:
        cause = "Critical noise takes η to ½ away from the boundary, so **lower control fails**"
        if P.q < report.alpha_over_gamma and not math.isclose(P.q, report.alpha_over_gamma):
            q = f"Tsybakov's **q = {figure(P.q)} is below {ratio}**"
            text = f"{cause}, and {q}. Still, {beta}."
        else:
            text = f"{cause}. Its patch shrinks fast enough to keep q = {ratio}, and {beta}."
        return text + _slow_convergence(report, P.q)
    if report.gap:
        return (
            f"|2η − 1| never falls below {figure(report.gap)}. This is Massart's condition: "
            f"**q = {ratio}**, and **{beta}**. The band holds {_share(report.band_mass)} of the "
            "points."
        )
    return (
        f"Here **{beta}**, and Tsybakov's condition holds with **q = {ratio}**. The band holds "
        f"{_share(report.band_mass)} of the points, and {_share(report.mass_below_epsilon)} lie "
        f"below the level ε.{_slow_convergence(report, P.q)}"
    )


def _slow_convergence(report: ExponentsReport, q: float) -> str:
    """A sentence to append if the measured q is not the declared one."""
    measured = report.exponents.set_index("symbol").loc["q", "measured"]
    agrees = math.isclose(measured, q, rel_tol=_AGREEMENT)
    return "" if agrees else " The slope has not yet converged to q."


def _measured_identities(report: ExponentsReport, found: core.MeasuredExponents) -> str:
    """For a typed η. No exponent is inferred from the others: they are only compared."""
    findings = []
    for symbol, value, expression, expected in (
        ("β", found.beta, "α + γ", report.alpha_plus_gamma),
        ("q", found.q, "α/γ", report.alpha_over_gamma),
    ):
        if value is None:
            findings.append(f"**no {symbol}** can be read off")
        elif math.isinf(value):
            findings.append("**q = ∞**, which is Massart's condition")
        elif math.isnan(expected):
            findings.append(f"**{symbol} ≈ {value:.2f}**")
        else:
            verb = "matches" if math.isclose(value, expected, rel_tol=_AGREEMENT) else "is not"
            other = "= ∞" if math.isinf(expected) else f"≈ {expected:.2f}"
            findings.append(f"**{symbol} ≈ {value:.2f}** {verb} {expression} {other}")
    text = f"Measured with no guarantee, {findings[0]}, and {findings[1]}."
    if found.critical_point:
        text += f" {_lower_control_fails(found.critical_point)}"
    elif missing := [name for name, one in (("α", found.alpha), ("γ", found.gamma)) if one is None]:
        text += f" No {' or '.join(missing)} can be read off."
    return f"{text} The distances measured are {_scales(found.summary.iloc[0])}."


def _scales(row: pd.Series) -> str:
    return f"{figure(row['smallest_scale'], digits=2)} to {figure(row['largest_scale'], digits=2)}"


def _lower_control_fails(point: tuple[float, float]) -> str:
    x1, x2 = (figure(round(coordinate, ndigits=2)) for coordinate in point)
    return f"**Lower control fails**: η reaches ½ at ({x1}, {x2}), away from the boundary."


def _measured_control(found: core.MeasuredExponents) -> str:
    if found.critical_point:
        return _lower_control_fails(found.critical_point)
    rows = found.summary[found.summary["exponent"].str.endswith("gamma")]
    scales = f"distances from {_scales(rows.iloc[0])}"
    if found.gamma is None:
        differing = "its two values differ, " + " and ".join(f"{one:.2f}" for one in rows["value"])
        reason = next(filter(None, rows["why_not"]), differing)
        return f"**No γ can be read off** for {scales}: {reason}."
    return (
        f"For {scales} the slopes agree on **γ ≈ {found.gamma:.2f}**. A measured exponent "
        "describes these scales, and carries no guarantee."
    )


def _control_lines(report: ExponentsReport) -> str:
    assert report.constants
    gamma = report.constants.gamma
    power = rf" $\Delta^{{{gamma:g}}}$" if gamma > 0 else ""
    lower = f"**{figure(report.lower_factor)}**{power}"
    upper = f"**{figure(report.upper_factor)}**{power}"
    if not report.lower_factor:
        return (
            "**Lower control fails**: |2η − 1| drops to 0 at a critical centre, so no line fits "
            f"under it. Upper control holds, since it stays below {upper}."
        )
    where = f"at {upper}" if lower == upper else f"between {lower} and {upper}"
    if gamma == 0:
        return (
            f"|2η − 1| stays {where}, at any distance. Staying away from 0 is Massart's condition."
        )
    return f"|2η − 1| stays {where}: the distance controls the noise from both sides."


def details(report: ExponentsReport) -> str:
    paragraphs = [
        f"The band has the mass {figure(report.band_mass, digits=2)} and the weighted mass "
        f"{figure(report.weighted_mass, digits=2)}, which is the excess risk of getting all of it "
        f"wrong. The mass below ε is {figure(report.mass_below_epsilon, digits=2)}. Δ is the "
        "sup-norm distance to the other class.",
        r"Lower control is $\Delta^\gamma\le c_{LC}\,|2\eta-1|$, and upper control is "
        r"$|2\eta-1|\le c_{UC}\,\Delta^\gamma$.",
    ]
    if report.on_grid is not None:
        paragraphs.append(_slopes_table(report.on_grid.summary))
    elif report.constants:
        paragraphs.append(_constants_table(report.constants))
    else:
        paragraphs.append(
            "An exponent is a limit as t or ε falls to 0, so each slope is measured far to the "
            "left of the chart. The chart “Noise against distance” comes with a table of the "
            "constants."
        )
        if report.caveat:
            paragraphs.append(f"The measured q is lower, since {report.caveat}.")
    return "\n\n".join(paragraphs)


def _slopes_table(summary: pd.DataFrame) -> str:
    """Each measured exponent with its scales, as a Markdown table."""
    lines = ["| exponent | measured | at the distances, or for q the levels |", "|---|---|---|"]
    for _, row in summary.iterrows():
        value = f"none: {row.why_not}".replace("|", r"\|") if row.why_not else figure(row.value)
        lines.append(f"| {_SYMBOLS[row.exponent]} | {value} | {_scales(row)} |")
    return "\n".join(lines)


def _constants_table(constants: core.MarginConstants) -> str:
    """The constants and their meanings, as a Markdown table."""
    c_lc = "none: lower control fails" if math.isinf(constants.c_lc) else figure(constants.c_lc)
    delta_star = figure(constants.delta_star)
    if math.isinf(constants.delta_star):
        delta_star = "∞: it never fails"
    rows = [
        ("c_{ME}", figure(constants.c_me), r"$P(\Delta<t)\le(c\,t)^\alpha$"),
        (
            "c_{MNE}",
            figure(constants.c_mne),
            r"$\int_{\Delta<t}\lvert2\eta-1\rvert\,dP\le(c\,t)^\beta$",
        ),
        ("c_{LC}", c_lc, r"$\Delta^\gamma\le c\,\lvert2\eta-1\rvert$"),
        ("c_{UC}", figure(constants.c_uc), r"$\lvert2\eta-1\rvert\le c\,\Delta^\gamma$"),
        (
            "H^{d-1}",
            figure(constants.boundary_measure),
            "the boundary's length, or its area for d > 2",
        ),
        (
            r"\delta^*",
            delta_star,
            r"vol$(\Delta\le\delta)\le4H^{d-1}\delta$ up to here (Lemma 2.1)",
        ),
    ]
    lines = [f"| ${symbol}$ | {value} | {meaning} |" for symbol, value, meaning in rows]
    return "\n".join(["| constant | best value | meaning |", "|---|---|---|", *lines])
