import re
import signal
import subprocess
import sys
import time
from itertools import count

import pandas as pd
import pytest

from core._figure3_command import main
from core.studies.figure3 import Figure3Setting, figure3_study
from core.studies.parallel import run_tasks

SETTING = Figure3Setting(ns=(10,), ps=(3, 9), repetitions=60)


@pytest.fixture(scope="module")
def serial():
    study = figure3_study(SETTING)
    assert len(study) > 2
    return study.run()


def test_two_processes_give_the_same_rows(serial):
    pd.testing.assert_frame_equal(figure3_study(SETTING, n_jobs=2).run(), serial, check_exact=True)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_endless_tasks_are_taken_lazily_and_stop_quietly(n_jobs):
    results = run_tasks(pow, ((k, 2) for k in count()), n_jobs=n_jobs)
    assert [next(results) for _ in range(5)] == [0, 1, 4, 9, 16]
    results.close()
    assert list(results) == []


def test_without_dask_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[dask\]"'):
        run_tasks(pow, [], scheduler="tcp://127.0.0.1:0")


def test_the_command_overwrites_only_when_told_to(tmp_path, capsys):
    output = tmp_path / "rows.csv"
    output.write_text("precious")
    arguments = ["--output", str(output), "--repetitions", "1", "--jobs", "1", "--seed", "5"]
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    assert "--overwrite" in capsys.readouterr().err
    assert output.read_text() == "precious"
    assert main([*arguments, "--overwrite"]) == 0
    expected = figure3_study(Figure3Setting(repetitions=1), seed=5).run()
    pd.testing.assert_frame_equal(pd.read_csv(output), expected)


def test_the_command_draws_an_offline_figure_and_spares_an_older_one(tmp_path, capsys):
    output, page = tmp_path / "rows.csv", tmp_path / "rows.html"
    page.write_text("precious")
    arguments = ["--output", str(output), "--repetitions", "1", "--jobs", "1"]
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    assert "rows.html exists" in capsys.readouterr().err
    assert page.read_text() == "precious"
    assert not output.exists()
    with pytest.raises(SystemExit, match="2"):
        main(["--output", str(page), "--overwrite"])
    assert main([*arguments, "--overwrite"]) == 0
    text = page.read_text(encoding="utf-8")
    assert "Design 4" in text
    assert not re.search(r"<script[^>]*\ssrc=", text)


def test_the_command_reports_a_folder_that_is_missing(tmp_path, capsys):
    assert main(["--output", str(tmp_path / "missing" / "rows.csv"), "--jobs", "1"]) == 1
    assert "missing" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_an_interrupted_command_keeps_its_finished_rows(tmp_path):
    output = tmp_path / "rows.csv"
    # A shell that starts the tests in the background has them ignore SIGINT.
    code = (
        "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from core._figure3_command import main; sys.exit(main())"
    )
    command = [sys.executable, "-c", code, "--full", "--jobs", "1", "--output", output]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            while process.poll() is None and not (output.exists() and output.stat().st_size):
                time.sleep(0.05)
            process.send_signal(signal.SIGINT)
            message = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 130
    assert "Traceback" not in message
    rows = pd.read_csv(output)
    assert len(rows) > 0
    assert rows.notna().all(axis=None)
    assert output.with_suffix(".html").exists()
