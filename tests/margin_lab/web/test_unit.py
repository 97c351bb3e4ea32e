"""Runs the script's unit tests, in the folder ``unit``, with Node.js."""

import shutil
import subprocess
from pathlib import Path

import pytest

FILES = sorted(Path(__file__).with_name("unit").glob("*.test.js"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_in_node(file, unavailable):
    node = shutil.which("node")
    if node is None:
        unavailable("Node.js is not on PATH. The script's unit tests need version 18 or newer.")
    result = subprocess.run([node, "--test", file], capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
