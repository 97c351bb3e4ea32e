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
from margin_lab import cli as _launch
from tests.test_notebook import run_notebook


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_both_packages(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        config = tomllib.loads(archive.read("margin_lab/_app/.streamlit/config.toml").decode())
    packages = {name.split("/")[0] for name in names if ".dist-info/" not in name}
    assert packages == {"core", "margin_lab"}
    assert not [name for name in names if "__pycache__" in name]
    files = [ROOT / "home.py", *(ROOT / "pages").glob("*.py")]
    needed = {file.relative_to(ROOT).as_posix() for file in files if file.suffix != ".pyc"}
    assert {f"margin_lab/_app/{name}" for name in needed} <= set(names)
    assert config["browser"]["gatherUsageStats"] is False


@pytest.fixture(scope="module")
def site(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-compile"]
    subprocess.run([*install, f"--target={folder}", wheel], check=True, capture_output=True)
    # Python and numba take a cache for a source of the same time and size, and compile no more.
    for installed in list((folder / "core").rglob("*.py")):
        source = ROOT / installed.relative_to(folder).as_posix().removeprefix("margin_lab/_app/")
        shutil.copystat(source, installed)
        for cached in source.parent.glob(f"__pycache__/{source.stem}.*"):
            (target := installed.with_name("__pycache__")).mkdir(exist_ok=True)
            with suppress(FileNotFoundError):  # Another test's process may be writing it.
                shutil.copy(cached, target)
    return folder


def environment(site):
    return {"PYTHONPATH": str(site)}


def test_the_installed_command_serves_pages_and_frames_and_takes_flags(site, tmp_path, visiting):
    with (site / "margin_lab" / "_app" / "pages" / "histogram.py").open("a") as page:
        page.write("import os; print('lessons in', os.environ['MARGIN_LAB_LESSONS'], flush=True)\n")
    (tmp_path / "mine").mkdir()
    command = [str(site / "bin" / "margin-lab"), "--lessons", "mine"]

    async def scene(visitor):
        async with visit(visitor.url, "histogram"):
            return await visitor.frame("margins")

    with serve(command=command, base_path="my/lab", cwd=tmp_path, env=environment(site)) as server:
        assert visiting(server.url, scene)["charts"]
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
        _launch.main()
    assert "must name a folder" in capsys.readouterr().err
