"""Figure 3 of [GM]: the penalty that cross-validation selects, against log p."""

from dataclasses import dataclass, replace

import pandas as pd

from .. import _checks
from .._errors import InputError
from ..distributions.designs import DESIGNS, Design
from ._tree_tasks import MAX_REPETITIONS, in_chunks, integers, shuffled_fit
from .parallel import study_of
from .study import Study

_COLUMNS = ["design", "noise", "n", "p", "repetition", "penalty", "leaves", "root"]


@dataclass(frozen=True)
class Figure3Setting:
    """What to simulate. Each design is run at every n and p, whatever its own p is.

    ``repetitions`` is the number of samples behind each point: one number, or one per design.
    """

    designs: tuple[Design, ...] = tuple(design() for design in DESIGNS.values())
    ns: tuple[int, ...] = (50, 100, 200)
    ps: tuple[int, ...] = (30, 100, 300, 1000)
    repetitions: int | tuple[int, ...] = 24

    def __post_init__(self) -> None:
        designs = tuple(self.designs) if isinstance(self.designs, tuple | list) else ()
        if not designs or not all(isinstance(design, Design) for design in designs):
            raise InputError(
                f"designs must be a tuple of one or more Design; got {self.designs!r}."
            )
        if len({(design.number, design.noise_level) for design in designs}) < len(designs):
            raise InputError(f"designs must differ in number or noise; got {designs!r}.")
        object.__setattr__(self, "designs", designs)
        object.__setattr__(self, "ns", integers("ns", self.ns, 2))
        fewest = max(2, *(len(design.signal) for design in designs))
        object.__setattr__(self, "ps", integers("ps", self.ps, fewest))
        _checks.fits_in_memory("The largest sample", self.ns[-1] * self.ps[-1], "Lower n or p.")
        if isinstance(self.repetitions, list):
            object.__setattr__(self, "repetitions", tuple(self.repetitions))
        if len(self._counts) != len(designs):
            raise InputError(
                f"repetitions must be one integer, or {len(designs)} of them; "
                f"got {self.repetitions!r}."
            )

    @property
    def _counts(self) -> list[int]:
        given = self.repetitions
        counts = given if isinstance(given, tuple) else (given,) * len(self.designs)
        return [_checks.integer("repetitions", count, 1, MAX_REPETITIONS) for count in counts]


FIGURE3_QUICK = Figure3Setting()
"""Enough for a readable figure in seconds."""

FIGURE3_FULL = Figure3Setting(ps=(30, 60, 125, 250, 500, 1000), repetitions=(400, 400, 400, 1000))
"""The paper's sizes, noise levels and numbers of samples. It gives only the ends of its p."""


def figure3_study(
    setting: Figure3Setting = FIGURE3_QUICK,
    *,
    seed: int = 0,
    n_jobs: int = 1,
    scheduler: str | None = None,
) -> Study:
    """One row per sample: design, noise, n, p, repetition, penalty, leaves, root.

    ``root`` says whether the bare root was selected. Every point of the figure gets its first
    sample before any gets its second. A row depends only on the seed and on its first five columns.
    """
    if not isinstance(setting, Figure3Setting):
        raise InputError(f"setting must be a Figure3Setting; got {setting!r}.")
    seed = _checks.integer("seed", seed, 0)
    points = [
        (replace(design, p=p), n, count)
        for design, count in zip(setting.designs, setting._counts, strict=True)
        for n in setting.ns
        for p in setting.ps
    ]
    fits = (
        (design, n, repetition)
        for repetition in range(max(setting._counts))
        for design, n, count in points
        if repetition < count
    )
    tasks = [(chunk, seed) for chunk in in_chunks(fits, lambda fit: fit[0].p * fit[1])]
    return study_of(_rows, tasks, n_jobs, scheduler)


def _rows(fits: list[tuple[Design, int, int]], seed: int) -> pd.DataFrame:
    rows = []
    for design, n, repetition in fits:
        tree = shuffled_fit(design, n, (design.number, n, design.p, repetition, seed))
        point = design.number, design.noise_level, n, design.p
        rows.append((*point, repetition, tree.penalty_, tree.n_leaves_, tree.n_leaves_ == 1))
    return pd.DataFrame(rows, columns=_COLUMNS)
