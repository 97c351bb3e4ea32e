import numpy as np
import pytest

import core
from core.distributions.boundaries import Circle
from core.distributions.designs import DESIGNS, QuadrantDesign
from core.distributions.margin import MarginDistribution
from core.rules.risk import excess_risk
from core.rules.tree.nodes import leaf_boxes
from core.rules.tree.pruned import PrunedTree
from core.rules.tree.pruning_report import oracle_report, pruning_report
from core.theory.penalties import MarginPenalty


@pytest.mark.parametrize(
    "P", [MarginDistribution(Circle(0.6), d=3), *(cls(5) for cls in DESIGNS.values())], ids=str
)
def test_each_row_is_what_that_subtree_gives_alone(P):
    X, y = P.sample(150, seed=2)
    tree = PrunedTree().fit(X, y)
    report = pruning_report(P, tree, points=4096)
    assert report.loc[report["selected"], "leaves"].tolist() == [tree.n_leaves_]
    assert (report["approximation"].diff().dropna() < 1e-12).all()
    for row in report.itertuples():
        subtree = tree.at_step(row.step)
        risk = excess_risk(P, subtree, points=4096)
        assert (row.excess_risk, row.std_error) == pytest.approx(
            (risk.value, risk.std_error), rel=1e-3, abs=1e-6
        )
        assert row.training_error == pytest.approx(1 - subtree.score(X, y))
        if hasattr(P, "box_costs"):
            boxes = leaf_boxes(subtree.nodes_, subtree.n_features_in_)
            least = np.minimum(*P.box_costs(boxes.lower, boxes.upper)).sum()
            assert row.approximation == pytest.approx(least, rel=1e-3, abs=1e-6)


@pytest.mark.parametrize(("label", "risk"), [(1, 0.25), (-1, 0.75), (0, 0.75)])
def test_a_sample_of_one_class_has_one_row(label, risk):
    tree = PrunedTree(0.1).fit([[0, 0], [1, 1]], [label, label])
    report = pruning_report(QuadrantDesign(2, flip=0), tree)
    assert report["excess_risk"].tolist() == pytest.approx([risk])
    assert report["cv_error"].isna().all()


@pytest.mark.parametrize("penalty", [0.02, MarginPenalty(0.2, 0.1, kappa=1.5)])
def test_the_oracle_report_marks_the_minimisers(penalty):
    P = QuadrantDesign(10, flip=0.1)
    X, y = P.sample(400, seed=0)
    tree = PrunedTree().fit(X, y)
    report = pruning_report(P, tree)
    rows = oracle_report(report, tree, penalty)
    assert rows.loc[rows["selected"], "leaves"].item() == PrunedTree(penalty).fit(X, y).n_leaves_
    assert rows.loc[rows["oracle"], "leaves"].item() == P.bayes_leaves
    for flag, column in {"selected": "criterion", "best": "excess_risk"}.items():
        assert rows.loc[rows[flag], column].item() == rows[column].min()
    with pytest.raises(core.InputError, match="this tree's pruning_report"):
        oracle_report(report[1:], tree, penalty)


def test_a_tree_from_another_dimension_is_refused():
    with pytest.raises(core.InputError, match="d = 3 columns; got 2"):
        pruning_report(QuadrantDesign(3), PrunedTree().fit([[0, 0], [1, 1]], [0, 1]))
