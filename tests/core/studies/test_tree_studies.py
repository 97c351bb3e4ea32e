from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import linregress, ttest_1samp

import core
from core.distributions.boundaries import Corner
from core.distributions.designs import QuadrantDesign, SphereDesign
from core.distributions.margin import MarginDistribution
from core.rules.histogram.expected_risk import expected_excess_risk
from core.studies.bridge import bridge_means, bridge_study, bridge_trends
from core.studies.figure3 import Figure3Setting, figure3_study
from core.studies.figure3_summary import figure3_decay, figure3_lines, figure3_means

# Mean penalties at p = 30 and 1000 from a separate implementation: 176 samples each, with
# unpermuted columns.
REFERENCE = {
    (1, 50): (0.086, 0.136),
    (2, 50): (0.081, 0.128),
    (3, 50): (0.085, 0.143),
    (4, 50): (0.033, 0.068),
    (1, 100): (0.060, 0.096),
    (2, 100): (0.066, 0.092),
    (3, 100): (0.061, 0.097),
    (4, 100): (0.012, 0.018),
}
SAMPLES = 44


@pytest.fixture(scope="module")
def rows():
    return figure3_study(Figure3Setting(ns=(50, 100), ps=(30, 1000), repetitions=SAMPLES)).run()


def test_mean_penalties_agree_with_the_reference(rows):
    means = figure3_means(rows)
    expected = [REFERENCE[row.design, row.n][row.p == 1000] for row in means.itertuples()]
    scores = (means["penalty"] - expected) / (means["std_error"] * np.sqrt(1 + SAMPLES / 176))
    assert scores.abs().max() < 3.5
    assert abs(scores.mean()) < 1


def test_the_penalty_rises_with_log_p_and_falls_slower_than_one_over_n(rows):
    rows = rows[rows["design"] < 4]
    lines = figure3_lines(rows)
    assert (lines["slope"] > 2 * lines["std_error"]).all()
    assert lines.loc[lines["design"] == 1, "root_share"].between(0.4, 0.8).all()
    assert figure3_decay(rows)["exponent"].between(0.1, 0.8).all()


def test_summaries_recover_a_known_law():
    rng = np.random.default_rng(0)
    n, p, _ = (axis.ravel() for axis in np.meshgrid([50, 100, 400], [3, 30, 100], range(400)))
    penalty = (1 + 2 * np.log(p) + rng.normal(size=len(n))) / n**0.7
    rows = pd.DataFrame({"design": 1, "noise": 0.3, "n": n, "p": p, "penalty": penalty})
    rows = rows.assign(leaves=1, root=p == 3)
    line, fit = figure3_lines(rows).iloc[0], linregress(np.log(p[n == 50]), penalty[n == 50])
    assert (line["slope"], line["intercept"]) == pytest.approx((fit.slope, fit.intercept))
    assert line["std_error"] == pytest.approx(fit.stderr, rel=0.1)
    assert line["root_share"] == pytest.approx(1 / 3)
    decay = figure3_decay(rows).iloc[0]
    assert abs(decay["exponent"] - 0.7) < 4 * decay["std_error"] < 0.03


@pytest.mark.parametrize("count", [0, 1, 3, 17])
def test_summaries_take_an_unfinished_run(rows, count):
    part = rows[:count]
    assert figure3_means(part)["samples"].sum() == count
    assert figure3_lines(part)["std_error"].isna().all()
    assert len(figure3_decay(part)) == part["design"].nunique()


def test_the_whole_figure_comes_first_and_rows_do_not_depend_on_the_rest(rows):
    assert rows["repetition"].is_monotonic_increasing
    study = figure3_study(Figure3Setting((SphereDesign(),), (50,), (30,), repetitions=3))
    same = rows.query("design == 4 and n == 50 and p == 30")[:3].reset_index(drop=True)
    pd.testing.assert_frame_equal(study.run(), same)
    assert len(study) == len(list(study))


def test_irrelevant_variables_cost_the_histogram_far_more_than_the_tree():
    P = MarginDistribution(Corner((-0.23, -0.31)), gamma=0, contrast=0.8)
    study = bridge_study(P, n=400, ds=(2, 10, 100), repetitions=4)
    chunks = list(study)
    assert len(chunks) == len(study)
    assert bridge_means(chunks[0])["std_error"].tolist() == [0]
    means = bridge_means(pd.concat(chunks)).set_index(["method", "d"])
    histogram, tree = means.loc["histogram"], means.loc["tree"]
    assert histogram.index.tolist() == [2, 10]
    assert tree["samples"].tolist() == [4, 4, 4]
    risk = expected_excess_risk(replace(P, d=10), 400, histogram.loc[10, "s"])
    assert histogram.loc[10, "excess_risk"] == pytest.approx(risk, rel=0.01)
    assert tree.loc[100, "excess_risk"] < risk / 5


def test_a_typed_eta_gets_the_histogram_risks_of_the_same_built_in():
    typed = core.CustomDistribution.from_formula("0.1 + 0.8 * (x2 > 0.37 * x1 + 0.11)")
    built_in = MarginDistribution(core.Line(0.37, 0.11), gamma=0, contrast=0.8)
    ours, theirs = (bridge_study(P, 60, (3, 12), 1).run() for P in (typed, built_in))
    assert ours["d"].tolist() == [3, 3, 12]
    assert ours["excess_risk"][0] == pytest.approx(theirs["excess_risk"][0], rel=0.02)


def test_trends_are_those_of_whole_repetitions():
    ds, slopes = np.array([2, 10, 300]), np.array([0.1, 0.2, 0.6, 9])
    rows = pd.DataFrame({"method": "tree", "d": np.tile(ds, 4), "repetition": np.arange(12) // 3})
    rows["excess_risk"] = slopes.repeat(3) * np.log(rows["d"])
    rows = rows.assign(s=0, penalty=1.0, leaves=2, noise_splits=0)[:-1]
    risk, penalty = bridge_trends(rows).itertuples()
    assert (risk.low, risk.high) == pytest.approx(ttest_1samp(slopes[:3], 0).confidence_interval())
    assert (risk.samples, penalty.slope) == (3, 0)


def test_a_study_resumes_without_redoing_its_work():
    fits = []

    def factory(P, n):
        fits.append(n)
        return core.PrunedTree()

    study = core.race(QuadrantDesign(2), [5, 6, 7], 1, [core.Method("m", "M", factory)])
    rest = study.after(1).after(1)
    assert (len(rest), rest.run()["n"].tolist(), fits) == (1, [7], [7])
    assert study.after(3).run().empty
    plain = core.Study(lambda: (pd.DataFrame({"n": [n]}) for n in range(3)), 3)
    assert plain.after(1).run()["n"].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: Figure3Setting(designs=()), "designs"),
        (lambda: Figure3Setting(designs=(QuadrantDesign(5), QuadrantDesign(6))), "designs"),
        (lambda: Figure3Setting(ns=()), "ns"),
        (lambda: Figure3Setting(ps=(2, 30)), "ps"),
        (lambda: Figure3Setting(repetitions=(1, 2)), "repetitions"),
        (lambda: figure3_study(seed=-1), "seed"),
        (lambda: figure3_study(n_jobs=0), "n_jobs"),
        (lambda: bridge_study(QuadrantDesign()), "P"),
        (lambda: bridge_study(MarginDistribution(), ds=[1]), "ds"),
    ],
)
def test_bad_arguments_are_refused_before_anything_runs(call, name):
    with pytest.raises(core.InputError, match=f"{name} must .*; got"):
        call()
