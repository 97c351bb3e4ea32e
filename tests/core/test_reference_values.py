"""Values from separate slow quadrature and rational arithmetic."""

import json
from fractions import Fraction

import pytest

import core
from core.theory.bounds import MarginConstants
from tests.paths import REFERENCE_FOLDER

DISTRIBUTIONS = json.loads((REFERENCE_FOLDER / "distributions.json").read_text())
THEORY = json.loads((REFERENCE_FOLDER / "theory.json").read_text())


@pytest.fixture(params=DISTRIBUTIONS)
def case(request):
    values = DISTRIBUTIONS[request.param]
    given = dict(values["parameters"])
    boundary = getattr(core, given.pop("boundary"))(**given.pop("shape"))
    noise = [core.NoiseRegion(**region) for region in given.pop("noise")]
    return core.MarginDistribution(boundary, noise=noise, **given), values


def test_eta_distance_and_bayes_risk(case):
    P, values = case
    assert P.eta(values["points"]) == pytest.approx(values["eta"], abs=1e-6)
    assert P.distance(values["points"]) == pytest.approx(values["distance"], abs=1e-3)
    assert P.bayes_risk() == pytest.approx(values["bayes_risk"], abs=1e-4)


def test_histogram_risks(case):
    P, values = case
    for row in values["histogram"]:
        ours = [core.expected_excess_risk(P, int(n), row["s"]) for n in row["expected_excess_risk"]]
        theirs = [*row["expected_excess_risk"].values(), row["approximation_error"]]
        ours.append(core.approximation_error(P, row["s"]))
        assert ours == pytest.approx(theirs, rel=0.005, abs=1e-6)


@pytest.mark.parametrize(
    "case", [name for name, values in DISTRIBUTIONS.items() if "split" in values], indirect=True
)
def test_split_counts(case):
    P, values = case
    for row in values["split"]:
        split = core.near_far_split(P, row["s"], row["r"])
        counts = split.near.size, split.near.sum(), split.far.sum(), (split.near & split.far).sum()
        assert counts == (row["cells"], row["near"], row["far"], row["both"])


@pytest.mark.parametrize("row", THEORY["rates"])
def test_rate_exponents(row):
    ours = core.rate_exponents(Fraction(row["alpha"]), Fraction(row["gamma"]), row["d"])
    for key, exponent in row["exponents"].items():
        assert ours[key] == pytest.approx(float(Fraction(exponent)), rel=1e-5), key


@pytest.mark.parametrize("row", THEORY["constants"])
def test_constants_of_the_bound(row):
    given = {key: row[key] for key in ("alpha", "gamma", "d", "c_lc", "c_me", "boundary_measure")}
    bound = core.HistogramBound(MarginConstants(**given, c_mne=1, c_uc=1, delta_star=1))
    ours = bound.V, bound.c_r, bound.c_bound
    assert ours == pytest.approx((row["V"], row["c_r"], row["c_bound"]), rel=1e-5)
