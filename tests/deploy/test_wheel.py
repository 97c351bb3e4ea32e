"""The wheel holds the whole dashboard, and serves it from outside the checkout."""

import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from contextlib import suppress

import pytest

from harness.client import visit
from harness.server import ROOT, serve
from margin_lab import cli
from tests.test_notebook import run_notebook


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_both_packages_as_the_clone_lays_them_out(wheel):
    with zipfile.ZipFile(wheel) as archive:
        packaged = {name for name in archive.namelist() if ".dist-info/" not in name}
    in_clone = {
        file.relative_to(ROOT).as_posix()
        for package in ("core", "margin_lab")
        for file in (ROOT / package).rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    assert packaged == in_clone


def test_both_scripts_get_the_same_settings_from_streamlit():
    in_clone = (ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8")
    assert (ROOT / "margin_lab" / ".streamlit" / "config.toml").read_text("utf-8") == in_clone
    assert tomllib.loads(in_clone)["browser"]["gatherUsageStats"] is False


@pytest.fixture(scope="module")
def site(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-compile"]
    subprocess.run([*install, f"--target={folder}", wheel], check=True, capture_output=True)
    # Python and numba take a cache for a source of the same time and size, and compile no more.
    for installed in list((folder / "core").rglob("*.py")):
        source = ROOT / installed.relative_to(folder)
        shutil.copystat(source, installed)
        for cached in source.parent.glob(f"__pycache__/{source.stem}.*"):
            (target := installed.with_name("__pycache__")).mkdir(exist_ok=True)
            with suppress(FileNotFoundError):  # Another test's process may be writing it.
                shutil.copy(cached, target)
    return folder


def environment(site):
    return {"PYTHONPATH": str(site)}


def test_the_installed_command_serves_pages_and_frames_and_takes_flags(site, tmp_path, visiting):
    with (site / "margin_lab" / "app.py").open("a") as script:
        script.write("import os\n")
        script.write("print('lessons in', os.environ['MARGIN_LAB_LESSONS'], flush=True)\n")
    (tmp_path / "mine").mkdir()
    command = [str(site / "bin" / "margin-lab"), "--lessons", "mine"]

    async def scenario(visitor):
        async with visit(visitor.url, "histogram"):
            return await visitor.frame("margins")

    with serve(command=command, base_path="my/lab", cwd=tmp_path, env=environment(site)) as server:
        assert visiting(server.url, scenario)["charts"]
        assert f"lessons in {tmp_path / 'mine'}" in server.log()


def test_the_installed_command_exports_a_file(site, tmp_path):
    command = [site / "bin" / "margin-lab-export", "/variables?view=counting&show=count_p"]
    env = os.environ | environment(site)
    subprocess.run([*command, "--output", "a.html"], cwd=tmp_path, env=env, check=True)
    assert "Plotly" in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_the_example_notebook_runs_on_the_installed_package(site, tmp_path):
    assert run_notebook(tmp_path, environment(site)).is_relative_to(site)


def test_a_missing_folder_of_lessons_is_refused(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(sys, "argv", ["margin-lab", "--lessons", str(tmp_path / "none")])
    with pytest.raises(SystemExit):
        cli.main()
    assert "must name a folder" in capsys.readouterr().err
