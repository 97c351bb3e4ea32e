"""Figure 3 of [GM]: the penalty that cross-validation selects, against log p."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import pandas as pd

from .. import _checks
from .._errors import InputError
from ..distributions.designs import DESIGNS, Design
from ._tree_tasks import (
    MAX_REPETITIONS,
    distinct_integers,
    fit_on_shuffled_columns,
    group_into_chunks,
)
from .parallel import study_of
from .study import Study


@dataclass(frozen=True)
class Figure3Setting:
    """What `figure3_study` simulates. Each design is run at every n and p.

    Parameters
    ----------
    designs : the distributions, which must differ in number or noise. Their own p is ignored.
    ns : the sample sizes.
    ps : the numbers of variables.
    repetitions : the number of samples behind each point: one number, or one for each design.
    """

    designs: tuple[Design, ...] = tuple(design() for design in DESIGNS.values())
    ns: tuple[int, ...] = (50, 100, 200)
    ps: tuple[int, ...] = (30, 100, 300, 1000)
    repetitions: int | tuple[int, ...] = 24

    def __post_init__(self) -> None:
        designs = _checked_designs(self.designs)
        ns = distinct_integers("ns", self.ns, low=2)
        most_informative = max(len(design.signal) for design in designs)
        ps = distinct_integers("ps", self.ps, low=max(2, most_informative))
        _checks.fits_in_memory("The largest sample", ns[-1] * ps[-1], "Lower n or p.")
        repetitions = _checked_repetitions(self.repetitions, design_count=len(designs))
        checked = {"designs": designs, "ns": ns, "ps": ps, "repetitions": repetitions}
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    @property
    def _repetitions_by_design(self) -> tuple[int, ...]:
        if isinstance(self.repetitions, tuple):
            return self.repetitions
        return (self.repetitions,) * len(self.designs)


def _checked_designs(given: object) -> tuple[Design, ...]:
    designs = tuple(given) if isinstance(given, tuple | list) else ()
    if not designs or not all(isinstance(design, Design) for design in designs):
        raise InputError(f"designs must be a tuple of one or more Design; got {given!r}.")
    if len({(design.number, design.noise_level) for design in designs}) < len(designs):
        raise InputError(f"designs must differ in number or noise; got {designs!r}.")
    return designs


def _checked_repetitions(given: object, design_count: int) -> int | tuple[int, ...]:
    def checked(count: object) -> int:
        return _checks.integer("repetitions", count, low=1, high=MAX_REPETITIONS)

    if not isinstance(given, tuple | list):
        return checked(given)
    counts = tuple(checked(count) for count in given)
    if len(counts) != design_count:
        raise InputError(
            f"repetitions must be one integer, or {design_count} of them; got {counts!r}."
        )
    return counts


FIGURE3_QUICK = Figure3Setting()
"""Enough for a readable figure in seconds."""

FIGURE3_FULL = Figure3Setting(ps=(30, 60, 125, 250, 500, 1000), repetitions=(400, 400, 400, 1000))
"""The paper's sizes, noise levels and numbers of samples. It gives only the ends of its p."""


class _TreeFit(NamedTuple):
    design: Design
    n: int
    repetition: int


def figure3_study(
    setting: Figure3Setting = FIGURE3_QUICK,
    *,
    seed: int = 0,
    n_jobs: int = 1,
    scheduler: str | None = None,
) -> Study:
    """Fit a cross-validated tree on many samples, and record the penalty that it selects.

    Every point of the figure gets its first sample before any gets its second.

    Parameters
    ----------
    setting : a `Figure3Setting`, such as `FIGURE3_QUICK` or `FIGURE3_FULL`.
    seed, n_jobs, scheduler : as in `race`.

    Returns
    -------
    A `Study` with a row for each sample: design, noise, n, p, repetition, penalty, leaves, and
    root, which says whether the tree was pruned to its root. A row depends only on the seed and on
    its first five columns.
    """
    if not isinstance(setting, Figure3Setting):
        raise InputError(f"setting must be a Figure3Setting; got {setting!r}.")
    seed = _checks.integer("seed", seed, low=0)
    counts = setting._repetitions_by_design
    points = [
        (replace(design, p=p), n, count)
        for design, count in zip(setting.designs, counts, strict=True)
        for n in setting.ns
        for p in setting.ps
    ]
    fits = [
        _TreeFit(design, n, repetition)
        for repetition in range(max(counts))
        for design, n, count in points
        if repetition < count
    ]
    chunks = group_into_chunks(fits, cost=lambda fit: fit.n * fit.design.p)
    tasks = [(chunk, seed) for chunk in chunks]
    description = f"Figure 3 of [GM], samples = {len(fits):,}"
    return study_of(_rows_of_one_chunk, tasks, n_jobs, scheduler, description)


def _rows_of_one_chunk(fits: list[_TreeFit], seed: int) -> pd.DataFrame:
    rows = []
    for design, n, repetition in fits:
        sample_seed = (design.number, n, design.p, repetition, seed)
        tree = fit_on_shuffled_columns(design, n, seed=sample_seed)
        rows.append(
            {
                "design": design.number,
                "noise": design.noise_level,
                "n": n,
                "p": design.p,
                "repetition": repetition,
                "penalty": tree.penalty_,
                "leaves": tree.n_leaves_,
                "root": tree.n_leaves_ == 1,
            }
        )
    return pd.DataFrame(rows)
