"""A class that declares what a built-in declares is treated as the built-in is."""

import ast
import pickle
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import core
from core.distributions.boundaries import BOUNDARIES


@dataclass(frozen=True)
class Rebuilt(core.PlanarDistribution):
    """It forwards the required hooks to ``source``, and declares nothing."""

    source: core.MarginDistribution
    d: int = 2

    def sample(self, n, seed=0):
        return self.source.sample(n, seed)

    def signal(self, x1, x2):
        return self.source.signal(x1, x2)

    def density(self, x1, x2):
        return self.source.density(x1, x2)

    def integrals(self, boxes, any_name=3):
        return self.source.integrals(boxes, any_name)

    def classes(self, boxes):
        return self.source.classes(boxes)

    def outline(self):
        return self.source.outline()


@dataclass(frozen=True)
class OwnCorner(core.Boundary):
    """The default `Corner`, with all that it declares."""

    is_tree = True
    declared_corners = ((-0.23, -0.14),)

    def g(self, x1, x2):
        return np.minimum(x1 + 0.23, x2 + 0.14)

    def g_range(self, boxes):
        return boxes.corner_range(self.g)

    def level(self, t, u):
        return core.Corner().level(t, u)

    def path_parameter(self, u):
        return core.Corner().path_parameter(u)


NOISE = (core.NoiseRegion((0.5, 0.6), depth=0.5),)
BUILT_IN = core.MarginDistribution(core.Corner(), alpha=1.5, gamma=0.5, noise=NOISE)


class WithExponents(Rebuilt):
    declared_exponents = core.MarginExponents(alpha=1.5, gamma=0.5)


class WithLevelSet(Rebuilt):
    level_set = core.LevelSetModel(OwnCorner(), 1.5, 0.5, contrast=0.9, width=0.5, noise=NOISE)


CALLS = {
    "guarantees": core.guarantees,
    "assumptions": core.check_assumptions,
    "constants": core.margin_constants,
    "profile": lambda P: core.margin_profile(P, "noise").table,
    "plug-in slope": core.plug_in_slope,
    "fine histogram": lambda P: core.expected_excess_risk(P, n=10**8, s=0.001),
    "window": lambda P: core.window_risk(P, n=1000, h=0.2),
    "tree": lambda P: core.pruning_report(P, core.PrunedTree(0).fit(*P.sample(200))),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_level_set_gives_the_results_of_the_margin_family(call):
    own, built_in = call(WithLevelSet(BUILT_IN)), call(BUILT_IN)
    if isinstance(built_in, pd.DataFrame):
        pd.testing.assert_frame_equal(own, built_in)
    else:
        assert built_in is not None
        assert own == built_in


def test_exponents_alone_give_the_histogram_its_side_but_no_theorem():
    def race(P):
        return core.race(P, ns=[300], repeats=2, methods=["histogram"], n_jobs=1).run()

    expected = race(BUILT_IN)["excess_risk"].to_numpy()
    assert race(WithExponents(BUILT_IN))["excess_risk"].to_numpy() == pytest.approx(expected, 0.005)
    with pytest.raises(core.InputError, match="does not declare"):
        race(Rebuilt(BUILT_IN))
    with pytest.raises(core.InputError, match="declare a level_set"):
        core.guarantees(WithExponents(BUILT_IN))


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (core.LevelSetModel(OwnCorner(), 1.5, 1, 0.9, 0.5, NOISE), "same distribution as Mine.sig"),
        (core.LevelSetModel(OwnCorner(), 1, 0.5, 0.9, 0.5, NOISE), "same distribution as Mine.den"),
        (core.LevelSetModel("corner", 1.5, 0.5, 0.9, 0.5), "must be a boundary"),
        (core.Corner(), "must be a core.LevelSetModel"),
    ],
)
def test_a_level_set_that_differs_from_its_distribution_is_refused(model, words):
    P = type("Mine", (Rebuilt,), {"level_set": model})(BUILT_IN)
    tree = core.PrunedTree().fit(*P.sample(50))
    for call in (core.guarantees, lambda P: core.excess_risk(P, tree)):
        with pytest.raises(core.InputError, match=words):
            call(P)


@pytest.mark.parametrize("bad", [{"alpha": 0}, {"width": -1}, {"noise": [(0, 0)]}])
def test_a_level_set_with_a_bad_parameter_is_refused(bad):
    good = {"alpha": 1, "gamma": 1, "contrast": 0.9, "width": 0.5}
    with pytest.raises(core.InputError, match=f"^{next(iter(bad))} must"):
        core.LevelSetModel(core.Line(), **good | bad)


def test_no_code_in_core_asks_for_a_built_in_family_or_shape():
    built_in = {"MarginDistribution", *(kind.__name__ for kind in BOUNDARIES.values())}
    found = [
        f"{path}:{node.lineno}"
        for path in Path(core.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "isinstance"
        if built_in & {getattr(part, "id", "") for part in ast.walk(node.args[1])}
    ]
    assert found == []


@pytest.mark.parametrize(
    "P",
    [
        core.MarginDistribution(core.Spline(), noise=NOISE),
        core.CustomDistribution.from_formula("(1 + x1*x2) / 2"),
    ],
)
def test_a_pickle_carries_no_tables(P):
    core.window_risk(P, n=1000, h=0.2)
    pickled = pickle.dumps(P)
    assert b"numpy" not in pickled
    assert pickle.loads(pickled).bayes_risk() == P.bayes_risk()


def test_distributions_print_briefly():
    many_points = core.Spline([(x, x / 3) for x in np.linspace(-1, 1, 200)])
    for P, shown in [
        (core.MarginDistribution(alpha=1 / 3), "alpha=0.333333, gamma=1,"),
        (core.MarginDistribution(many_points), "200 in all"),
        (core.Slalom(K=1000, signs=(1, -1) * 500), "1,000 in all"),
        (core.CustomDistribution(lambda X: 0.3), "CustomDistribution(eta=<lambda>, d=2)"),
        (core.CustomDistribution.from_formula(**core.EXAMPLE_FORMULAS["two_moons"]), "sigmoid"),
        (core.QuadrantDesign(), "QuadrantDesign(p=30, flip=0.3)"),
    ]:
        assert shown in str(P)
        assert len(str(P)) < 200
