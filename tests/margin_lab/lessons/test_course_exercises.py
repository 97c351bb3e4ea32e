"""Each exercise of our lessons has variants for a class, and answers that another road reaches."""

import math
from fractions import Fraction
from itertools import count

import numpy as np
import pytest
from scipy import integrate, optimize

import core
from margin_lab.frames import variants
from tests.margin_lab.lessons.course import LESSONS

CLASS_SIZE = 80
CHECKED_VARIANTS = 4


def level(*, offset=0.0, contrast=1.0, **exponents):
    """The boundary is x₂ = offset, and within 1 of it |2η − 1| = contrast·Δ^γ."""
    return core.MarginDistribution(core.Line(0, offset), contrast=contrast, width=1, **exponents)


def mass(P, column, at):
    return core.margin_masses(P, [at])[column].item()


def histogram_exponent(alpha, gamma, d):
    """Equation (13) of [BS]. The lab computes the form of Theorem 3.6."""
    return (alpha + gamma) / (alpha + 2 * gamma + d - gamma / (1 + gamma))


def bayes(contrast, gamma):
    return integrate.quad(lambda u: (1 - contrast * u**gamma) / 2, 0, 1)[0]


def cell_size(line_offset, s, contrast):
    P = level(offset=line_offset, contrast=contrast, gamma=0)
    return core.cell_report(P, core.HistogramRule(s).fit(*P.sample(10, seed=0))).approximation


def alpha_(alpha, t):
    return mass(level(alpha=alpha), "margin", at=t)


def gamma_(gamma, t):
    """The rule is wrong on one of the band's two sides."""
    return mass(level(gamma=gamma), "margin_noise", at=t) / 2


def exponents(alpha, gamma, epsilon):
    return mass(level(alpha=alpha, gamma=gamma), "noise", at=epsilon)


def near_far(s, r):
    split = core.near_far_split(level(), s, r)
    return (split.near & split.far).sum()


def variance(contrast, gamma, r):
    """The greatest ratio, over rules that are wrong on one thin strip beyond r."""
    heights = np.linspace(r, 1, num=200)
    eta = level(contrast=contrast, gamma=gamma).eta(np.column_stack([0 * heights, heights]))
    return np.max(1 / (2 * eta - 1))


def probability(tau, alpha, gamma):
    constants = core.margin_constants(level(alpha=alpha, gamma=gamma))
    new_tau = optimize.brentq(lambda x: 100 * math.exp(-x) - math.exp(-tau), tau, tau + 10)
    theorems = (core.HistogramBound(constants, one) for one in (tau, new_tau))
    old, new = (one.bound(n=10**6, s=0.1) - one.approximation(s=0.1) for one in theorems)
    return new / old


def guarantee(alpha, gamma, d):
    beta = alpha + gamma
    kappa = (1 + gamma) * beta
    return optimize.brentq(lambda a: a * beta - (1 - a * d) * kappa / (kappa + gamma**2), 0, 1)


def fast_rates(gamma, d):
    return optimize.brentq(lambda a: core.rate_exponents(a, gamma, d)["histogram"] - 0.5, 0.1, 20)


def critical(alpha, gamma, d):
    """q is measured on the distribution, and the bound is minimised over s at a huge n."""
    patch = core.NoiseRegion(center=(-0.55, 0.62), radius=0.35, depth=1, flatness=4)
    P = core.MarginDistribution(core.Line(), alpha=alpha, gamma=gamma, noise=(patch,))
    q = core.margin_profile(P, "noise").measured
    a = np.linspace(0, 1 / d, num=100_001)  # s = n^(−a), and the slower term decides the rate.
    return np.minimum(a * (alpha + gamma), (1 - a * d) * (q + 1) / (q + 2)).max()


def plug_in(alpha, gamma, d):
    plug_in_bound = 1e6 ** -((alpha + gamma) / (alpha + 3 * gamma + d))
    return plug_in_bound / 1e6 ** -histogram_exponent(alpha, gamma, d)


def svm(alpha, gamma, d):
    exponent = core.rate_exponents(alpha, gamma, d)["svm"]
    return optimize.brentq(lambda factor: factor**-exponent - 0.5, 1, 1e4)


def floor(alpha, gamma, d):
    """The floor is proportional to ρ^(α + γ)."""
    return (100 ** core.floor_exponent(alpha, gamma, d)) ** (1 / (alpha + gamma))


def pruning(leaves, design_n, per_leaf):
    penalty = Fraction(str(per_leaf))
    return next(
        saved for saved in count() if leaves * penalty < Fraction(saved, design_n) + penalty
    )


def oracle(leaves, p, design_n, kappa):
    power = kappa / (2 * kappa - 1)
    return sum((leaves * math.log(size) / design_n) ** power for size in (2 * design_n, p))


def irrelevant(alpha, gamma, d):
    bound = 1000 ** -core.rate_exponents(alpha, gamma, d=2)["histogram"]
    return math.log10(bound ** (-1 / histogram_exponent(alpha, gamma, d)))


_ROADS = (
    bayes, cell_size, alpha_, gamma_, exponents, near_far, variance, probability, guarantee,
    fast_rates, critical, plug_in, svm, floor, pruning, oracle, irrelevant,
)  # fmt: skip
OTHER_ROADS = {road.__name__.rstrip("_"): road for road in _ROADS}
"""By the lesson's key. Each takes the settings that its exercise varies."""


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_each_student_gets_a_variant_of_their_own_with_the_right_answer(lesson):
    (exercise,) = lesson.exercises
    drawn = variants.draw(lesson, exercise, count=CLASS_SIZE, seed=0)
    assert len({variant.question for variant in drawn}) == CLASS_SIZE
    drawn.sort(key=lambda variant: variant.answer)
    for index in np.linspace(0, CLASS_SIZE - 1, num=CHECKED_VARIANTS, dtype=int):
        variant = drawn[index]
        expected = OTHER_ROADS[lesson.key](**variant.settings)
        assert variant.answer == pytest.approx(expected, abs=variant.tolerance / 4)
        assert variant.written_answer in variant.solution
