"""A rule that is added as one file appears on the curves page and in the race.

The file goes into a copy of `core`. A new interpreter then builds the frames from their links, as
a worker does, and so nothing can have registered the rule.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import core
import margin_lab

RECORD = '''
"""The rule that gives every point the sample's majority label."""

import numpy as np
import pandas as pd
from scipy.stats import binom
from sklearn.dummy import DummyClassifier

from ..exact_curve import ExactCurve
from ..method import Method, fixed_factory


def majority_curve(P, ns):
    cost_of_minus, cost_of_plus = P.totals
    positive_share = (1 + cost_of_minus - cost_of_plus) / 2
    says_minus = binom.cdf(np.array(ns) // 2, ns, positive_share)
    risks = says_minus * cost_of_minus + (1 - says_minus) * cost_of_plus
    return pd.DataFrame({"n": ns, "excess_risk": risks})


RECORDS = (
    Method(
        key="majority",
        name="Majority label",
        factory=fixed_factory(DummyClassifier(strategy="most_frequent")),
        exact_curve=ExactCurve(compute=majority_curve, phrase="the majority label"),
        colour="#123456",
    ),
)
'''

BUILD_FRAMES = """
import json

import core
from margin_lab.frames.drawing import to_json
from tests.margin_lab.views.every import frame_key_of

race = frame_key_of("/curves?view=race&methods=histogram,majority&race_n=125&repeats=20")
rows = race.study().run()
P = frame_key_of("/curves").reports()[0].P
means = core.race_means(rows).query("method == 'majority'")
exact = core.exact_learning_curve(P, means["n"], rule="majority")
found = {
    "curves": json.loads(to_json(frame_key_of("/curves").frame())),
    "race": json.loads(to_json(race.frame(rows))),
    "default_race": core.race(P, ns=[20], repeats=1).run()["method"].tolist(),
    "errors_apart": ((means["excess_risk"].values - exact["excess_risk"].values)
        / means["std_error"].values).tolist(),
}
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    root = tmp_path_factory.mktemp("new_rule")
    shutil.copytree(Path(core.__file__).parent, root / "core")  # With its compiled kernels.
    folder = root / "core" / "rules" / "majority"
    folder.mkdir()
    (folder / "record.py").write_text(RECORD, encoding="utf-8")
    search_path = os.pathsep.join([str(root), str(Path(margin_lab.__file__).parents[1])])
    result = subprocess.run(
        [sys.executable, "-c", BUILD_FRAMES],
        cwd=root,
        env=os.environ | {"PYTHONPATH": search_path},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def traces(chart):
    return {trace["name"]: trace for trace in chart["data"] if trace.get("name")}


def test_it_is_on_the_curves_page(found):
    for chart in found["curves"]["charts"]:
        assert {"histogram", "neighbours", "window", "majority"} <= set(traces(chart))
        assert traces(chart)["majority"]["marker"]["color"] == "#123456"
    assert "for the majority label" in found["curves"]["sentence"]


def test_it_is_in_the_race(found):
    assert found["default_race"] == [*core.METHODS, "majority"]
    assert traces(found["race"]["charts"][0])["Majority label"]["line"]["color"] == "#123456"
    assert "Majority label is next" in found["race"]["sentence"]


def test_the_race_measures_what_its_curve_says(found):
    assert found["errors_apart"] == pytest.approx([0, 0, 0], abs=4)
