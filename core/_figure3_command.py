"""The command ``margin-lab-figure3``, which runs `figure3_study` and saves its rows and figure."""

import argparse
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ._errors import InputError
from .plot import figure3
from .studies.figure3 import FIGURE3_FULL, FIGURE3_QUICK, figure3_study
from .studies.figure3_summary import figure3_lines, figure3_means
from .studies.study import Study

_INTERRUPTED = 130
"""The shell's exit status for a command that Ctrl+C has ended: 128 + SIGINT."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the study into a CSV file, draw its figure beside it, and return the exit status."""
    parser = _parser()
    options = parser.parse_args(arguments)
    output: Path = options.output
    page = output.parent / f"{output.stem}.html"
    if output.suffix.lower() == page.suffix:
        parser.error(f"--output names the CSV file, and .html is for the figure; got {output}.")
    for path in (output, page):
        if path.exists() and not options.overwrite:
            parser.error(f"{path} exists. Choose another --output, or pass --overwrite.")
    try:
        setting = FIGURE3_FULL if options.full else FIGURE3_QUICK
        if options.repetitions is not None:
            setting = replace(setting, repetitions=options.repetitions)
        study = figure3_study(
            setting, seed=options.seed, n_jobs=options.jobs, scheduler=options.scheduler
        )
    except (InputError, ImportError) as error:
        parser.error(str(error))

    start = time.perf_counter()
    finished: list[pd.DataFrame] = []
    try:
        try:
            _write_rows(study, output, options.overwrite, finished)
        finally:  # Also after an interruption, or an older figure would stand beside new rows.
            if finished:
                rows = pd.concat(finished, ignore_index=True)
                _write_figure(rows, page, options.overwrite)
    except KeyboardInterrupt:
        print(f"\nInterrupted. Any rows that were finished are in {output}.", file=sys.stderr)
        return _INTERRUPTED
    except (OSError, InputError) as error:
        print(f"{parser.prog}: error: {error}", file=sys.stderr)
        return 1
    print(figure3_lines(rows).to_string(index=False, float_format="{:.4f}".format))
    seconds = time.perf_counter() - start
    print(f"Wrote {len(rows):,} rows to {output} and the figure to {page} in {seconds:.1f} s.")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="margin-lab-figure3",
        description="Simulate Figure 3 of Gey and Mary-Huard: the selected penalty against log p.",
    )
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--quick", action="store_true", help="a few seconds' work (the default)")
    size.add_argument("--full", action="store_true", help="the paper's setting")
    parser.add_argument(
        "--repetitions", type=int, help="samples per point, in place of the setting's"
    )
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    parser.add_argument(
        "--jobs", type=int, default=-1, help="processes (default: -1, one per core)"
    )
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="run on the Dask cluster at this address"
    )
    parser.add_argument(
        "--output",
        type=Path,
        default=Path("figure3.csv"),
        help="the CSV file (default: figure3.csv); the figure goes beside it, as .html",
    )
    parser.add_argument(
        "--overwrite", action="store_true", help="replace the two files if they exist"
    )
    return parser


def _write_rows(study: Study, output: Path, overwrite: bool, finished: list[pd.DataFrame]) -> None:
    """Append each chunk to the file and to ``finished``, which outlasts an interruption.

    An existing file is replaced only when the first chunk arrives.
    """
    with closing(iter(study)) as chunks:
        for done, chunk in enumerate(chunks, start=1):
            is_first = done == 1
            text = chunk.to_csv(index=False, header=is_first, lineterminator="\n")
            mode = _creation_mode(overwrite) if is_first else "a"
            with output.open(mode, encoding="utf-8", newline="") as file:
                file.write(text)
            finished.append(chunk)
            if sys.stderr.isatty():
                end = "\n" if done == len(study) else ""
                print(f"\r{done / len(study):4.0%}", end=end, file=sys.stderr, flush=True)


def _write_figure(rows: pd.DataFrame, page: Path, overwrite: bool) -> None:
    text = figure3.standalone_page(figure3.figure3_lines(figure3_means(rows), figure3_lines(rows)))
    with page.open(_creation_mode(overwrite), encoding="utf-8") as file:
        file.write(text)


def _creation_mode(overwrite: bool) -> str:
    """The mode of `open` for a new file. "x" fails if the file has appeared since the check."""
    return "w" if overwrite else "x"


if __name__ == "__main__":
    sys.exit(main())
