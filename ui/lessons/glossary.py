"""Each symbol, its plain name, and its name in each paper."""

from typing import NamedTuple

PAPERS = {
    "[BS]": "Blaschzyk and Steinwart, *Improved classification rates under refined margin "
    "conditions*, arXiv:1610.09109.",
    "[GM]": "Gey and Mary-Huard, *Risk bounds for embedded variable selection in classification "
    "trees*, arXiv:1108.0757.",
}


class Entry(NamedTuple):
    symbol: str
    name: str
    meaning: str
    in_bs: str = ""
    in_gm: str = ""


ENTRIES = (
    Entry(
        "$y$",
        "label",
        "The class of a point: +1 (blue) or −1 (orange).",
        r"$y=\pm1$",
        "$Y$, 0 or 1",
    ),
    Entry(
        r"$\eta$",
        "chance of +1",
        r"$P(y=+1\mid x)$. At ½ a label is a coin toss.",
        r"$\eta$",
        r"$\eta$",
    ),
    Entry(
        "$f^*$",
        "Bayes rule",
        "Says +1 where η is above ½. No rule does better.",
        "$f^*_{L,P}$",
        "$f^*$",
    ),
    Entry(
        "$R(f)$",
        "risk",
        "The chance that the rule f gets a new point wrong.",
        r"$\mathcal R_{L,P}(f)$",
        "$Pf$",
    ),
    Entry("$R^*$", "Bayes risk", "The risk of the Bayes rule.", r"$\mathcal R^*_{L,P}$", "$Pf^*$"),
    Entry(
        "$R(f)-R^*$",
        "excess risk",
        "What a rule loses against the best possible.",
        "excess risk",
        "loss $l(f^*,f)$",
    ),
    Entry("$n$", "sample size", "The number of labelled points.", "$n$", "$n$"),
    Entry("$d$, $p$", "dimension", "The number of variables that describe a point.", "$d$", "$p$"),
    Entry(
        r"$\Delta$",
        "distance to the other class",
        "The largest change in any one coordinate counts: the sup-norm.",
        r"$\Delta_\eta$, (4)",
    ),
    Entry(
        r"$\alpha$",
        "how empty the margin is",
        r"The share of points with $\Delta<t$ is at most about $t^\alpha$.",
        "margin exponent, ME",
    ),
    Entry(
        r"$\gamma$",
        "how fast noise fades",
        r"$\lvert2\eta-1\rvert$ is at least about $\Delta^\gamma$. A larger γ lets noise linger.",
        "lower control, (5)",
    ),
    Entry(
        r"$\beta$",
        "margin-noise exponent",
        r"Getting all of $\Delta<t$ wrong costs at most about $t^\beta$. Here "
        r"$\beta=\alpha+\gamma$.",
        "MNE",
    ),
    Entry(
        "$q$",
        "noise exponent",
        r"The share of points with $\lvert2\eta-1\rvert<\varepsilon$ is at most about "
        r"$\varepsilon^q$.",
        "NE, (14)",
        r"MA(1), with $\kappa=1+1/q$",
    ),
    Entry(
        r"$\kappa$",
        "two different things",
        "On the rates and theorems pages, a shorthand. In a tree's penalty, the strength of the "
        "margin.",
        r"$(1+\gamma)(\alpha+\gamma)$",
        "$1+1/q$",
    ),
    Entry(
        r"$\theta$",
        "variance exponent",
        r"$\alpha/(\alpha+\gamma)$, in the bound on near cells.",
        r"$\theta$",
    ),
    Entry("$s$", "side of a cell", "The histogram rule takes a vote in each cell.", "$s$"),
    Entry("$r$", "where near ends", "Sorts cells into near and far.", "$r$"),
    Entry(
        "$N_r$, $F_r$",
        "near and far cells",
        r"Cells with $\Delta\le3r$, and with $\Delta\ge r$, everywhere. A cell can be both.",
        "(6) and (7)",
    ),
    Entry(
        r"$\tau$",
        "confidence",
        r"A bound fails for at most a share $2e^{-\tau}$ of samples.",
        r"$\tau$",
    ),
    Entry(
        "$c_{ME}$, $c_{MNE}$, $c_{LC}$, $c_{UC}$",
        "margin constants",
        "The factors that go with α, β, and γ from below and from above.",
        "the same",
    ),
    Entry(
        r"$H^{d-1}$, $\delta^*$",
        "size of the boundary",
        "Its length or area, and how far a band around it grows in proportion.",
        "Lemma 2.1",
    ),
    Entry(
        "$V$, $c_1$, $c_4$",
        "constants of the proof",
        "Computed from the margin constants.",
        "proof of Theorem 3.5",
    ),
    Entry(
        "$a_+$, $a_-$",
        "costs of a cell",
        "The excess risk of saying −1, and of saying +1, all over it.",
        "from Lemma A.1",
    ),
    Entry(
        r"$\lvert T\rvert$",
        "leaves",
        "The number of pieces into which a tree cuts the space.",
        "",
        r"$\lvert T\rvert$",
    ),
    Entry(
        "penalty",
        "price of a leaf",
        "Pruning minimises errors/n + penalty × leaves.",
        "",
        r"$\alpha_n$",
    ),
    Entry(
        "flip", "flip probability", "How often design 1 gives a point the other label.", "", "$q$"
    ),
    Entry(
        "TV-HR",
        "validated histogram",
        "Learns from half the sample, and picks s on the other half.",
        "Theorem 3.7",
    ),
    Entry(
        "exponent",
        "rate",
        r"The excess risk falls at least like $n^{-\text{exponent}}$. Larger is a better "
        "guarantee.",
        "rate",
    ),
)


def table() -> str:
    """The glossary in Markdown."""
    rows = [("symbol", "plain name", "meaning", "in [BS]", "in [GM]"), ("---",) * 5, *ENTRIES]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
