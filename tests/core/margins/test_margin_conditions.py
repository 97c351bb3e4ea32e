"""Section 2 of [BS]: ME, MNE, lower and upper control, Lemma 2.1, and the noise exponent (14)."""

import math
from dataclasses import replace

import numpy as np
import pytest

import core
from core import Checker, Circle, Corner, Line, MarginDistribution, NoiseRegion, Wave
from tests.core import slow

CRITICAL = NoiseRegion((-0.55, 0.62), 0.35, 1, 4)
HARMLESS = NoiseRegion((0.55, -0.6), 0.35, 0.6, 4)
every_shape = pytest.mark.parametrize("shape", slow.SHAPES, ids=slow.name)


@pytest.mark.parametrize(("alpha", "gamma", "width"), [(0.2, 0, 1), (1, 1, 0.05), (4, 2.5, 0.5)])
def test_constants_of_a_level_line_in_closed_form(alpha, gamma, width):
    k = core.margin_constants(MarginDistribution(Line(0, 0), alpha, gamma, 0.8, width, d=4))
    beta, steepness = alpha + gamma, 0.8 / width**gamma
    assert k.c_me == pytest.approx(1, rel=0.005)
    assert k.c_mne == pytest.approx((steepness * alpha / beta) ** (1 / beta), rel=0.005)
    assert (k.c_lc, k.c_uc) == pytest.approx((1 / 0.8, steepness), rel=0.005)
    assert (k.boundary_measure, k.delta_star) == (pytest.approx(8), math.inf)


@pytest.mark.parametrize(
    ("shape", "length", "stretch"),
    [
        (Line(), 2 * math.hypot(1, 0.37), 1.37),
        (Line(-3, 0.9), 2 * math.hypot(1, 1 / 3), 4),
        (Wave(), np.hypot(*np.diff(slow.boundary_points(Wave(), 5000).T)).sum(), 1 + 0.525 * np.pi),
        (Circle(), math.tau * 0.62, math.sqrt(2)),
        (Circle(1.2), 1.2 * (math.tau - 8 * math.acos(1 / 1.2)), math.sqrt(2)),
        (Corner((0.8, 0.8)), 0.4, 1),
        (Checker(), 4, 1),
    ],
)
def test_length_and_upper_control_in_closed_form(shape, length, stretch):
    k = core.margin_constants(MarginDistribution(shape))
    assert k.boundary_measure == pytest.approx(length, rel=0.003)
    assert k.c_uc == pytest.approx(0.9 / 0.5 * stretch, rel=0.01)


def test_lemma_2_1_fails_first_at_delta_star():
    """Past δ = 0.2 the tube about this corner is a square: (0.2 + δ)² against 4·0.4·δ."""
    corner = core.margin_constants(MarginDistribution(Corner((0.8, 0.8))))
    assert corner.delta_star == pytest.approx(max(np.roots([1, -1.2, 0.04])), rel=0.02)
    circle = core.margin_constants(MarginDistribution(Circle(0.15)))
    tube = [4, 8 * 0.15 - 4 * math.tau * 0.15, math.pi * 0.15**2]
    assert circle.delta_star == pytest.approx(max(np.roots(tube)), rel=0.02)


@pytest.mark.parametrize(
    "P",
    [
        *(MarginDistribution(shape, 1.5, 0.7, noise=(HARMLESS,)) for shape in slow.SHAPES),
        MarginDistribution(Circle(0.15), 1, 4, width=1.5),
        MarginDistribution(Wave(0.9, 4), 0.7, 0.3, width=0.05),
        MarginDistribution(Corner((0.8, -0.8)), 3, 2),
    ],
)
def test_constants_hold_and_are_nearly_attained(P):
    k = core.margin_constants(P)
    X, weight = P.weighted_points(2**16, seed=0)
    mass = replace(P, gamma=0, contrast=1, noise=()).weighted_points(2**16, seed=0)[1]
    distance = P.distance(X)
    order = np.argsort(distance)
    shares = (np.abs(mass), k.c_me, P.alpha), (np.abs(weight), k.c_mne, P.beta)
    for share, constant, exponent in shares:
        ratio = (np.cumsum(share[order]) ** (1 / exponent) / distance[order])[len(X) // 20 :]
        assert 0.8 * constant < ratio.max() < 1.01 * constant
    X = slow.lattice(81)
    distance, signal = P.distance(X), np.abs(2 * P.eta(X) - 1)
    control = signal[distance > 0.005] / distance[distance > 0.005] ** P.gamma
    assert 0.9 * k.c_lc < 1 / control.min() < 1.01 * k.c_lc
    assert 0.9 * k.c_uc < control.max() < 1.01 * k.c_uc


@every_shape
@pytest.mark.parametrize(
    ("alpha", "gamma", "noise", "q"),
    [
        (0.2, 4, (), 0.05),
        (4, 0.5, (HARMLESS,), 8),
        (1, 0, (HARMLESS,), math.inf),
        (1, 1, (CRITICAL, HARMLESS), 0.5),
        (1, 0, (CRITICAL,), 0.5),
        (0.48, 1, (CRITICAL,), 0.48),
        (0.53, 1, (CRITICAL,), 0.5),
    ],
)
def test_measured_exponents_are_the_declared_ones(shape, alpha, gamma, noise, q):
    P = MarginDistribution(shape, alpha, gamma, noise=noise)
    for kind, exponent in (("margin", alpha), ("margin_noise", alpha + gamma), ("noise", q)):
        profile = core.margin_profile(P, kind)
        assert profile.declared == pytest.approx(exponent)
        assert profile.measured == pytest.approx(exponent, rel=0.01)


@every_shape
@pytest.mark.parametrize(("gamma", "width", "noise"), [(0.3, 0.05, ()), (1, 0.5, (CRITICAL,))])
def test_profiles_against_a_sample(shape, gamma, width, noise):
    P = MarginDistribution(shape, 0.8, gamma, 1, width, noise=noise)
    X = P.sample(25_000)[0]
    distance, signal = P.distance(X), np.abs(2 * P.eta(X) - 1)
    tails = {"margin": (distance, 1), "margin_noise": (distance, signal), "noise": (signal, 1)}
    for kind, (value, weight) in tails.items():
        table = core.margin_profile(P, kind).table.query("log10_mass > -2")
        terms = (value < table["level"].to_numpy()[:, None]) * weight
        mass, error = 10 ** table["log10_mass"], terms.std(axis=1) / math.sqrt(len(X))
        assert len(table) > 5
        assert (np.abs(mass - terms.mean(axis=1)) < 4 * error + 0.01 * mass).all(), kind


@pytest.mark.parametrize("noise", [(NoiseRegion((0, 0.11)),), (CRITICAL, CRITICAL)])
def test_no_q_is_given_where_the_formula_fails(noise):
    P = MarginDistribution(noise=noise)
    profile = core.margin_profile(P, "noise")
    assert (P.q, profile.declared, profile.measured) == (None, None, None)
    assert not core.guarantees(P)["applies"].any()


@every_shape
def test_the_control_profile_envelops_a_sample(shape):
    P = MarginDistribution(shape, noise=(HARMLESS,))
    profile, X = core.control_profile(P), P.sample(3000)[0]
    distance, signal = P.distance(X), np.abs(2 * P.eta(X) - 1)
    shown = distance > 0.002
    band = np.abs(np.log(distance[shown, None] / profile["distance"].to_numpy())).argmin(axis=1)
    assert (signal[shown] > 0.9 * profile["least"].to_numpy()[band]).all()
    assert (signal[shown] < 1.1 * profile["greatest"].to_numpy()[band]).all()
    k = core.margin_constants(P)
    assert (profile["least"] * k.c_lc > 0.95 * profile["distance"]).all()
    assert (profile["greatest"] < 1.05 * k.c_uc * profile["distance"]).all()


def test_critical_noise_drops_the_envelope_to_zero_at_its_distance():
    P = MarginDistribution(noise=(CRITICAL,))
    touching = core.control_profile(P).query("least == 0")["distance"]
    assert touching.tolist() == pytest.approx(P.distance([CRITICAL.center]), rel=0.05)
    assert core.margin_constants(P).c_lc == math.inf


@pytest.mark.parametrize(
    ("P", "failing"),
    [
        (MarginDistribution(noise=(HARMLESS,)), {"ma2", "bayes_tree"}),
        (MarginDistribution(Corner(), gamma=0), {"hoelder"}),
        (MarginDistribution(Checker(), 2, 2), {"hoelder", "uniform", "density_below", "ma2"}),
        (MarginDistribution(Line(0, 0.1), 0.5), {"uniform", "density_above", "ma2"}),
        (MarginDistribution(Corner(), 1, 0, noise=[CRITICAL]), {"hoelder", "lower_control", "ma2"}),
    ],
)
def test_the_checklist_says_what_fails_and_where(P, failing):
    table = core.check_assumptions(P).set_index("key")
    assert set(table.index[~table["holds"]]) == failing
    where = (CRITICAL.center,) if CRITICAL in P.noise else ()
    assert table.loc["lower_control", "fails_at"] == table.loc["ma2", "fails_at"] == where
    assert table.loc["ma2", "fails_on_boundary"] == (P.gamma > 0)
    assert not table.loc[table["holds"], "fails_on_boundary"].any()


@pytest.mark.parametrize("apart", [0.05, 0.01])
def test_close_critical_centres_are_measured_below_where_they_act_as_one(apart):
    noise = tuple(core.NoiseRegion((x1, 0.62), 0.35, 1, 16) for x1 in (-0.55, apart - 0.55))
    profile = core.margin_profile(core.MarginDistribution(noise=noise), "noise")
    assert profile.measured == pytest.approx(2 / 16, rel=0.01)
    assert not profile.caveat


def test_centres_too_close_for_any_float_to_part_are_named_as_the_cause():
    noise = tuple(core.NoiseRegion((-0.55 + k * 1e-5, 0.62), 1, 1, 16) for k in range(5))
    profile = core.margin_profile(core.MarginDistribution(noise=noise), "noise")
    assert profile.measured < profile.declared / 2
    assert "act as one" in profile.caveat


def test_at_a_jump_the_noise_profile_starts_at_the_least_signal():
    P = core.MarginDistribution(gamma=0, noise=(core.NoiseRegion((0.5, -0.5), 0.3, 0.6, 2),))
    profile = core.margin_profile(P, "noise")
    assert (profile.gap, profile.measured) == (pytest.approx(0.9 * 0.4), np.inf)
    assert len(profile.table) == 40
    assert core.margin_profile(core.MarginDistribution(), "noise").gap == 0
