"""Races of a user's own estimators, on any distribution."""

from dataclasses import replace
from itertools import count

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

import core
from core.plot import style
from core.rules.plug_in.kernel_rule import KernelRule
from core.studies.parallel import run_tasks
from tests.core.plot.pixels import shows

P = core.MarginDistribution(core.Line(0.37, 0.11))
PARABOLA = core.CustomDistribution(lambda X: 0.2 + 0.6 * (X[:, 1] > X[:, 0] ** 2))


def risks(rows, method):
    return rows.loc[rows["method"] == method, "excess_risk"].tolist()


def curves(rows):
    return {one.name: one for one in core.plot.race(rows).data if one.name}


def test_an_estimator_under_a_built_in_key_is_run_and_drawn_as_itself():
    forest = RandomForestClassifier(3, random_state=1)
    rows = core.race(P, [80], 1, {"tree": forest, "ours": "tree"}).run()
    assert not hasattr(forest, "estimators_")
    X, y = P.sample(80, rows["sample_seed"][0])
    expected = core.excess_risk(P, forest.fit(X, y)).value
    assert risks(rows, "tree") == pytest.approx([expected], abs=4 * rows["std_error"][0])
    assert risks(rows, "ours") == [core.excess_risk(P, core.PrunedTree().fit(X, y)).value]
    drawn = curves(rows)
    assert list(drawn) == ["tree", "ours"]
    assert drawn["ours"].line.color == core.METHODS["tree"].colour
    assert drawn["tree"].line.color not in {one.colour for one in core.METHODS.values()}


def test_a_built_in_can_be_rebuilt_as_a_method():
    def scheduled(P, n):
        return core.HistogramRule(
            n ** -(core.rate_exponents(P.alpha, P.gamma, P.d)["histogram"] / P.beta)
        )

    mine = core.Method("mine", "My rule", scheduled, guarantee="histogram", colour="#123456")
    rows = core.race(replace(P, alpha=2, gamma=0.5), [50, 200], 2, [mine, "histogram"]).run()
    assert risks(rows, "mine") == pytest.approx(risks(rows, "histogram"))
    assert curves(rows)["My rule"].line.color == "#123456"


def test_a_script_can_lift_a_cap():
    with pytest.raises(core.InputError, match=r"ns must be at most 4000.*largest_n=None"):
        core.race(P, [4001], 1, ["neighbours"])
    lifted = replace(core.METHODS["histogram"], largest_n=None)
    (row,) = core.race(P, [200_001], 1, {"histogram": lifted, "svm": "svm"}).run().itertuples()
    assert (row.name, row.n) == ("Histogram rule", 200_001)


class Level:
    """As if defined in a notebook: no other process can import it."""

    __module__ = "__main__"

    def fit(self, X, y):
        self.cut = X[:, 1].mean()

    def predict(self, X):
        return 2 * (X[:, 1] > self.cut) - 1


def unseeded():
    search = GridSearchCV(DecisionTreeClassifier(), {"max_depth": [1, 2, 5]})
    return {
        "nested": make_pipeline(StandardScaler(copy=False), ExtraTreeClassifier()),
        "splitter": search.set_params(cv=KFold(2, shuffle=True)),
        "stream": ExtraTreeClassifier(random_state=np.random.RandomState(0)),
        "notebook": Level(),
        "ours": "tree",
    }


def test_unseeded_estimators_give_the_same_rows_on_any_workers(cluster):
    methods = unseeded()
    study = core.race(PARABOLA, [30, 40], 2, methods)
    methods["nested"].set_params(extratreeclassifier__max_depth=1)  # Too late to count.
    rows = study.run()
    assert methods["splitter"].cv.random_state is None
    for workers in ({"n_jobs": 2}, {"scheduler": cluster.scheduler_address}):
        again = core.race(PARABOLA, [30, 40], 2, unseeded(), **workers).run()
        pd.testing.assert_frame_equal(again, rows, check_exact=True)
    assert risks(core.race(PARABOLA, [30, 40], 2, ["tree"]).run(), "tree") == risks(rows, "ours")


def test_a_cluster_does_the_work_and_can_be_stopped(cluster):
    results = run_tasks(pow, ((k, 2) for k in count()), scheduler=cluster.scheduler_address)
    assert [next(results) for _ in range(20)] == [k * k for k in range(20)]
    results.close()
    assert sum(worker.state.executed_count for worker in cluster.workers.values()) >= 20
    setting = core.Figure3Setting(ns=(10,), ps=(3, 30), repetitions=30)
    rows = core.figure3_study(setting, scheduler=cluster.scheduler_address).run()
    pd.testing.assert_frame_equal(rows, core.figure3_study(setting).run(), check_exact=True)


@pytest.mark.parametrize("estimator", [LogisticRegression(), DecisionTreeClassifier()], ids=str)
def test_a_sample_of_one_class_gives_that_class(estimator):
    rows = core.race(P, [1], 6, [estimator]).run()
    labels = [P.sample(1, seed)[1][0] for seed in rows["sample_seed"]]
    X = np.random.default_rng(0).uniform(-1, 1, (200_000, 2))
    signal = 2 * P.eta(X) - 1
    assert set(labels) == {-1, 1}
    expected = [np.maximum(-label * signal, 0).mean() for label in labels]
    assert rows["excess_risk"].tolist() == pytest.approx(expected, abs=0.004)


def test_a_failure_names_its_method_and_sample():
    with pytest.raises(core.InputError, match=r"'k-NN' failed on P.sample\(20, \d+\).*n_neighbors"):
        core.race(P, [20], 1, {"k-NN": KNeighborsClassifier(50)}).run()


@pytest.mark.parametrize("n", [1, 20])
@pytest.mark.parametrize("hook", ["fit", "predict"])
def test_a_fault_of_a_built_in_method_is_no_refusal(monkeypatch, hook, n):
    monkeypatch.setattr(KernelRule, hook, lambda *_: np.empty(0).max())
    for study in (core.race(P, [n], 1, ["kernel"]), core.decision_regions(P, n, ["kernel"])):
        with pytest.raises(ValueError, match=r"'kernel' failed on P\.sample") as fault:
            study.run()
        assert not isinstance(fault.value, core.InputError)


@pytest.mark.parametrize(
    ("Q", "left_out"),
    [
        (PARABOLA, {"histogram"}),
        (core.TwoShiftDesign(3), {"histogram", "tv_histogram", "partitioning"}),
    ],
)
def test_only_methods_that_can_run_enter_by_default(Q, left_out):
    rows = core.race(Q, [20], 1).run()
    assert set(core.METHODS) - set(rows["method"]) == left_out
    assert rows["excess_risk"].between(0, 1 - 2 * Q.bayes_risk()).all()
    for key in left_out:
        with pytest.raises(core.InputError, match="α and γ" if Q is PARABOLA else "cube"):
            core.decision_regions(Q, methods=[key])


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"a": LogisticRegression}, r"write LogisticRegression\(\)"),
        ({"a": StandardScaler()}, "fit and predict"),
        ({3: "tree"}, "must be text"),
        (RandomForestClassifier(), "must list"),
        ([DummyClassifier(), DummyClassifier()], "'DummyClassifier' twice"),
    ],
)
def test_bad_methods_are_refused_before_the_race_starts(methods, message):
    with pytest.raises(core.InputError, match=message):
        core.race(P, methods=methods)


@pytest.mark.parametrize(
    "field", [{"factory": None}, {"largest_n": 0}, {"guarantee": "fast"}, {"colour": "red"}]
)
def test_a_bad_method_names_its_field(field):
    with pytest.raises(core.InputError, match=next(iter(field))):
        replace(core.METHODS["tree"], **field)


def test_names_stay_text_and_no_two_methods_look_alike():
    methods = {f"<b>{k}</b>": "tree" if k < 2 else DummyClassifier() for k in range(9)}
    rows = core.race(P, [10], 1, methods).run()
    drawn = curves(rows)
    assert list(drawn) == [f"&lt;b&gt;{k}&lt;/b&gt;" for k in range(9)]
    assert len({(one.line.color, one.marker.symbol) for one in drawn.values()}) == 9


@pytest.mark.parametrize("Q", [P, core.QuadrantDesign(2, 0.1)], ids=["cube", "design"])
def test_a_map_shows_what_its_rule_says(Q):
    methods = {"scores": LinearRegression(), "ours": "tree"}
    rows = core.decision_regions(Q, 300, methods, pixels=100).run()
    figure = core.plot.decision_regions(Q, rows)
    X, y = Q.sample(300, 0)
    points = X[(np.abs(X) < rows["reach"][0]).all(axis=1)]
    assert len(points) > 290
    for axis, rule in {"x": LinearRegression(), "x2": core.PrunedTree()}.items():
        blue = shows(figure, *points.T, style.POSITIVE_FILL, axis=axis)
        assert np.mean(blue == (rule.fit(X, y).predict(points) > 0)) > 0.95
