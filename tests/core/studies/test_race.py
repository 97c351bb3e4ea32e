import numpy as np
import pandas as pd
import pytest

import core
from core.distributions.boundaries import Line
from core.distributions.margin import MarginDistribution
from core.rules.methods import METHODS
from core.rules.risk import excess_risk
from core.studies.race import race
from core.studies.race_summary import race_means, race_ranking, race_slopes
from core.studies.regions import decision_regions
from core.theory.rates import RATES

P = MarginDistribution(Line(0.37, 0.11))


def test_each_row_can_be_redone_from_the_one_sample():
    rows = race(P, ns=[60], repeats=1).run()
    assert rows["method"].tolist() == list(METHODS)
    (seed,) = set(rows["sample_seed"])
    X = np.random.default_rng(0).uniform(-1, 1, (40_000, 2))
    signal = 2 * P.eta(X) - 1
    for row in rows.itertuples():
        fitted = METHODS[row.method].factory(P, 60).fit(*P.sample(60, seed))
        cost = np.abs(signal) * (fitted.predict(X) * signal < 0)
        assert row.excess_risk == pytest.approx(cost.mean(), abs=4 * cost.std() / 200)


def test_rows_do_not_depend_on_workers_or_on_the_other_methods():
    alone = race(P, [40, 300], 2, ["kernel"], seed=3).run()
    together = race(P, [300, 40], 2, ["histogram", "kernel"], seed=3, n_jobs=2).run()
    kernel = together[together["method"] == "kernel"].reset_index(drop=True)
    pd.testing.assert_frame_equal(alone, kernel, check_exact=True)
    assert alone["sample_seed"].nunique() == 4


def test_small_sizes_come_first_and_slow_methods_stop():
    chunks = list(study := race(P, [2, 3, 4, 50_000], 2, ["histogram", "neighbours"]))
    assert len(chunks) == len(study)
    assert [chunk["n"].tolist() for chunk in chunks[:3]] == [[2, 2], [3, 3], [4, 4]]
    assert set(pd.concat(chunks).query("n == 50_000")["method"]) == {"histogram"}


def test_the_histograms_schedule_gives_its_guaranteed_rate():
    Q = MarginDistribution(alpha=2, gamma=0.5, d=3)
    s = METHODS["histogram"].factory(Q, 1000).s
    assert s**Q.beta == pytest.approx(1000 ** -(2.5 * 3.75 / (2.5 * 4 + 3 * 3.75)))
    assert {method.guarantee for method in METHODS.values()} <= set(RATES)


@pytest.mark.parametrize(
    "options",
    [
        {"ns": []},
        {"ns": 100},
        {"ns": [0]},
        {"ns": [10, 10**9]},
        {"repeats": 0},
        {"methods": []},
        {"methods": "svm"},
        {"methods": ["forest"]},
        {"seed": -1},
        {"n_jobs": 0},
    ],
)
def test_bad_arguments_are_refused_before_the_race_starts(options):
    with pytest.raises(core.InputError, match=f"{next(iter(options))} must"):
        race(P, **options)


def made_up(ns, risks):
    rows = pd.DataFrame({"method": "m", "n": ns, "excess_risk": risks})
    return rows.assign(repeat=rows.groupby("n").cumcount())


def test_means_and_slopes_of_a_known_curve():
    rows = made_up([100, 100, 10_000, 10_000, 10**6], [0.1, 0.3, 0.01, 0.03, 0.5])
    means = race_means(rows)
    assert means["std_error"][:2].tolist() == pytest.approx([0.1, 0.01])
    assert means["high"].tolist() == pytest.approx([0.3, 0.03, 0.5])
    (slope,) = race_slopes(rows).itertuples()
    assert (slope.slope, slope.n_max, slope.sizes) == (pytest.approx(0.5), 10_000, 2)


def test_partial_rows_and_zero_risks_give_no_nan():
    rows = made_up([10, 20, 40] * 2, [0.2, 0.1, 0, 0.2, 0.1, 0])
    for count in range(7):
        assert not race_means(rows[:count]).drop(columns="std_error").isna().any(axis=None)
        slopes = race_slopes(rows[:count])
        assert slopes["low"].tolist() == pytest.approx([1] if count > 4 else [])
    assert race_slopes(pd.DataFrame()).empty


def test_intervals_cover_the_slope_of_a_bent_curve_with_skewed_risks():
    ns, rng = np.array([30, 125, 500, 2000]), np.random.default_rng(0)
    curve = ns**-0.5 + 0.02
    truth = -np.polyfit(np.log(ns), np.log(curve), 1)[0]
    rows = made_up(np.tile(ns, 8 * 500), np.tile(curve, 8 * 500) * rng.gamma(3, size=16_000))
    slopes = race_slopes(rows.assign(method=np.arange(500).repeat(32).astype(str)))
    assert 0.94 < np.mean((slopes["low"] < truth) & (truth < slopes["high"])) < 0.99


def test_a_slope_ends_where_the_test_points_stop_resolving_the_risk():
    rows = made_up([10, 20, 40, 80] * 2, [0.2, 0.1, 0.001, 0.003, 0.2, 0.1, 0, 0.003])
    rows["std_error"] = 0.001
    assert race_means(rows)["resolved"].tolist() == [True, True, False, True]
    (slope,) = race_slopes(rows).itertuples()
    assert (slope.slope, slope.n_max) == (pytest.approx(1), 20)


def ranked(risks, **columns):
    rows = (made_up(50, one).assign(method=name, **columns) for name, one in risks.items())
    return race_ranking(pd.concat(rows))


def test_a_ranking_compares_on_the_same_samples():
    risks = {"close": [0.3, 0.1, 0.3], "steady": [0.11, 0.43, 0.11], "best": [0.1, 0.4, 0.1]}
    rows = pd.concat(made_up(50, one).assign(method=name) for name, one in risks.items())
    alone = made_up([100], [0.01]).assign(method="steady")
    ranking = race_ranking(pd.concat([rows, alone]))
    assert ranking[["method", "n", "behind"]].to_numpy().tolist() == [
        ["best", 50, False],
        ["steady", 50, True],
        ["close", 50, False],
    ]


@pytest.mark.parametrize(
    ("best", "other", "verdict"),
    [
        ([0.00026, 0.00058, 0.0027, 0.0044], [0.027, 0.0116, 0.027, 0.0064], "behind"),
        ([0.1, 0.2, 0.3, 0.4], [0.102, 0.197, 0.305, 0.399], "level"),
        ([0.1, 0.2, 0.3, 0.4], [0.4, 0.3, 0.2, 0.101], "too few samples"),
        ([0.001], [0.4], "too few samples"),
        ([0, 0, 0], [0, 0, 0], "level"),
        ([0, 0, 0], [0.01, 0.2, 0.03], "behind"),
        ([0, 0, 0], [0, 0.2, 0], "too few samples"),
    ],
)
def test_a_ranking_tells_behind_from_level_and_from_too_few_samples(best, other, verdict):
    assert ranked({"best": best, "other": other})["verdict"].tolist() == ["first", verdict]


def test_risks_that_the_test_points_miss_are_not_called_level():
    assert ranked({"a": [0, 0], "b": [0, 0]}, std_error=1e-4)["verdict"][1] == "unresolved"


def test_the_interval_of_a_ratio_covers_the_truth():
    rng = np.random.default_rng(0)
    covered = []
    for _ in range(60):
        difficulty = rng.gamma(3, size=6)
        risks = {
            name: scale * difficulty * rng.gamma(4, size=6) for name, scale in ((0, 1), (1, 9))
        }
        _, second = ranked(risks).itertuples()
        covered.append(second.ratio_low < 9 < second.ratio_high)
    assert 0.85 < np.mean(covered) < 1


def test_a_study_that_was_not_run_is_named_as_the_mistake():
    with pytest.raises(core.InputError, match=r"run\(\) first"):
        race_means(race(P))


def test_regions_integrate_to_their_risks():
    centres = np.linspace(-1, 1, 301)[1::2]
    signal = 2 * P.eta([(a, b) for a in centres for b in centres]).reshape(150, 150) - 1
    rows = decision_regions(P, 80, ["tree", "kernel"], seed=4, pixels=150).run()
    for row in rows.itertuples():
        on_pixels = np.mean(np.abs(signal) * (row.labels * signal < 0))
        assert row.excess_risk == pytest.approx(on_pixels, rel=0.1)
    tree = METHODS["tree"].factory(P, 80).fit(*P.sample(80, 4))
    assert rows["excess_risk"][0] == excess_risk(P, tree).value
