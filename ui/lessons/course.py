"""The lessons, in order. To add one, write a record and list it in ``LESSONS``."""

import core

from .. import presets
from ..view import Result
from ..views import bridge, curves, histogram, margins, near_far, rates, trees
from ..words import figure, percent
from .lesson import FALLS_STAYS_RISES, Lesson, Scene, direction


def _mean_risk(result: Result) -> float:
    return core.expected_excess_risk(result.P, result.n, result.s)


def _share_near(result: Result, reach: float = 0.1) -> float:
    return float((result.P.distance(result.X) < reach).mean())


def _empty_share(result: Result) -> float:
    return float((result.table["positives"] + result.table["negatives"] == 0).mean())


def _exponent(result: Result) -> float:
    return curves.guarantee(result) or 0.0


def _on_far_cells(result: Result) -> float:
    row = result.table.set_index("r").loc[result.r]
    return row["far"] / row["excess_risk"]


def _tree(result: Result, column: str) -> float:
    return result.table[column][result.tree.step_]


def _growth(result: Result, method: str, d: int) -> float:
    """How many times a method's excess risk at dimension d is that at dimension 2."""
    risk = result.table.set_index(["method", "d"])["excess_risk"]
    return risk[method, d] / risk[method, 2]


BAYES = Lesson(
    "bayes",
    "The best anyone can do",
    Scene(margins.ETA, {"n": 200}, (0, 1)),
    Scene(margins.ETA, {"n": 5000}, (0, 1)),
    lambda a: (
        "Each point gets its label, +1 or −1, from a biased coin. The colour shows the coin: "
        "**η** (eta) is the chance of +1 at that place. The best possible rule knows η and always "
        f"bets on the likelier label. Even so, it is wrong {percent(a.P.bayes_risk())} of the time."
    ),
    "We collect 5,000 points in place of 200. What happens to that best possible error?",
    FALLS_STAYS_RISES,
    lambda a, b: direction(a.P.bayes_risk(), b.P.bayes_risk()),
    lambda a, b: (
        f"It is still {percent(b.P.bayes_risk())}. This floor is the **Bayes risk**. It comes from "
        "the coins, and no amount of data removes it. So we judge a learnt rule by its **excess "
        "risk**: its chance of error on a new point, less the Bayes risk."
    ),
    "[BS], section 1 and Lemma A.1",
)

CELL_SIZE = Lesson(
    "cell_size",
    "How large should a cell be?",
    Scene(histogram.CELLS, {"s": 0.4}),
    Scene(histogram.CELLS, {"s": 0.1}, (0, 1)),
    lambda a: (
        "The **histogram rule** cuts the square into cells of side **s**, and lets the points in "
        f"each cell vote. These cells follow the boundary only roughly. From {a.n} points, the "
        f"excess risk is {figure(a.report.excess_risk)}."
    ),
    "We keep the points, and make the side four times as short. What happens to the excess risk?",
    FALLS_STAYS_RISES,
    lambda a, b: direction(a.report.excess_risk, b.report.excess_risk),
    lambda a, b: (
        f"It goes to {figure(b.report.excess_risk)}. Small cells could follow the boundary "
        f"better: the **approximation** error drops from {figure(a.report.approximation)} to "
        f"{figure(b.report.approximation)}. But each vote now has few points, and "
        f"{percent(_empty_share(b))} of cells have none. The cost of wrong votes, the "
        f"**estimation** error, grows from {figure(a.report.estimation)} to "
        f"{figure(b.report.estimation)}. The best s lies between too small and too large."
    ),
    "[BS], equation (1) and the two terms of (11)",
)

ALPHA = Lesson(
    "alpha",
    "α: an empty margin",
    Scene(histogram.OVERVIEW, {"n": 2000, "alpha": 0.5}, (0, 1)),
    Scene(histogram.OVERVIEW, {"n": 2000, "alpha": 3.0}, (0, 1)),
    lambda a: (
        "**α** (alpha) says how strongly points avoid the boundary. Here it is small, so they "
        f"crowd it: {percent(_share_near(a))} of them lie within 0.1 of it. Averaged over all "
        f"samples of this size, the histogram's excess risk is {figure(_mean_risk(a))}."
    ),
    "We raise α from 0.5 to 3, and leave η as it is. What happens to that excess risk?",
    FALLS_STAYS_RISES,
    lambda a, b: direction(_mean_risk(a), _mean_risk(b)),
    lambda a, b: (
        f"It goes to {figure(_mean_risk(b))}. Now only {percent(_share_near(b))} of the points lie "
        "within 0.1 of the boundary. Cells there can still be wrong, but a mistake costs little "
        "where new points seldom land. α is called the **margin exponent**."
    ),
    "[BS], section 2: the margin exponent",
)

GAMMA = Lesson(
    "gamma",
    "γ: noise that lingers",
    Scene(histogram.OVERVIEW, {"n": 2000, "gamma": 0.0}, (0, 1)),
    Scene(histogram.OVERVIEW, {"n": 2000, "gamma": 2.0}, (0, 1)),
    lambda a: (
        "**γ** (gamma) says how η leaves ½ as you walk away from the boundary. At γ = 0 it jumps "
        f"at once, and labels are clean. The Bayes risk is {percent(a.P.bayes_risk())}, and the "
        f"histogram's average excess risk is {figure(_mean_risk(a))}."
    ),
    "We raise γ to 2, so labels near the boundary become coin tosses. What happens to the "
    "**excess** risk?",
    FALLS_STAYS_RISES,
    lambda a, b: direction(_mean_risk(a), _mean_risk(b)),
    lambda a, b: (
        f"It goes to {figure(_mean_risk(b))}, although the Bayes risk climbs to "
        f"{percent(b.P.bayes_risk())}. Square cells must make mistakes along the boundary. Where a "
        "label is a coin toss, either answer is about as good, so those mistakes now cost little. "
        "The problem is noisier, and yet it is easier to get close to the best."
    ),
    "[BS], equation (5) and Lemma A.1",
)

CRITICAL = Lesson(
    "critical",
    "Harmless and critical noise",
    Scene(margins.ETA, {"noise": (core.NoiseRegion(presets.CRITICAL.center, depth=0.6),)}, (0, 1)),
    Scene(margins.ETA, {"noise": (presets.CRITICAL,)}, (0, 1)),
    lambda a: (
        "Region 1 is a patch of noise far from the boundary. In it η dips, but stays above ½. "
        "A theorem promises that the histogram's excess risk falls at least like "
        f"$1/n^{{{_exponent(a):.3f}}}$ as the number of points, n, grows. A larger exponent is a "
        "better promise."
    ),
    "We deepen the patch until η touches ½. The boundary does not move. What happens to the "
    "promised exponent?",
    FALLS_STAYS_RISES,
    lambda a, b: direction(_exponent(a), _exponent(b)),
    lambda a, b: (
        f"It goes to {_exponent(b):.3f}. The theorem needs **lower control**: far from the "
        "boundary, η must be far from ½, so that a vote there is easy. A shallow patch keeps "
        "that true, and is harmless. A patch that touches ½ is **critical**: it has hard votes "
        "of its own, and only a weaker theorem is left."
    ),
    "[BS], Figure 1 and the end of section 4",
)

NEAR_FAR = Lesson(
    "near_far",
    "Why split near from far?",
    Scene(near_far.SPLIT, {"s": 0.1, "r": 0.1, "n": 500}, (0, 1)),
    Scene(near_far.SPLIT, {"s": 0.1, "r": 0.1, "n": 20_000}, (0, 1)),
    lambda a: (
        "The proof sorts the cells by Δ, their distance from the boundary, into **near** and "
        f"**far**; a length **r** says where. There are many far cells. With {a.n} points they "
        f"hold {percent(_on_far_cells(a))} of the excess risk."
    ),
    "We collect 20,000 points. Where is the excess risk that remains?",
    ("Nearly all on near cells", "Spread over both", "Nearly all on far cells"),
    lambda a, b: (_on_far_cells(b) > 0.1) + int(_on_far_cells(b) > 0.9),
    lambda a, b: (
        f"Far cells now hold {percent(_on_far_cells(b))} of it. Their coins are clearly biased, so "
        "their votes soon come out right. Near cells have hard votes, but there are few of them. "
        "The proof uses each advantage where it applies, and so promises more than if it treated "
        "all cells alike."
    ),
    "[BS], equations (6) and (7), Lemma 3.4 and Theorem 3.5",
)

GUARANTEE = Lesson(
    "guarantee",
    "A guarantee is not a forecast",
    Scene(rates.RANKING),
    Scene(curves.EXACT, charts=(0, 1)),
    lambda a: (
        "Each bar is a theorem. For the histogram, it says that the excess risk falls at least "
        f"like $1/n^{{{_exponent(a):.3f}}}$ as the number of points, n, grows. We know this "
        "distribution, so we can compute the true exponent, up to a billion points."
    ),
    "How will the true exponent compare with the theorem's?",
    ("It is smaller", "It is the same", "It is larger"),
    lambda a, b: direction(_exponent(a), curves.late_slope(b)),
    lambda a, b: (
        f"It is {curves.late_slope(b):.3f}: on these logarithmic axes, the exponent is how steeply "
        f"the curve falls. The theorem is not wrong. Its {_exponent(a):.3f} must hold for every "
        "distribution with this α and γ, including the nastiest, and ours is kinder. So a longer "
        "bar means a better promise, and need not mean a better rule."
    ),
    "[BS], Theorem 3.6 and section 4",
)

PRUNING = Lesson(
    "pruning",
    "Pruning a tree",
    Scene(trees.LEAVES, {"penalty": 0.0}),
    Scene(trees.ERRORS, charts=(1, 0)),
    lambda a: (
        "A **tree** keeps cutting the square in two. Its pieces are called **leaves**. This one "
        f"has {a.tree.n_leaves_} leaves, and gets {percent(1 - _tree(a, 'training_error'))} of "
        f"its own points right. Its true excess risk is {figure(_tree(a, 'excess_risk'))}."
    ),
    "We charge a **penalty** for each leaf, and undo the cuts that are not worth it. What happens "
    "to the true excess risk?",
    FALLS_STAYS_RISES,
    lambda a, b: direction(_tree(a, "excess_risk"), _tree(b, "excess_risk")),
    lambda a, b: (
        f"It goes to {figure(_tree(b, 'excess_risk'))}, with {b.tree.n_leaves_} leaves, although "
        f"the tree now gets {percent(_tree(b, 'training_error'))} of its own points wrong. The "
        "extra leaves had memorised coin tosses. The penalty was chosen by **cross-validation**: "
        "hide some points, learn from the rest, and test on the hidden ones."
    ),
    "[GM], equation (1.2) and Proposition 2",
)

IRRELEVANT = Lesson(
    "irrelevant",
    "The price of irrelevant variables",
    Scene(trees.LEAVES, charts=(0, 1)),
    Scene(bridge.BRIDGE, {"bridge_n": 500, "bridge_d": 100}),
    lambda a: (
        "So far each point had two coordinates, and both mattered. Real data comes with many "
        f"variables that say nothing about the label. We keep {a.n} points, and add eight such "
        "variables. No rule is told which they are."
    ),
    "Whose excess risk grows by the larger factor?",
    ("The histogram's", "Neither: it is the same", "The tree's"),
    lambda a, b: direction(_growth(b, "histogram", 10), _growth(b, "tree", 10)),
    lambda a, b: (
        f"The histogram's grows {figure(_growth(b, 'histogram', 10), 2)}-fold, and the tree's "
        f"{figure(_growth(b, 'tree', 10), 2)}-fold. The histogram cuts along every variable, so "
        "each new one multiplies its cells. The tree chooses where to cut. With more variables a "
        "useless one more often looks good by luck, but guarding against that costs only about "
        "the logarithm of their number. With 100 variables, its risk has grown "
        f"{figure(_growth(b, 'tree', 100), 2)}-fold."
    ),
    "[GM], penalty (3.4) and Figure 3; [BS], equation (13)",
)

LESSONS = (BAYES, CELL_SIZE, ALPHA, GAMMA, CRITICAL, NEAR_FAR, GUARANTEE, PRUNING, IRRELEVANT)
