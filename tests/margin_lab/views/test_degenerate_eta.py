"""A typed η without a boundary, or without a signal, gives every view a frame."""

import json
import re

import pytest

import core
from core.rules.plug_in.kernel_rule import KernelRule
from tests.margin_lab.views.every import ADDRESSES, frame_key_of, rows_of

DEGENERATE = ["0.5", "0", "1", "0.7", "where(x1>0,0.5,0.1)"]
TYPED = {
    name: f"{address}&boundary=formula"
    for name, address in ADDRESSES.items()
    if name != "curves-exact"  # Its own tests try these.
    and ("boundary", "spline") in frame_key_of(f"{address}&boundary=spline").values
}


@pytest.mark.parametrize("eta", DEGENERATE)
def test_every_view_has_something_to_say(eta):
    for name, address in TYPED.items():
        frame_key = frame_key_of(f"{address}&eta={eta}&n=50")
        frame = json.loads(frame_key.build(rows_of(frame_key)))
        assert "refusal" not in frame, name
        words = frame.get("unavailable") or frame["sentence"]
        # A power of ten that small is rounding, where the truth is 0.
        assert not re.search(r"\b(nan|inf)\b|10⁻(¹[⁵-⁹]|[²³][⁰¹²³⁴-⁹])", words), name


def test_risks_that_are_0_are_exactly_0():
    coin, sure = map(core.CustomDistribution.from_formula, ("0.5", "1"))
    assert core.excess_risk(coin, KernelRule().fit(*coin.sample(20))) == core.Risk(0)
    assert sure.bayes_risk() == 0
