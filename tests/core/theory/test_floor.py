"""The floor, against the reference values and its exponent."""

import json

import numpy as np
import pytest

import core
from tests.paths import REFERENCE_FOLDER

REFERENCE = json.loads((REFERENCE_FOLDER / "plug_in.json").read_text("utf-8"))


def test_reference_values():
    for row in REFERENCE["floor"]:
        setting = {name: row[name] for name in ("n", "alpha", "gamma", "d")}
        assert core.minimax_floor(**setting) == pytest.approx(row["value"], rel=1e-3)
        assert pytest.approx(row["K"], rel=0.02) == core.hardest_slalom(**setting).K


@pytest.mark.parametrize("setting", [(1, 1, 2), (0.4, 0, 2), (2, 0.5, 3)])
def test_the_floor_falls_with_its_exponent(setting):
    early, late = (core.minimax_floor(n, *setting) for n in (10**11, 10**14))
    assert np.log10(early / late) / 3 == pytest.approx(core.floor_exponent(*setting), abs=1e-3)
