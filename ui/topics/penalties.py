"""How the penalties of [GM] grow."""

import numpy as np
import pandas as pd

import core
from core.plot.penalties import growth
from core.theory.penalties import Penalty

from ..model.control_types import Choice
from ..model.view import Result, Values, View
from ..model.words import figure, leaf_count
from . import variable_controls as shared

PEN_V = r"$\text{pen}_V$"

AGAINST = Choice(
    "against",
    "second chart against",
    "The first chart varies the leaves. The second varies this, at k leaves.",
    "p",
    {"p": "p, number of variables", "n": "n, the sample size"},
)


def set_penalties(
    per_leaf: float, kappa: float, c_n: float, c_p: float, c_root: float, c_linear: float
) -> Values:
    margin, vapnik = core.MarginPenalty(c_n, c_p, kappa), core.VapnikPenalty(c_root, c_linear)
    penalties = {
        "linear": core.LinearPenalty(per_leaf),
        "margin": margin,
        "vapnik": vapnik,
        "minimum": core.MinimumPenalty(margin, vapnik),
    }
    return locals()


def tabulate(penalties: dict[str, Penalty], leaves: int, design_n: int, p: int) -> Values:
    here = {"leaves": leaves, "n": design_n, "p": p}
    ends = {"leaves": (1, design_n), "p": (3, 1000), "n": (10, 2000)}
    grids = {name: np.unique(np.geomspace(*ends[name], 60).round().astype(int)) for name in ends}
    parts = [pd.DataFrame({"along": name, **here, name: grids[name]}) for name in grids]
    table = pd.concat(parts, ignore_index=True)
    for name, price in penalties.items():
        table[name] = price(table["leaves"], table["n"], table["p"])
    return locals()


def _describe(result: Result) -> str:
    margin, vapnik = (float(one(**result.here)) for one in (result.margin, result.vapnik))
    prices = (
        f"For {leaf_count(result.leaves)}, (3.4) charges **{figure(margin)}** and "
        f"{PEN_V} **{figure(vapnik)}**."
    )
    ends = result.table[result.table["along"] == result.against].iloc[[0, -1]]
    (first, last), (low, high) = ends["margin"], ends[result.against]
    span = f"From {result.against} = {low:,} to {high:,}"
    if result.against == "n":
        return (
            f"{prices} {span}, (3.4) is divided by **{figure(first / last)}** and {PEN_V} by "
            f"**{figure(ends['vapnik'].iloc[0] / ends['vapnik'].iloc[1])}**. A fixed linear "
            "penalty ignores n."
        )
    if result.c_p == 0:
        return f"{prices} With C″ = 0, none of these penalties depends on p."
    return (
        f"{prices} {span}, (3.4) is multiplied by only **{figure(last / first)}**, since p enters "
        f"through log p. {PEN_V} and a fixed linear penalty ignore p."
    )


PENALTIES = View(
    "penalties",
    "Penalties",
    (set_penalties, tabulate),
    (
        lambda r: growth(r.table, "leaves", r.leaves),
        lambda r: growth(r.table, r.against, r.here[r.against]),
    ),
    _describe,
    r"For $k$ leaves, (3.4) is $C'(k\log(2n)/n)^e+C''(k\log(p)/n)^e$ with $e=\kappa/(2\kappa-1)$. "
    r"With no margin assumption, $\text{pen}_V=C_1\sqrt{k\log(n)/n}+C_2k/n$.",
    (AGAINST, shared.LEAVES, shared.P, shared.N, shared.KAPPA),
    more=shared.CONSTANTS,
)
