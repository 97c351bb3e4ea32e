import html
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_html_repr

import core
from core.rules.tree.optimal import optimal_tree_available

MARKUP = "<script>alert(1)</script>"


def follow_printed_rules(text, row):
    """The outcome that a reader reaches by following the printed conditions for one row."""
    depth = 0
    for line in text.splitlines()[2:]:
        indent, name, comparison, threshold, outcome = re.fullmatch(
            r"((?:\|   )*)(\w+) (<=|>) ([^:]+)(?:: (.*))?", line
        ).groups()
        if indent.count("|") == depth and (row[name] > float(threshold)) == (comparison == ">"):
            if outcome:
                return outcome
            depth += 1
    raise AssertionError(f"No printed rule covers {row}.")


def noisy_table(n):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {"dose": rng.integers(40, size=n) / 10, "time": 1_700_000_000 + rng.integers(50, size=n)}
    )
    return X, np.where((X["dose"] > 2) ^ (rng.random(n) < 0.3), "cured", "ill")


@pytest.mark.parametrize("kind", [core.PrunedTree, core.OptimalTree])
def test_following_the_printed_rules_gives_the_predictions_and_counts(kind):
    if kind is core.OptimalTree and not optimal_tree_available():
        pytest.skip("pycontree is not installed")
    X, y = noisy_table(60)
    tree = (kind(penalty=0, max_depth=3) if kind is core.PrunedTree else kind()).fit(X, y)
    assert tree.n_leaves_ > 2
    outcomes = [follow_printed_rules(str(tree), row) for row in X.to_dict("records")]
    leaves, predictions = tree.apply(X), tree.predict(X)
    for outcome, leaf, label in zip(outcomes, leaves, predictions, strict=True):
        labels = y[leaves == leaf]
        assert outcome.startswith(
            f"predict {label} (right on {np.sum(labels == label)} of {len(labels)} row"
        )
    assert f"{np.sum(predictions != y)} errors on 60 training rows" in str(tree)


@pytest.mark.parametrize(
    ("X", "y"), [noisy_table(2000), (np.arange(1500.0)[:, None], np.arange(1500) % 2)]
)
def test_a_large_tree_prints_briefly_and_accounts_for_every_leaf_and_row(X, y):
    tree = core.PrunedTree(penalty=0).fit(X, y)
    text = str(tree)
    assert len(text.splitlines()) <= 26
    assert max(map(len, text.splitlines())) <= 120
    rules = text.replace(",", "")
    hidden = sum(map(int, re.findall(r"(\d+) leaves not shown", rules)))
    assert hidden + rules.count("predict") == tree.n_leaves_ > 100
    assert sum(map(int, re.findall(r"(\d+) rows?\)", rules))) == len(y)


def test_close_thresholds_print_differently():
    X = 1 + np.pi * 1e-9 * np.arange(4)[:, None]
    text = str(core.PrunedTree(penalty=0).fit(X, [0, 1, 0, 1]))
    assert len(set(re.findall(r"<= ([\d.]+)", text))) == 3


@pytest.mark.parametrize("label", [-1, 0, "only"])
def test_a_single_leaf_prints_its_one_prediction(label):
    tree = core.PrunedTree().fit([[0], [1]], [label, label])
    assert str(tree).splitlines()[1:] == [
        "1 leaf, 0 errors on 2 training rows",
        f"always predict {label} (right on 2 of 2 rows)",
    ]


def test_users_text_stays_text_on_one_short_line():
    X = pd.DataFrame({MARKUP: [0, 0, 1, 1], "a\nb\x1b[2J" + "c" * 500: [0, 1, 0, 1]})
    tree = core.PrunedTree(penalty=0).fit(X, ["<b>", "no\r", "no\r", "<b>"])
    lines = str(tree).splitlines()
    assert len(lines) == 8
    assert all(line.isprintable() and len(line) < 120 for line in lines)
    assert MARKUP in lines[2]
    shown = tree._repr_mimebundle_()
    assert shown["text/plain"] == str(tree)
    inside = shown["text/html"].removeprefix("<pre>").removesuffix("</pre>")
    assert "<" not in inside
    assert html.unescape(inside) == str(tree)


def test_scikit_learn_still_shows_the_constructor_call():
    X = pd.DataFrame({MARKUP: [0.0, 1.0]})
    tree = core.PrunedTree(penalty=0.1)
    pipeline = make_pipeline(StandardScaler().set_output(transform="pandas"), tree)
    before = repr(pipeline), str(tree), tree._repr_mimebundle_()["text/plain"]
    pipeline.fit(X, [0, 1])
    assert before == (str(pipeline), repr(tree), str(clone(tree)))
    diagram = estimator_html_repr(pipeline)
    assert "PrunedTree" in diagram
    assert MARKUP not in diagram


def test_nodes_and_the_path_print_briefly():
    tree = core.PrunedTree().fit(*core.MarginDistribution().sample(3000, seed=0))
    nodes, path = tree.nodes_, tree.path_
    assert repr(nodes) == (
        f"<TreeNodes: nodes={2 * tree.n_leaves_ - 1}, leaves={tree.n_leaves_}, "
        f"depth={max(nodes.depth)}, training rows=3000>"
    )
    lines = repr(path).splitlines()
    assert len(lines) <= 13 < len(path)
    assert lines[1].split() == ["leaves", "errors", "penalties", "cv_error", "cv_std_error"]
    assert lines[-1].split()[:3] == [str(len(path) - 1), str(path.leaves[-1]), "0"]
