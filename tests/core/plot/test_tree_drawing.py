"""The drawing is read as a student would read it, and compared with the tree's predictions."""

import html
import itertools
import re

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer

import core
from core.plot import style, tree_labels
from tests.core.plot.pixels import shows_near

P = core.MarginDistribution(core.Wave())
X, Y = P.sample(300, seed=2)
FULL = core.PrunedTree(penalty=0).fit(X, Y)


def traces(figure):
    return style.parts(figure)["data"]


def spots(figure):
    return style.parts(figure)["layout"]["meta"]["spots"]


def cards(figure):
    """Each node's spot, with the words that are written in its box."""
    words = next(one for one in traces(figure) if one["mode"] == "text")
    written = list(zip(words["x"], words["y"], words["text"], strict=True))
    return [
        spot | {"words": html.unescape(re.sub("</?b>", "", text)).split("<br>")}
        for spot in spots(figure)
        for x, y, text in written
        if spot["key"].startswith("node") and holds(spot, x, y)
    ]


def holds(spot, x, y):
    left, right, bottom, top = spot["box"]
    return left - 0.1 <= x <= right + 0.1 and bottom - 0.1 <= y <= top + 0.1


def forks(figure):
    """For each card's key, the cards that its two lines lead to, the left one first."""
    drawn, found = cards(figure), {}
    for trace in traces(figure):
        if trace["mode"] == "lines" and "fill" not in trace:
            for *ends, _ in np.column_stack([trace["x"], trace["y"]]).reshape(-1, 4, 2):
                left, parent, right = (
                    next((one for one in drawn if holds(one, *end)), None) for end in ends
                )
                assert ends[0][0] < ends[2][0]
                assert ends[0][1] < ends[1][1]
                found[parent["key"]] = left, right, trace["name"]
    return found


def read(draw, rows, says_yes, branch=""):
    """Each row's leaf, found by answering the drawn questions and tapping folded branches."""
    figure = draw(branch)
    lines, leaves = forks(figure), {}

    def follow(card, rows):
        if card["key"] not in lines:
            leaves.update(dict.fromkeys(rows, card))
        elif lines[card["key"]][0] is None:
            leaves.update(read(draw, rows, says_yes, card["value"]))
        else:
            yes = {row for row in rows if says_yes(" ".join(card["words"]), row)}
            follow(lines[card["key"]][0], yes)
            follow(lines[card["key"]][1], rows - yes)

    follow(max(cards(figure), key=lambda card: card["box"][3]), rows)
    return leaves


def by_names(points, names):
    def says_yes(question, row):
        name, _, threshold = question.partition(" ≤ ")
        value = points[row, names.index(name)]
        return value <= float(threshold.replace("−", "-")) if threshold else value == 1

    return says_yes


def test_reading_the_drawing_reaches_every_leaf_and_gives_the_predictions():
    draw = lambda branch: core.plot.tree(FULL, X, branch=branch)  # noqa: E731
    leaves = read(draw, set(range(len(X))), by_names(X, ["x₁", "x₂"]))
    reached = FULL.apply(X)
    assert FULL.n_leaves_ > 40
    for row, card in leaves.items():
        size = np.sum(reached == reached[row])
        assert card["key"] == f"node{reached[row]}"
        assert card["words"] == ["+1" if Y[row] > 0 else "−1", f"{size}/{size}"]


def test_statements_years_and_close_values_read_as_they_predict():
    rng = np.random.default_rng(0)
    table = np.column_stack(
        [rng.integers(2, size=80), rng.integers(2015, 2025, 80), 1e6 + rng.random(80) / 1e4]
    )
    labels = np.array(["died", "lived"])[rng.integers(2, size=80)]
    fitted = core.PrunedTree(penalty=0).fit(table, labels)
    words = {"features": ["sex", "year", "mass"], "statements": {0: "sex is female"}}
    draw = lambda branch: core.plot.tree(fitted, table, branch=branch, **words)  # noqa: E731
    leaves = read(draw, set(range(80)), by_names(table, ["sex is female", "year", "mass"]))
    assert 0 in fitted.variables_
    assert [leaves[row]["words"][0] for row in range(80)] == labels.tolist()
    assert tree_labels.format_threshold(2019.5, np.array([2010, 2029])) == "2019.5"


def test_the_bars_are_the_class_shares():
    figure = core.plot.tree(FULL.at_step(3))
    bar = next(one for one in traces(figure) if one["name"] == "+1 share")
    left, right, *_ = cards(figure)[0]["box"]
    assert (bar["x"][1] - bar["x"][0]) / (right - left) == pytest.approx(np.mean(Y > 0), abs=0.005)


@pytest.mark.parametrize("long_names", [False, True])
def test_nodes_keep_apart_and_inside_the_chart_at_a_legible_size(long_names):
    data = load_breast_cancer()
    fitted = core.PrunedTree(penalty=0).fit(data.data, data.target) if long_names else FULL
    names = {"features": data.feature_names, "classes": data.target_names} if long_names else {}
    for step, branch in itertools.product(range(0, len(fitted.path_), 2), ["", "L", "RL"]):
        figure = core.plot.tree(fitted.at_step(step), branch=branch, **names)
        layout, boxes = style.parts(figure)["layout"], [one["box"] for one in spots(figure)]
        frame = {"box": (*layout["xaxis"]["range"], *layout["yaxis"]["range"])}
        assert all(holds(frame, a, c) and holds(frame, b, d) for a, b, c, d in boxes)
        for a, b in itertools.combinations(boxes, 2):
            assert a[1] < b[0] or b[1] < a[0] or a[3] < b[2] or b[3] < a[2]
        assert min(one["textfont"]["size"] for one in traces(figure) if "textfont" in one) >= 14


def test_an_opened_branch_has_a_way_back_and_a_stale_path_stops_at_its_last_split():
    ways = [one["value"] for one in spots(core.plot.tree(FULL, branch="LR")) if "↑" in one["key"]]
    assert ways == ["L", ""]
    stump = FULL.at_step(1)
    assert stump.n_leaves_ == 2
    assert spots(core.plot.tree(stump, branch="LRLRL")) == spots(core.plot.tree(stump))
    assert cards(core.plot.tree(FULL.at_step(0), branch="R"))[0]["words"][1].endswith("/300")


@pytest.mark.parametrize("branch", ["", "L"])
def test_a_leaf_on_the_map_has_the_key_of_the_node_that_shows_it(branch):
    on_map = spots(core.plot.leaves(P, FULL, X, Y, branch=branch))
    drawn = {card["key"] for card in cards(core.plot.tree(FULL, X, branch=branch))}
    assert drawn <= {spot["key"] for spot in on_map}
    nodes = FULL.nodes_
    for point in X:
        way = [0]
        while nodes.left[node := way[-1]] >= 0:
            way.append(nodes.left[node] + (point[nodes.column[node]] > nodes.threshold[node]))
        keys = [f"node{node}" for node in way]
        shown = [key for key in keys if key in drawn] or keys
        under = [
            one for one in on_map if (np.reshape(one["box"], (2, 2)).T - point).prod(0).max() < 0
        ]
        smallest = min(under, key=lambda one: np.diff(one["box"])[::2].prod())
        assert smallest["key"] == shown[-1]


def test_the_leaves_tell_their_counts_and_costs():
    fitted = FULL.at_step(4)
    sample, _ = P.sample(200_000, seed=9)
    signal = 2 * P.eta(sample) - 1
    loss = np.abs(signal) * (fitted.predict(sample) != np.sign(signal))
    costs = np.bincount(fitted.apply(sample), loss) / len(sample)
    told = spots(core.plot.rule(P, fitted))
    assert len(told) == fitted.n_leaves_
    for spot in told:
        node, labels = int(spot["key"][4:]), Y[fitted.apply(X) == int(spot["key"][4:])]
        plus, minus, vote, cost = re.findall(": (.*)", spot["text"])
        assert (int(plus), int(minus)) == (np.sum(labels > 0), np.sum(labels < 0))
        assert vote == ("+1" if labels.sum() >= 0 else "−1")
        assert float(cost) == pytest.approx(costs[node], rel=0.05, abs=2e-4)
    root = core.node_report(P, fitted).iloc[0]
    assert root["cost"] == pytest.approx(core.excess_risk(P, fitted).value)


@pytest.mark.parametrize("step", range(1, len(FULL.path_)))
def test_the_dotted_branches_are_those_that_the_next_step_removes(step):
    now, after = FULL.at_step(step), FULL.at_step(step - 1)
    leaves, merged = now.apply(X), after.apply(X)
    goes = np.array([len(set(leaves[merged == one])) > 1 for one in merged])
    figure = core.plot.tree(now, X)
    on_map = core.plot.leaves(P, now, branch="")
    boxes = {spot["key"]: spot["box"] for spot in spots(on_map)[::-1]}
    boxes |= {spot["key"]: spot["box"] for spot in spots(on_map)[: len(cards(figure))][::-1]}
    for key, (left, _, name) in forks(figure).items():
        inside = goes[(np.reshape(boxes[key], (2, 2)).T[:, None] - X).prod(0).max(1) < 0]
        assert (name == "cut next") == (inside.any() if left is None else inside.all())
    lower, upper = (np.clip(side[merged[goes][0]], -1, 1) for side in after.nodes_.bounds(2))
    assert shows_near(on_map, lower[0], (lower[1] + upper[1]) / 2, style.VIOLET, reach=0.03)


@pytest.mark.parametrize(
    "names",
    [
        [f"a very long name that differs {where} in the middle of it all" for where in "ABC"],
        [f"{'x' * 40}{a}{'y' * 40}{b}{'z' * 40}" for a in "12" for b in "12"],
        ["same", "same", "same "],
    ],
)
def test_shortened_names_stay_distinct(names):
    short = tree_labels.shorten_distinctly(names, 30)
    assert len(set(short)) == len(names)
    assert max(map(len, short)) <= 34


def test_the_part_of_a_name_that_differs_is_kept():
    names = [f"mean reading of the {side} sensor in the morning" for side in ("left", "right")]
    left, right = tree_labels.shorten_distinctly(names, 30)
    assert "left" in left
    assert "right" in right


def test_names_stay_text():
    names = {"features": ["<a href=x>", "$x$ %{y}"], "classes": ["<i>no", "&lt;"]}
    for trace in traces(core.plot.tree(FULL.at_step(3), **names)):
        shown = "".join([trace["name"], *trace.get("text", ()), *trace.get("hovertext", ())])
        assert not re.search("[<$%]", re.sub("</?b>|<br>", "", shown))
    assert "<a href=x>" in str(cards(core.plot.tree(FULL.at_step(3), **names)))


@pytest.mark.parametrize("label", [-1, 0, 1])
def test_a_tree_that_saw_one_label_says_it(label):
    fitted = core.PrunedTree().fit(X[:5], [label] * 5)
    assert cards(core.plot.tree(fitted))[0]["words"][0] == ["0", "+1", "−1"][label]
    root = core.node_report(P, fitted).iloc[0]
    assert root["cost"] == pytest.approx(core.excess_risk(P, fitted).value)
    assert root["positives"] == 5 * (label > 0)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"branch": "LX"}, "L and R"),
        ({"features": ["a"]}, "2 names"),
        ({"classes": "ab"}, "two names"),
        ({"fitted": core.PrunedTree()}, "fitted PrunedTree"),
    ],
)
def test_bad_input_is_refused_by_name(given, words):
    with pytest.raises(core.InputError, match=words):
        core.plot.tree(**{"fitted": FULL} | given)
