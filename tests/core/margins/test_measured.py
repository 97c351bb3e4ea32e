"""Measured exponents: right where they are known, and withheld where a plain fit is fooled."""

import math

import pytest

import core

G = "(x2 - 0.37*x1 - 0.11)"


def measure(eta):
    measured = core.measure_exponents(core.CustomDistribution.from_formula(eta))
    rows = measured.summary.set_index("exponent")
    assert (rows["value"].isna() == (rows["why_not"] != "")).all()
    return measured, rows


@pytest.mark.parametrize(
    "P",
    [
        core.MarginDistribution(core.Circle(), alpha=0.5, gamma=2),
        core.MarginDistribution(core.Line(0, 0.1), alpha=2, gamma=0.5),
        core.MarginDistribution(gamma=0),
    ],
)
def test_declared_exponents_are_found(P):
    found = core.measure_exponents(P)
    declared = P.alpha, P.beta, P.gamma, P.q
    assert (found.alpha, found.beta, found.gamma, found.q) == pytest.approx(declared, rel=0.03)
    assert found.summary.loc[0, ["smallest_scale", "largest_scale"]].tolist() == [1 / 128, 1 / 8]


def test_a_signal_flatter_than_any_power():
    found, rows = measure(f"0.5 + 0.5*sign{G}*exp(-0.1/abs{G})")
    assert found.beta is found.gamma is found.q is None
    assert rows.loc["beta", "least_slope"] < 2.5 < 8 < rows.loc["beta", "greatest_slope"]


def test_a_steep_rise_is_no_jump():
    found, _ = measure(f"0.5 + 0.5*tanh(200*{G})")
    assert found.gamma is found.q is None
    assert found.alpha == pytest.approx(1, rel=0.03)


def test_crossing_boundaries_have_two_gammas():
    found, rows = measure("0.5 + 0.5*x1*x2")
    assert found.gamma is None
    assert rows["value"][["lower_gamma", "upper_gamma"]].tolist() == pytest.approx([2, 1], rel=0.05)


def test_a_critical_point_gives_no_lower_gamma_of_zero_and_its_own_q():
    found, rows = measure(f"0.5 + 0.3*{G}*min(1, hypot(x1 + 0.5, x2 - 0.6)/0.45)^16")
    assert found.gamma is None
    assert math.isnan(rows.loc["lower_gamma", "value"])
    assert found.q is None or found.q < 0.3


def test_one_class_has_no_boundary():
    found, rows = measure("0.7")
    assert found.alpha is None
    assert "no boundary" in rows.loc["alpha", "why_not"]


@pytest.mark.parametrize(("depth", "flatness"), [(1, 1), (0.999, 4)])
def test_lower_control_is_said_to_fail_only_where_eta_reaches_one_half(depth, flatness):
    dip = f"(1 - {depth}*(1 - min(1, hypot(x1 + 0.5, x2 - 0.6)/0.3)^{flatness}))"
    found, rows = measure(f"0.5 + 0.3*{G}*{dip}")
    assert found.critical_point == (pytest.approx((-0.5, 0.6), abs=1e-3) if depth == 1 else None)
    assert ("lower control fails" in rows.loc["lower_gamma", "why_not"]) == (depth == 1)
