"""Built-in boundaries and distributions, rebuilt from outside through the public hooks alone."""

from dataclasses import dataclass, fields
from itertools import product

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.neighbors import KNeighborsClassifier

import core
from core.distributions.boundaries import BOUNDARIES
from core.distributions.boundary_checks import compare_hooks


@dataclass(frozen=True)
class Disc(core.Boundary):
    def g(self, x1, x2):
        return 0.62 - np.hypot(x1, x2)

    def level(self, t, u):
        r = 0.62 - t
        return r * np.cos(2 * np.pi * u), r * np.sin(2 * np.pi * u), r / 2**0.5

    def g_range(self, boxes):
        return boxes.corner_range(self.g)[0], 0.62 - boxes.nearest_to(0, 0)


class Rangeless(core.Boundary):
    def g(self, x1, x2):
        return x2 - 1.2 * x1**2 + 0.6

    def level(self, t, u):
        return 2 * u - 1, 1.2 * (2 * u - 1) ** 2 - 0.6 + t, np.ones_like(u)


class Parabola(Rangeless):
    def g_range(self, boxes):
        return boxes.corner_range(self.g)[0], self.g(np.clip(0, boxes.left, boxes.right), boxes.top)


class Shift(core.Distribution):
    """Design 2, with its default variance."""

    d = 2

    def sample(self, n, seed=0):
        rng = np.random.default_rng(seed)
        y = rng.choice([-1, 1], n)
        return np.column_stack([rng.normal(y > 0, 2**0.5), rng.normal(size=n)]), y

    def eta(self, X):
        return 1 / (1 + np.exp((0.5 - X[:, 0]) / 2))

    def bayes_risk(self):
        return norm.cdf(-0.5 / 2**0.5)


class ExactShift(Shift):
    def box_costs(self, lower, upper):
        def mass_difference(x):
            return norm.cdf(x, 1, 2**0.5) - norm.cdf(x, 0, 2**0.5)

        rest = (norm.cdf(upper[:, 1]) - norm.cdf(lower[:, 1])) / 2
        low, high = lower[:, 0], upper[:, 0]
        positive = mass_difference(np.maximum(high, 0.5)) - mass_difference(np.maximum(low, 0.5))
        return positive * rest, (
            mass_difference(np.minimum(low, 0.5)) - mass_difference(np.minimum(high, 0.5))
        ) * rest


class Halves(core.PlanarDistribution):
    """Line(0, 0) with γ = 0."""

    d = 2

    def sample(self, n, seed=0):
        rng = np.random.default_rng(seed)
        X = rng.uniform(-1, 1, (n, 2))
        return X, np.where(rng.random(n) < self.eta(X), 1, -1)

    def signal(self, x1, x2):
        return 0.9 * np.sign(x2)

    def density(self, x1, x2):
        return np.full(np.shape(x1), 0.25)

    def integrals(self, boxes, any_name=3):
        above = np.maximum(boxes.top, 0) - np.maximum(boxes.bottom, 0)
        return np.array([boxes.height, 0.9 * above, 0.9 * (boxes.height - above)]) * boxes.width / 4

    def classes(self, boxes):
        return boxes.top >= 0, boxes.bottom <= 0

    def outline(self):
        return np.array([-1.0, 1.0]), np.zeros(2)


@pytest.mark.parametrize(
    ("own", "built_in"),
    [
        (core.MarginDistribution(Disc(), 0.5, 2), core.MarginDistribution(core.Circle(), 0.5, 2)),
        (Halves(), core.MarginDistribution(core.Line(0, 0), gamma=0)),
    ],
)
def test_a_rebuilt_planar_distribution_gives_the_same_numbers(own, built_in):
    X, y = own.sample(400)
    rule = core.HistogramRule(0.3).fit(X, y)
    for number in (
        lambda P: P.bayes_risk(),
        lambda P: P.distance(X),
        lambda P: P.eta_grid(8),
        lambda P: core.excess_risk(P, rule).value,
        lambda P: core.split_risks(P, rule, [0.1, 0.2]).to_numpy(),
        lambda P: core.expected_excess_risk(P, 1000, 0.3),
    ):
        assert number(own) == pytest.approx(number(built_in), rel=1e-6)


def test_a_rebuilt_design_gives_the_same_risks():
    tree = core.PrunedTree(0.005).fit(*Shift().sample(300))
    exact = core.excess_risk(core.OneShiftDesign(p=2), tree).value
    risk = core.excess_risk(ExactShift(), tree)
    assert risk.exact
    assert risk.value == pytest.approx(exact)
    estimate = core.excess_risk(Shift(), tree)
    assert estimate.value == pytest.approx(exact, abs=4 * estimate.std_error)


def test_the_default_points_are_no_training_sample():
    nearest = KNeighborsClassifier(1).fit(*Shift().sample(512, seed=0))
    assert nearest.kneighbors(Shift().weighted_points(512, seed=0)[0])[0].min() > 0


def test_a_parabola_is_sampled_in_its_true_proportions():
    X, _ = core.MarginDistribution(Parabola()).sample(20_000)
    assert np.mean(Parabola().g(*X.T) > 0) == pytest.approx(0.6, abs=0.012)
    with pytest.raises(TypeError, match="g_range"):
        Rangeless()


@pytest.mark.parametrize(
    ("base", "hooks", "words"),
    [
        (Parabola, {"g_range": lambda self, boxes: boxes.corner_range(self.g)}, "g_range must"),
        (Parabola, {"level": lambda self, t, u: (u, t, u)}, "at which g = t"),
        (Disc, {"level": lambda self, t, u: (*Disc().level(t, u)[:2], u**0)}, "give the area"),
        (Parabola, {"__hash__": None}, "hashable"),
        (core.Line, {"g": lambda self, x1, x2: x2 - x1**2}, "g_range must"),
        (core.Wave, {"tile": 2.0}, "smaller tile"),
    ],
)
def test_a_boundary_whose_hooks_disagree_is_refused(base, hooks, words):
    with pytest.raises(core.InputError, match=words):
        core.MarginDistribution(type("Mine", (base,), hooks | {"__module__": base.__module__})())


@pytest.mark.parametrize("kind", BOUNDARIES.values())
def test_built_in_boundaries_pass_the_checks_that_they_skip(kind):
    """At the defaults, and with the sliders at all combinations of their ends."""
    compare_hooks(kind())
    sliders = {one.name: one.metadata["slider"] for one in fields(kind) if one.metadata}
    if "at" in sliders:
        sliders["at"] = list(product(sliders["at"], repeat=2))
    for values in product(*sliders.values()):
        compare_hooks(kind(**dict(zip(sliders, values, strict=True))))


def test_any_class_may_skip_the_checks_but_its_subclasses_do_not():
    class Unchecked(Parabola, check_hooks=False):
        def g_range(self, boxes):
            return boxes.corner_range(self.g)

    core.MarginDistribution(Unchecked())
    with pytest.raises(core.InputError, match="g_range must"):
        core.MarginDistribution(type("Child", (Unchecked,), {})())


@pytest.mark.parametrize("name", ["eta", "sample"])
@pytest.mark.parametrize(
    ("base", "arguments"),
    [
        (core.MarginDistribution, ()),
        (core.CustomDistribution, (np.sum,)),
        (core.QuadrantDesign, ()),
    ],
)
def test_an_override_that_the_integrals_would_ignore_is_refused(base, arguments, name):
    with pytest.raises(core.InputError, match=f"overrides {name}.*core.CustomDistribution"):
        type("Mine", (base,), {name: lambda self, X: X})(*arguments)
