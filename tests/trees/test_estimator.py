import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import check_estimator

from core.classifiers.tree.pruned import PrunedTree
from core.theory.penalties import MinimumPenalty


@pytest.mark.parametrize(
    "tree", [PrunedTree(), PrunedTree(MinimumPenalty(), criterion="misclassification")], ids=str
)
def test_scikit_learn_conventions(tree):
    results = check_estimator(tree, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize(
    ("X", "y", "label"),
    [
        ([[0.3]], [-1], -1),
        ([[0.3]], [1], 1),
        ([[0], [1], [2]], ["a", "a", "a"], "a"),
        ([[5, 5]] * 4, [0, 1, 0, 1], 1),
        ([[5, 5]] * 3, [0, 1, 0], 0),
    ],
)
def test_samples_with_nothing_to_split_give_the_root(X, y, label):
    tree = PrunedTree().fit(X, y)
    assert (tree.n_leaves_, tree.penalty_, tree.variables_.size) == (1, 0, 0)
    assert tree.predict(X).tolist() == [label] * len(X)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("penalty", -0.1),
        ("penalty", np.nan),
        ("penalty", "cv"),
        ("cv", 1),
        ("cv", 2.5),
        ("criterion", "entropy"),
        ("max_depth", -1),
        ("random_state", -1),
    ],
)
def test_bad_parameters_are_named(name, value):
    with pytest.raises(ValueError, match=f"{name} must be .*; got {value!r}"):
        PrunedTree(**{name: value}).fit([[0], [1]], [0, 1])


def test_a_step_is_what_refitting_gives_and_leaves_the_original_alone(tied_sample):
    X, y = tied_sample(4, 200)
    tree = PrunedTree().fit(X, y)
    before = tree.step_, tree.predict(X).tolist()
    for step in range(len(tree.path_)):
        subtree = tree.at_step(step)
        assert (clone(subtree).fit(X, y).apply(X) == subtree.apply(X)).all()
    assert (tree.step_, tree.predict(X).tolist()) == before
    with pytest.raises(ValueError, match="step must be an integer from 0 to"):
        tree.at_step(len(tree.path_))
    with pytest.raises(NotFittedError):
        PrunedTree().at_step(0)


def test_boxes_cover_the_space_and_agree_with_predictions():
    rng = np.random.default_rng(0)
    X, queries = rng.normal(size=(2, 300, 4))
    tree = PrunedTree(0).fit(X, np.where(X[:, 0] * X[:, 2] > rng.normal(size=300), 1, -1))
    boxes, nodes = tree._boxes(), tree.nodes_
    inside = ((queries[:, None] > boxes.lower) & (queries[:, None] <= boxes.upper)).all(axis=2)
    assert (inside.sum(axis=1) == 1).all()
    assert (boxes.labels[inside.argmax(axis=1)] == tree.predict(queries)).all()
    lower, upper = nodes.bounds()
    rows = ((X[:, None] > lower) & (X[:, None] <= upper)).all(axis=2).sum(axis=0)
    assert (rows == nodes.negatives + nodes.positives).all()


def test_only_the_informative_variables_are_reported():
    X = np.random.default_rng(0).normal(size=(300, 9))
    assert PrunedTree().fit(X, (X[:, 7] > 0) & (X[:, 2] > 0)).variables_.tolist() == [2, 7]
