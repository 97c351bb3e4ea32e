"""The wheel holds the whole dashboard, and serves it from outside the checkout."""

import asyncio
import subprocess
import sys
import tomllib
import zipfile

import pytest

from harness.client import visit
from harness.server import ROOT, serve


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_installs_only_core_with_the_dashboard_inside(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        config = tomllib.loads(archive.read("core/_app/.streamlit/config.toml").decode())
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"core"}
    assert not [name for name in names if "__pycache__" in name]
    assert {"core/_app/ui/style.css", "core/_app/pages/trees.py"} <= set(names)
    assert config["browser"]["gatherUsageStats"] is False


def test_the_installed_command_serves_a_page_and_passes_flags_on(wheel, tmp_path):
    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-compile"]
    subprocess.run([*install, f"--target={site}", wheel], check=True, capture_output=True)
    with (site / "core" / "_app" / "pages" / "histogram.py").open("a") as page:
        page.write("print('the installed copy', flush=True)\n")
    # The kernels are tested elsewhere. Left uncompiled, they keep this test quick.
    env = {"PYTHONPATH": str(site), "NUMBA_DISABLE_JIT": "1"}
    command = [str(site / "bin" / "margin-lab")]

    async def charts(url):
        async with visit(url, "histogram") as client:
            return client.shown("plotly_chart")

    with serve(command=command, base_path="course/lab", cwd=tmp_path, env=env) as server:
        assert asyncio.run(charts(server.url))
        assert "the installed copy" in server.log()
