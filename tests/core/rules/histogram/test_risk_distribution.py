"""The histogram's risk from sample to sample, against ordinary fits and the exact mean."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, ks_2samp

import core
from core import Circle, HistogramRule, InputError, Line, MarginDistribution, sample_risks

DEFAULT = MarginDistribution()
CLEAN_HALVES = MarginDistribution(Line(slope=0, offset=0), gamma=0, contrast=1)
TYPED = core.CustomDistribution.from_formula("0.5 + 0.4 * sin(3 * x1 + x2)")


def fitted_reports(P, n, s, repeats):
    X, y = P.sample(n * repeats, seed=1)
    samples = zip(np.split(X, repeats), np.split(y, repeats), strict=True)
    return [core.cell_report(P, HistogramRule(s).fit(*sample)) for sample in samples]


@pytest.mark.parametrize(
    ("P", "n", "s"),
    [
        pytest.param(DEFAULT, 200, 0.45, id="by cell"),
        pytest.param(MarginDistribution(gamma=3), 1000, 0.45, id="by cell, many points"),
        pytest.param(MarginDistribution(Circle(), alpha=0.5), 12, 0.6, id="by point"),
        pytest.param(MarginDistribution(d=3), 300, 0.7, id="by cell, d = 3"),
        pytest.param(MarginDistribution(d=5), 100, 0.7, id="by point, d = 5"),
        pytest.param(MarginDistribution(d=3, gamma=0), 1200, 0.19, id="pooled"),
    ],
)
def test_the_distribution_is_that_of_ordinary_fits(P, n, s):
    fitted = np.array([report.excess_risk for report in fitted_reports(P, n, s, repeats=400)])
    drawn = sample_risks(P, n, s, repeats=4000)
    # Single precision makes equal risks equal, in whatever order their costs were added.
    assert ks_2samp(np.float32(fitted), np.float32(drawn), method="asymp").pvalue > 0.005
    assert drawn.std() == pytest.approx(fitted.std(), rel=0.12)


@pytest.mark.parametrize(
    ("P", "n", "s"),
    [
        (DEFAULT, 1, 2),
        (DEFAULT, 500, 0.25),
        (DEFAULT, 50, 0.001),
        (DEFAULT, 10**9, 1 / 80),
        (DEFAULT, 10**9, 1e-4),
        (MarginDistribution(Circle(), alpha=0.2, gamma=4), 10**9, 0.1),
        (MarginDistribution(d=10), 10**9, 0.3),
        (MarginDistribution(d=100), 10**9, 1.9),
        (MarginDistribution(d=100), 10**9, 1e-12),
        (TYPED, 3000, 0.2),
    ],
)
def test_the_mean_is_the_exact_one(P, n, s):
    risks = sample_risks(P, n, s)
    exact = core.expected_excess_risk(P, n, s)
    assert abs(risks.mean() - exact) <= 4 * risks.std() / len(risks) ** 0.5 + 0.005 * exact
    assert risks.min() >= 0.995 * core.approximation_error(P, s)


@pytest.mark.parametrize("n", [1, 2, 3, 9])
def test_counts_are_dependent(n):
    """Of four equal cells, each of the two in class −1 costs ¼ just if it is empty."""
    both_empty = 0.5**n
    one_empty = 2 * (0.75**n - both_empty)
    risks = sample_risks(CLEAN_HALVES, n, s=1, repeats=20_000).round(6)
    for risk, chance in ((0.5, both_empty), (0.25, one_empty), (0, 1 - both_empty - one_empty)):
        low, high = binom.interval(0.9999, len(risks), chance)
        assert low <= np.sum(risks == risk) <= high


def test_pooled_draws_have_the_variance_of_dependent_cells():
    """The risk counts the empty cells of class −1, whose variance is the occupancy problem's."""
    n, cells = 10_000, 10_000
    one, two, half = (1 - 1 / cells) ** n, (1 - 2 / cells) ** n, cells // 2
    variance = half * one * (1 - one) + half * (half - 1) * (two - one**2)
    risks = sample_risks(CLEAN_HALVES, n, s=0.02, repeats=100_000)
    assert risks.var() * cells**2 == pytest.approx(variance, rel=0.02)


def test_pooled_draws_keep_risks_of_exactly_zero():
    n, cells = 90_000, 10_000
    risks = sample_risks(CLEAN_HALVES, n, s=0.02, repeats=10_000)
    none_empty = (1 - (1 - 1 / cells) ** n) ** (cells / 2)
    assert np.mean(risks == 0) == pytest.approx(none_empty, abs=0.02)
    assert not sample_risks(CLEAN_HALVES, 10**9, s=0.5).any()


def test_a_seed_fixes_the_risks():
    first, again, other = (sample_risks(DEFAULT, 500, 0.25, 50, seed) for seed in (3, 3, 4))
    assert first.tolist() == again.tolist() != other.tolist()


@pytest.mark.parametrize("P", [DEFAULT, MarginDistribution(Circle(), gamma=0.3, d=3)])
def test_quantiles_along_a_curve_are_those_of_exact_draws(P):
    curve = pd.DataFrame({"n": [10, 300, 3000, 10**5], "s": [1, 0.45, 0.3, 0.29]})
    levels = [0.05, 0.5, 0.95]
    quantiles = core.risk_quantiles(P, curve, levels)
    for (n, s), column in zip(curve.to_numpy(), quantiles.T, strict=True):
        risks = sample_risks(P, n, s, repeats=2000, seed=1)
        slack = 0.1 * risks.std()
        for level, quantile in zip(levels, column, strict=True):
            assert np.mean(risks < quantile - slack) <= level + 0.04
            assert np.mean(risks <= quantile + slack) >= level - 0.04


def test_a_far_quantile_takes_more_samples():
    """With 30 points, a cell is empty in 0.036% of samples."""
    curve = pd.DataFrame({"n": [30, 30], "s": [1, np.nan]})
    quantiles = core.risk_quantiles(CLEAN_HALVES, curve, levels=[0.999, 0.9999])
    assert quantiles[:, 0] == pytest.approx([0, 0.25])
    assert np.isnan(quantiles[:, 1]).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"P": core.QuadrantDesign()}, "P must be"),
        ({"P": MarginDistribution(d=101)}, "d must be"),
        ({"n": 0}, "n must be"),
        ({"n": 10**9 + 1}, "n must be"),
        ({"s": 0}, "s must be"),
        ({"repeats": 0}, "repeats must be"),
        ({"seed": -1}, "seed must be"),
        ({"n": 900, "s": 0.02, "repeats": 10**6}, "Use at most 55"),
        ({"P": TYPED, "s": 1e-4}, "Use an s of at least"),
    ],
)
def test_bad_input_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        sample_risks(**{"P": DEFAULT, "n": 500, "s": 0.25} | change)


@pytest.mark.parametrize(
    ("curve", "levels"),
    [([1], [0.5]), (pd.DataFrame({"n": [9]}), [0.5]), (pd.DataFrame({"n": [9], "s": 1}), [1])],
)
def test_quantiles_refuse_bad_input(curve, levels):
    with pytest.raises(InputError):
        core.risk_quantiles(DEFAULT, curve, levels)


@pytest.mark.parametrize("P", [DEFAULT, MarginDistribution(Circle(), alpha=0.5, d=3)])
def test_chances_of_a_wrong_vote_are_the_shares_among_ordinary_fits(P):
    table = core.wrong_vote_chances(P, n=100, s=0.45)
    reports = fitted_reports(P, n=100, s=0.45, repeats=400)
    wrong = sum(report.table["wrong"].to_numpy(int) for report in reports)
    low, high = binom.interval(0.9999, len(reports), table["chance"])
    assert ((low <= wrong) & (wrong <= high)).all()
    points = np.mean([one.table["positives"] + one.table["negatives"] for one in reports], axis=0)
    assert points == pytest.approx(table["expected_points"], abs=0.4)
    exponent = table["expected_points"] * table["mean_label"] ** 2 / 2
    assert (table["chance"] <= np.exp(-exponent)).all()  # As the page's Details say.


def test_no_vote_is_wrong_where_both_labels_cost_the_same():
    halved = core.wrong_vote_chances(MarginDistribution(Line(slope=0, offset=0)), n=9, s=2)
    assert halved["chance"].tolist() == [0]


@pytest.mark.parametrize("tau", [1, 3, 6])
def test_the_bound_s_table_has_the_quantile_that_tau_names(tau):
    P = MarginDistribution(gamma=2)
    row = core.risks_under_bound(P, [20], tau).iloc[0]
    risks = sample_risks(P, n=20, s=min(row["s_n"], 1), repeats=50_000, seed=1)
    tail, quantile = 2 * np.exp(-tau), row["risk_quantile_at_s_n"]
    assert np.mean(risks > 1.01 * quantile) <= 1.5 * tail
    assert np.mean(risks >= 0.99 * quantile) >= tail / 1.5
