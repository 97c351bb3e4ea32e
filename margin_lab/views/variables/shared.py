"""The controls that the views of [GM] share."""

from core.theory import symbols

from ...model import limits
from ...model.control_types import Choice, GridNumber, Number

MIN_SAMPLES = 5
"""With fewer samples at a point, its standard error is too rough to judge by."""

DESIGN = Choice(
    name="design",
    label="design",
    help="The four simulations of [GM]. Only the first one, two or three variables decide the "
    "label.",
    default="1",
    options={
        "1": "1: a quadrant",
        "2": "2: one shifted variable",
        "3": "3: two shifted variables",
        "4": "4: a sphere, with copies",
    },
)
P = GridNumber(
    name="p",
    label=symbols.P,
    help="How many variables the tree can choose from at each split.",
    default=100,
    grid=(3, 5, 10, 30, 100, 300, limits.MAX_P),
)
N = GridNumber(
    name="design_n",
    label=symbols.N,
    help="How many labelled points the tree learns from. The paper takes 50, 100 and 200.",
    default=500,
    grid=(10, 20, 50, 100, 200, 300, 500, 1000, 2000),
)
LEAVES = Number(
    name="leaves",
    label="k, number of leaves",
    help="A tree with k leaves has k − 1 splits.",
    default=3,
    low=1,
    high=8,
    step=1,
)

FLIP = Number(
    name="flip",
    label="chance of a flip (design 1)",
    help="The chance that a label is flipped. It is the q of [GM], and also the Bayes risk.",
    default=0.3,
    low=0.0,
    high=0.45,
    step=0.05,
)
VARIANCE = Number(
    name="variance",
    label="σ², noise (designs 2, 3)",
    help="The variance of a signal variable within each class. The classes' means are 0 and 1.",
    default=2.0,
    low=0.1,
    high=4.0,
    step=0.1,
)
COPY_VARIANCE = Number(
    name="copy_variance",
    label="noise on the copies (design 4)",
    help="Each variable after the third is (x₁ + x₂ + x₃)/√3 plus noise of this variance.",
    default=0.2,
    low=0.1,
    high=4.0,
    step=0.1,
)
NOISE_LEVELS = (FLIP, VARIANCE, COPY_VARIANCE)

SELECTION = Choice(
    name="selection",
    label="the tree is selected by",
    help="Cross-validation tunes a linear penalty on 10 folds. The others minimise "
    "errors/n + penalty, with the constants under More settings.",
    default="cv",
    options={
        "cv": "cross-validation",
        "linear": "the linear penalty",
        "margin": "the margin penalty",
        "vapnik": "the no-margin penalty",
        "minimum": "the lesser of those two",
    },
)
PER_LEAF = GridNumber(
    name="per_leaf",
    label="linear: penalty per leaf",
    help="The linear penalty is this number × leaves.",
    default=0.01,
    grid=(0.0001, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2),
)
KAPPA = Number(
    name="kappa",
    label="κ, how noisy the margin is",
    help="The margin penalty has the power κ/(2κ − 1). At κ = 1, η keeps away from ½ and the "
    "penalty is linear in the leaves. As κ grows it nears a square root.",
    default=1.0,
    low=1.0,
    high=5.0,
    step=0.1,
)
_NO_VALUE_GIVEN = " The paper gives it no value."
C_N = Number(
    name="c_n",
    label="C′, weight of log 2n",
    help="In the margin penalty, the cost of choosing thresholds." + _NO_VALUE_GIVEN,
    default=1.0,
    low=0.05,
    high=3.0,
    step=0.05,
)
C_P = Number(
    name="c_p",
    label="C″, weight of log p",
    help="In the margin penalty, the cost of choosing variables." + _NO_VALUE_GIVEN,
    default=1.0,
    low=0.0,
    high=3.0,
    step=0.05,
)
C_ROOT = Number(
    name="c_root",
    label="C₁, weight of the square root",
    help="In the no-margin penalty, this multiplies √(leaves·log n / n)." + _NO_VALUE_GIVEN,
    default=1.0,
    low=0.05,
    high=3.0,
    step=0.05,
)
C_LINEAR = Number(
    name="c_linear",
    label="C₂, weight of leaves/n",
    help="In the no-margin penalty, this multiplies the second term." + _NO_VALUE_GIVEN,
    default=1.0,
    low=0.0,
    high=3.0,
    step=0.05,
)
CONSTANTS = (PER_LEAF, KAPPA, C_N, C_P, C_ROOT, C_LINEAR)
