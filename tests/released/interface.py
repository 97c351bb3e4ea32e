"""What a program can observe of `core`. `2446a9b.json` is this module's output at that release."""

import dataclasses
import inspect
import io
import json

import numpy as np
import pandas as pd

import core


def parameters(thing):
    """Name, kind and default of each parameter."""
    return [
        [one.name, one.kind.name, None if one.default is one.empty else repr(one.default)]
        for one in inspect.signature(thing).parameters.values()
    ]


def members(thing):
    """The public names that the project gives an object, leaving out its libraries' own."""
    kind = thing if isinstance(thing, type) else type(thing)
    ours = [base for base in kind.__mro__ if base.__module__.startswith("core")]
    names = {name for base in ours for name in vars(base)} | set(getattr(thing, "__dict__", ()))
    return sorted(name for name in names if not name.startswith("_"))


def signatures():
    found = {}
    for name in core.__all__:
        thing = getattr(core, name)
        if callable(thing):
            found[name] = parameters(thing)
        for member in members(thing) if isinstance(thing, type) else ():
            if inspect.isfunction(method := getattr(thing, member)):
                found[f"{name}.{member}"] = parameters(method)
    return found


def digest(value, depth=0):
    """A result as plain data: fields and columns by name, and numbers by their sums."""
    if isinstance(value, pd.DataFrame):
        return {column: digest(value[column].to_numpy(), depth) for column in value}
    if isinstance(value, dict):
        return {str(key): digest(item, depth) for key, item in value.items()}
    if type(value).__module__.startswith("core"):
        names = [name for name in members(value) if not callable(getattr(value, name, len))]
        if dataclasses.is_dataclass(value) or depth == 0:
            return {name: digest(getattr(value, name), depth + 1) for name in names}
        return dict.fromkeys(names)
    if isinstance(value, tuple):
        return {str(place): digest(item, depth) for place, item in enumerate(value)}
    if isinstance(value, str) or value is None:
        return None
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        return None
    return float(np.abs(array[np.isfinite(array)].astype(float)).sum())


def calls():
    region = core.NoiseRegion((0.5, -0.6), 0.3, 0.6, 4)
    P = core.MarginDistribution(core.Wave(), alpha=1.3, gamma=0.75, noise=(region,))
    plain, design = core.MarginDistribution(), core.QuadrantDesign(p=5)
    X, y = P.sample(300, seed=11)
    rule, tree = core.HistogramRule(0.2).fit(X, y), core.PrunedTree(random_state=0).fit(X, y)
    small = core.Figure3Setting((core.OneShiftDesign(),), (20, 40), (5, 10), 3)

    def race():
        return core.race(P, ns=[40, 80], repeats=2, seed=1).run()

    def path():
        return core.pruning_report(P, tree)

    def figure3():
        return core.figure3_study(small, seed=2).run()

    shapes = core.Line, core.Wave, core.Circle, core.Corner, core.Checker
    designs = core.QuadrantDesign, core.OneShiftDesign, core.TwoShiftDesign, core.SphereDesign
    penalties = core.LinearPenalty, core.MarginPenalty, core.VapnikPenalty, core.MinimumPenalty
    return {
        "distribution": lambda: (P, P.eta(X), P.distance(X), P.bayes_risk()),
        "samples": lambda: tuple(core.MarginDistribution(k(), 0.5).sample(50, 3) for k in shapes),
        "designs": lambda: tuple((k(4), k(4).sample(50, 3), k(4).bayes_risk()) for k in designs),
        "histogram": lambda: (rule, rule.predict(X)),
        "validated": lambda: core.TrainValidateHistogram().fit(X, y),
        "tree": lambda: (tree, tree.predict(X), tree.with_penalty(0.01)),
        "excess_risk": lambda: (core.excess_risk(P, rule), core.excess_risk(P, tree)),
        "design_risk": lambda: core.excess_risk(
            design, core.PrunedTree(0.02).fit(*design.sample(200, 1))
        ),
        "cell_report": lambda: core.cell_report(P, rule),
        "split": lambda: (core.near_far_split(P, 0.2, 0.15), core.split_risks(P, rule, [0.1, 0.3])),
        "pruning_report": path,
        "oracle_report": lambda: core.oracle_report(path(), tree, 0.01),
        "expected": lambda: (
            core.approximation_error(P, 0.2),
            core.expected_excess_risk(P, 300, 0.2),
            core.risk_against_s(P, 300, [0.1, 0.5]),
        ),
        "curve": lambda: tuple(
            (curve := core.exact_learning_curve(plain, [10**3, 10**6], s), core.local_slopes(curve))
            for s in (0.1, "theorem")
        ),
        "profiles": lambda: (core.margin_profile(P, "noise"), core.control_profile(P)),
        "theorem": lambda: (
            theorem := core.HistogramBound(core.margin_constants(P), 2),
            theorem.bound(1e9, 0.1),
            theorem.schedule(1e9),
        ),
        "assumptions": lambda: core.check_assumptions(P),
        "rates": lambda: (core.rate_exponents(1.3, 0.75, 3), core.guarantees(P)),
        "grid": lambda: core.guarantee_grid(P, [0.5, 1], [0.5, 1]),
        "penalties": lambda: tuple((kind(), kind()(3, 100, 10)) for kind in penalties),
        "counting": lambda: (core.count_tree_classes(4, 7), len(core.tree_shapes(5))),
        "race": lambda: (rows := race(), core.race_means(rows), core.race_slopes(rows)),
        "regions": lambda: core.decision_regions(P, 60, ["tree", "kernel"], pixels=8).run(),
        "figure3": lambda: (
            rows := figure3(),
            *(f(rows) for f in (core.figure3_means, core.figure3_lines, core.figure3_decay)),
        ),
        "bridge": lambda: core.bridge_means(core.bridge_study(plain, 60, (12, 20), 2).run()),
        "read_table": lambda: core.read_table(io.StringIO("a;b\n0,5;No\n2;yes\n3;no"), label="b")[
            0
        ],
        "held_out": lambda: core.held_out(X, y, seed=4),
    }


if __name__ == "__main__":
    values = {name: digest(call()) for name, call in calls().items()}
    print(
        json.dumps({"names": core.__all__, "signatures": signatures(), "values": values}, indent=1)
    )
