"""A server with nowhere to keep its kernels names a remedy, and the remedy works."""

import os
import shutil
import subprocess
import sys
from unittest.mock import Mock

import pytest
import streamlit as st

from harness.server import ROOT
from margin_lab.server import compile_cache
from margin_lab.server.application import app_arguments
from margin_lab.server.early_start import start_fork_server
from margin_lab.workers.fork_server import ForkServer


@pytest.mark.skipif(sys.platform == "win32", reason="Its cache folder does not follow HOME.")
@pytest.mark.parametrize("has_remedy", [False, True])
def test_a_read_only_package_and_home_need_a_cache_folder(tmp_path, has_remedy):
    shutil.copy(compile_cache.__file__, tmp_path)
    blocked = tmp_path / "__pycache__"
    blocked.touch()  # Not even root can make a folder where a file is.
    environment = os.environ | {
        "PYTHONPATH": str(ROOT),
        "HOME": str(blocked),
        "XDG_CACHE_HOME": str(blocked),
        "NUMBA_CACHE_DIR": str(tmp_path / "kernels") if has_remedy else "",
    }
    command = [sys.executable, "-c", "import compile_cache; compile_cache.require_writable()"]
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (result.returncode == 0) is has_remedy, result.stderr
    assert ("NUMBA_CACHE_DIR to a folder" in result.stderr) is not has_remedy


def test_the_server_ends_with_the_message_alone(monkeypatch):
    def refuse():
        raise compile_cache.InputError("Nowhere to write.")

    monkeypatch.setattr(compile_cache, "require_writable", refuse)
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(ForkServer, "start_from_this_process", Mock(side_effect=AssertionError))
    start_fork_server()
    with pytest.raises(SystemExit, match="Nowhere to write"):
        app_arguments(st.get_option)
