"""What the views of [GM] share."""

from core.theory import symbols

from ...model import limits
from ...model.control_types import Choice, Ladder, Number

FEWEST_SAMPLES = 5
"""With fewer samples at a point, its standard error is too rough to judge by."""

DESIGN = Choice(
    "design",
    "design",
    "The four simulations of [GM]. Only the first one, two or three variables decide the label.",
    "1",
    {"1": "1: a quadrant", "2": "2: one shifted variable", "3": "3: two shifted variables",
     "4": "4: a sphere, with copies"},
)  # fmt: skip
P = Ladder(
    "p",
    symbols.P,
    "How many variables the tree can choose from at each split.",
    100, (3, 5, 10, 30, 100, 300, limits.MAX_P),
)  # fmt: skip
N = Ladder(
    "design_n",
    symbols.N,
    "How many labelled points the tree learns from. The paper takes 50, 100 and 200.",
    500, (10, 20, 50, 100, 200, 300, 500, 1000, 2000),
)  # fmt: skip
LEAVES = Number(
    "leaves", "k, number of leaves", "A tree with k leaves has k − 1 splits.", 3, 1, 8, 1
)

FLIP = Number(
    "flip",
    "chance of a flip (design 1)",
    "The chance that a label is flipped. It is the q of [GM], and also the Bayes risk.",
    0.3, 0.0, 0.45, 0.05,
)  # fmt: skip
VARIANCE = Number(
    "variance",
    "σ², noise (designs 2, 3)",
    "The variance of a signal variable within each class. The classes' means are 0 and 1.",
    2.0, 0.1, 4.0, 0.1,
)  # fmt: skip
COPY_VARIANCE = Number(
    "copy_variance",
    "noise on the copies (design 4)",
    "Each variable after the third is (x₁ + x₂ + x₃)/√3 plus noise of this variance.",
    0.2, 0.1, 4.0, 0.1,
)  # fmt: skip
NOISE_LEVELS = (FLIP, VARIANCE, COPY_VARIANCE)

SELECTION = Choice(
    "selection",
    "the tree is selected by",
    "Cross-validation tunes a linear penalty on 10 folds. The others minimise errors/n + penalty, "
    "with the constants under More settings.",
    "cv",
    {"cv": "cross-validation", "linear": "the linear penalty", "margin": "the margin penalty",
     "vapnik": "the no-margin penalty", "minimum": "the lesser of those two"},
)  # fmt: skip
PER_LEAF = Ladder(
    "per_leaf",
    "linear: price of a leaf",
    "The linear penalty is this price × leaves.",
    0.01, (0.0001, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2),
)  # fmt: skip
KAPPA = Number(
    "kappa",
    "κ, how noisy the margin is",
    "The margin penalty has the power κ/(2κ − 1). At κ = 1, η keeps away from ½ and the penalty is "
    "linear in the leaves. As κ grows it nears a square root.",
    1.0, 1.0, 5.0, 0.1,
)  # fmt: skip
_OPEN = " The paper gives it no value."
C_N = Number(
    "c_n",
    "C′, weight of log 2n",
    "In the margin penalty, the price of choosing thresholds." + _OPEN,
    1.0, 0.05, 3.0, 0.05,
)  # fmt: skip
C_P = Number(
    "c_p",
    "C″, weight of log p",
    "In the margin penalty, the price of choosing variables." + _OPEN,
    1.0, 0.0, 3.0, 0.05,
)  # fmt: skip
C_ROOT = Number(
    "c_root",
    "C₁, weight of the square root",
    "In the no-margin penalty, this multiplies √(leaves·log n / n)." + _OPEN,
    1.0, 0.05, 3.0, 0.05,
)  # fmt: skip
C_LINEAR = Number(
    "c_linear",
    "C₂, weight of leaves/n",
    "In the no-margin penalty, this multiplies the second term." + _OPEN,
    1.0, 0.0, 3.0, 0.05,
)  # fmt: skip
CONSTANTS = (PER_LEAF, KAPPA, C_N, C_P, C_ROOT, C_LINEAR)
