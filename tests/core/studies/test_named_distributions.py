"""Studies over several named distributions give what each distribution gives alone."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import core
from core import MarginDistribution

FAMILY = {"sharp": MarginDistribution(gamma=0.5), "flat": MarginDistribution(gamma=2)}
NAMES = ["distribution_name", "parameter", "parameter_value"]


def race(P, methods=("histogram", "partitioning")):
    return core.race(P, ns=[30, 120], repeats=3, methods=iter(methods))


def part(table, name):
    return table[table["distribution_name"] == name].drop(columns=NAMES).reset_index(drop=True)


@pytest.mark.parametrize(
    "summary", [pd.DataFrame, core.race_means, core.race_slopes, core.race_ranking]
)
def test_each_distribution_gets_its_own_race(summary):
    together = summary(race(FAMILY).run())
    for name, P in FAMILY.items():
        pd.testing.assert_frame_equal(part(together, name), summary(race(P).run()))


def test_every_unfinished_race_has_summaries_and_charts():
    rows = race(FAMILY).run()
    for count in (0, 1, 5, 13, len(rows)):
        assert len(core.race_slopes(rows[:count])) <= 4
        core.plot.measured_slopes(rows[:count]).to_json()
    names = [trace.name for trace in core.plot.race(rows).data if trace.name]
    assert names[::2] == ["Histogram rule, sharp", "Histogram rule, flat"]


def test_curves_are_the_exact_and_the_simulated_ones():
    ns, stump = [30, 100, 1000], DecisionTreeClassifier(max_depth=1)
    rules = {"cells": "histogram", "stump": stump}
    rows = core.learning_curves(FAMILY, ns, rules, seed=3, repeats=3).run()
    for name, P in FAMILY.items():
        exact = core.exact_learning_curve(P, ns)["excess_risk"]
        simulated = core.simulated_learning_curve(P, ns, stump, seed=3, repeats=3).run()
        assert part(rows, name)["excess_risk"].tolist() == [*exact, *simulated["excess_risk"]]
        cells, stumps = part(core.measured_slopes(rows), name).itertuples()
        slope = -np.polyfit(np.log(ns), np.log(exact), deg=1)[0]
        assert [cells.low, cells.slope, cells.high] == pytest.approx([slope] * 3)
        assert cells.guarantee == core.rate_exponents(1, P.gamma, 2)["histogram"]
        assert stumps.high == core.simulated_slopes(simulated)["high"][0] > stumps.slope
        assert np.isnan(stumps.guarantee)


@pytest.mark.parametrize(
    ("changes", "parameter"),
    [
        ({"d": 3}, "d"),
        ({"boundary": replace(core.Line(), offset=0.5)}, "boundary.offset"),
        ({"alpha": 2, "gamma": 2}, None),
        ({"boundary": core.Circle()}, None),
        ({}, None),
    ],
)
def test_a_parameter_is_named_only_if_it_alone_varies(changes, parameter):
    family = {1: MarginDistribution(), 2: MarginDistribution(**changes)}
    assert next(iter(race(family))).iloc[0].get("parameter") == parameter


@dataclass
class Hidden(core.Distribution):
    """Its repr shows neither the level of η nor the spread of x."""

    level: float = field(default=0.9, repr=False)
    spread: float = field(default=1.0, repr=False)
    d = 2

    def sample(self, n, seed=0):
        rng = np.random.default_rng(seed)
        X = self.spread * rng.uniform(-1, 1, (n, 2))
        return X, np.where(rng.random(n) < self.eta(X), 1, -1)

    def eta(self, X):
        return np.where(np.asarray(X)[:, 0] > 0, self.level, 1 - self.level)

    def bayes_risk(self):
        return 1 - self.level


@pytest.mark.parametrize("other", [Hidden(level=0.8), Hidden(spread=0.5)])
def test_two_distributions_with_one_repr_or_one_name_are_not_pooled(other):
    def joined(first, second):
        methods = [DecisionTreeClassifier()]
        studies = [core.race(P, [20], 2, methods, seed) for seed, P in enumerate([first, second])]
        return pd.concat([study.run() for study in studies])

    assert repr(other) == repr(Hidden())
    assert core.race_means(joined(Hidden(), Hidden()))["repeats"].tolist() == [4]
    for pair in [(Hidden(), other), ({"mine": Hidden()}, {"mine": other})]:
        with pytest.raises(core.InputError, match="different distributions"):
            core.race_means(joined(*pair))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: race({}), "empty"),
        (lambda: race(list(FAMILY.values())), "need names"),
        (lambda: race({np.nan: MarginDistribution()}), "text or a finite number"),
        (lambda: race({"a": 1}), "P must be"),
        (lambda: race(FAMILY | {"mine": Hidden()}), "On the distribution 'mine': The method"),
        (lambda: core.learning_curves(FAMILY, [10], ["kernel"]), "rule must be one of"),
        (lambda: core.learning_curves(FAMILY, [10], [core.RULES["kernel"]]), "no learning curve"),
        (lambda: core.learning_curves(FAMILY, [10], "tree"), "rules must list"),
        (lambda: core.learning_curves(FAMILY, []), "ns must"),
        (lambda: core.measured_slopes(race(FAMILY)), "Call its run"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(core.InputError, match=message):
        call()
