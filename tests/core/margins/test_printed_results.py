import re

import numpy as np
import pytest

import core


def printed(result, name):
    """The number that follows ``name`` in the result's repr."""
    return float(re.search(rf"\b{name}[= ]([-+\w.]+)", repr(result)).group(1))


@pytest.mark.parametrize("r", [0.01, 0.2])
def test_a_split_prints_its_counts(r):
    split = core.near_far_split(core.MarginDistribution(), s=0.1, r=r)
    count = {name: printed(split, name) for name in ("cells", "near", "far", "both", "neither")}
    assert (count["near"], count["far"]) == tuple(map(np.count_nonzero, (split.near, split.far)))
    assert count["near"] + count["far"] - count["both"] + count["neither"] == count["cells"] == 400
    assert (count["neither"] > 0) == (r < 0.05)
    assert len(repr(split)) < 100


@pytest.mark.parametrize(("kind", "value"), [("margin", 1.5), ("margin_noise", 2), ("noise", 3)])
def test_a_profile_prints_both_exponents(kind, value):
    profile = core.margin_profile(core.MarginDistribution(alpha=1.5, gamma=0.5), kind)
    assert printed(profile, "declared") == value
    assert printed(profile, "measured") == pytest.approx(value, rel=0.02)
    assert len(repr(profile)) < 100


def test_a_profile_prints_a_gap_or_that_q_is_unknown():
    P = core.MarginDistribution(gamma=0, contrast=0.6)
    assert "measured inf, declared inf, gap 0.6" in repr(core.margin_profile(P, "noise"))
    plain = core.MarginDistribution(core.Circle(), noise=(core.NoiseRegion((0.0, 0.0)),))
    on_boundary = tuple(float(axis[0]) for axis in plain.outline())
    P = core.MarginDistribution(core.Circle(), noise=(core.NoiseRegion(on_boundary),))
    assert "q has no formula" in repr(core.margin_profile(P, "noise"))


def test_measured_exponents_print_why_one_is_missing():
    found = core.measure_exponents(core.CustomDistribution.from_formula("(1 + x1*x2) / 2"))
    first, *reasons = repr(found).splitlines()
    assert printed(found, "alpha") == pytest.approx(found.alpha, rel=0.005)
    assert "gamma=None" in first
    assert len(reasons) == first.count("None")
    lower, upper = re.fullmatch(r"No gamma: .* is (\S+), .* upper (\S+)\.", reasons[-1]).groups()
    assert (float(lower), float(upper)) == pytest.approx((2, 1), rel=0.1)


def test_constants_print_to_the_digits_that_are_known():
    constants = core.margin_constants(core.MarginDistribution())
    for name, value in vars(constants).items():
        assert printed(constants, name) == pytest.approx(value, rel=0.005)
    assert not re.search(r"\d{4}", repr(core.HistogramBound(constants)))
