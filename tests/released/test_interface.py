"""Programs written against a release keep working. Never edit a snapshot; add the next one."""

import json
from pathlib import Path

import pytest

import core
from tests.released import interface

RELEASED = json.loads(Path(__file__).with_name("2446a9b.json").read_text(encoding="utf-8"))


def flat(digest, path=""):
    if not isinstance(digest, dict):
        return {path: digest}
    return {k: v for key, item in digest.items() for k, v in flat(item, f"{path}/{key}").items()}


def test_every_released_name_is_still_exported():
    assert set(RELEASED["names"]) <= set(core.__all__)


def test_every_released_call_still_binds_as_it_did():
    now = interface.signatures()
    for name, released in RELEASED["signatures"].items():
        positional = [one for one in released if one[1] != "KEYWORD_ONLY"]
        assert now[name][: len(positional)] == positional, name
        assert all(one in now[name] for one in released), name
        added = [one for one in now[name] if one not in released]
        assert all(default is not None for _, _, default in added), name


@pytest.mark.parametrize("name", RELEASED["values"])
def test_released_fields_keep_their_seeded_values(name):
    released, now = (
        flat(RELEASED["values"][name]),
        flat(interface.digest(interface.calls()[name]())),
    )
    assert set(released) <= set(now)
    numbers = {path: value for path, value in released.items() if value is not None}
    assert {path: now[path] for path in numbers} == pytest.approx(numbers, rel=5e-3, abs=1e-6)
