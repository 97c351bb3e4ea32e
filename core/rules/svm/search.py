"""The search for the width σ and the cost C with the least mean excess risk at one sample size.

The risk has a long, flat valley, along which a larger C makes up for a wider kernel. It can have
other minima at very wide kernels, where the SVM tends to a polynomial one. So the search starts
with candidates from both regions, and then moves to better neighbours. See docs/methods.md.
"""

import math
from dataclasses import replace

import numpy as np

from ..._arrays import Floats
from ...distributions.base import Distribution
from ...distributions.counts import label_probabilities
from ..grid_sample import GridSample
from ..simulated_curve import DrawSample, Tuning
from .candidates import GREATEST_TOTAL_COST, GRIDS, SEARCH_CELLS, Candidate
from .count_fit import fit_counts
from .true_risk import true_risk

_REPEATS = dict(zip(GRIDS, (160, 48, 24, 12, 6), strict=True))
_SEARCH_SAMPLES = dict(zip(GRIDS, (16, 8, 4, 2, 2), strict=True))
"""On each grid, the samples that are averaged, and the most on which two candidates are compared.
Fine grids are slow, but they serve large n, where the risks scatter little. At small n a rare bad
fit can carry much of the mean."""

_ROUNDING_NOISE_SHARE, _FEW_MISPLACED_POINTS = 0.1, 3
"""Rounding moves points across the boundary. The errors that this adds should be at most a tenth
of the Bayes risk, or else at most 3 in the whole sample."""

_CELLS_PER_FOURTH_ROOT = 3.5
"""Rounding shifts even a smooth f by about the square of a cell's side, and chance shifts it by
about 1/√n. So every grid has at least 3.5·n^¼ cells along a side. The factor is empirical."""

_SEARCH_TOLERANCE = 4e-3
"""The solver's tolerance while candidates are compared. It moves a risk by up to about 10%."""

_POLYNOMIAL_LEVEL = 5
"""σ = 5.7, at which the kernel is close to its polynomial limit."""

_WIDEST_VALLEY_LEVEL = 2
"""The crossing of the valley starts at σ = 2."""

_VALLEY_TOTAL_COST = 1e9
"""It is made at C = 1, where the valley is about at its lowest, or at this C·n if that is less."""

_PLATEAU = 1.25
"""The crossing goes on to narrower kernels until the risk is this many times the least so far."""

_HOPELESS_RATIO = 5
"""A region is left out if its best start has this many times the risk of the other's."""

_LAG_ALLOWANCE = 0.07
"""A rival is dropped if it lags by 7% on half the samples, by 21% on a quarter, and so on."""

_LEAST_GAIN, _REFINEMENT_GAIN = 1.03, 1.05
"""A rival must be better by the first factor, and by the second for each doubling of its grid. The
search would otherwise drift along the flat valley, at a cost and for no gain."""

_LARGE_N = 10**7
"""From here on the search may need the finest grid, so its samples are drawn on that."""

_NARROWEST = "The search runs out: the best kernel is among the narrowest that the grid resolves."
_COSTLIEST = "The search runs out: the best C is the largest that can be computed accurately."


def repeats_on(cells: int) -> int:
    """The number of samples to average on one of the `GRIDS`."""
    return _REPEATS[cells]


def best_tuning(P: Distribution, n: int, draw: DrawSample) -> Tuning:
    """The σ and C with the least mean risk on the samples from ``draw``, and a grid to fit on."""
    coarsest = _coarsest_grid(P, n)
    if coarsest is None:
        return Tuning(
            why_not=f"Rounding the points to a grid of {SEARCH_CELLS} × {SEARCH_CELLS} cells would "
            "cause more errors than the noise in their labels does."
        )
    trials = _Trials(P, draw, coarsest, drawn=GRIDS[-1] if n >= _LARGE_N else SEARCH_CELLS)
    regions = [_polynomial_candidates(n), _valley_candidates(n, trials)]
    leasts = [min(map(trials.first_estimate, starts)) for starts in regions]
    minima = [
        _descend(starts, trials)
        for starts, least in zip(regions, leasts, strict=True)
        if least <= _HOPELESS_RATIO * min(leasts)
    ]
    best = _descend(minima, trials)

    if best.is_costliest:
        # Along the flat valley, the edge is often reached by chance.
        inner = _descend([*minima, *best.neighbours()], trials, costliest=False)
        if trials.clearly_beats(best, inner):
            return Tuning(why_not=_COSTLIEST)
        best = inner
    narrower = replace(best, level=best.level - 1)
    if narrower.is_narrowest and trials.beats(narrower, best):
        return Tuning(why_not=_NARROWEST)
    if best in trials.unconverged:
        return Tuning(why_not="The solver does not converge at the best width and C.")
    parameters = {"width": best.width, "C": best.cost}
    return Tuning(parameters=parameters, cells=max(best.cells, coarsest))


class _Trials:
    """The risks of candidates on the search's samples, each computed once and only if needed.

    All candidates see the same samples, merged from the grid ``drawn`` to their own. So most of
    the scatter cancels from their differences.
    """

    def __init__(self, P: Distribution, draw: DrawSample, coarsest: int, drawn: int) -> None:
        self._P, self._draw, self._coarsest, self._drawn = P, draw, coarsest, drawn
        self._samples: dict[tuple[int, int], GridSample] = {}
        self._risks: dict[Candidate, list[float]] = {}
        self.unconverged: set[Candidate] = set()

    def first_estimate(self, candidate: Candidate) -> float:
        """The risk on the first sample."""
        return float(self._risks_of(candidate, samples=1)[0])

    def beats(self, rival: Candidate, best: Candidate) -> bool:
        """Whether the mean risk of ``rival`` is lower. One that lags far is dropped early."""
        most = self._most_samples(rival, best)
        doublings = math.log2(self._cells(rival) / self._cells(best))
        targets = self._risks_of(best, most) / (_LEAST_GAIN * _REFINEMENT_GAIN**doublings)
        for samples in (2**power for power in range(most.bit_length())):
            # The best so far may have been lucky on the first few samples.
            target = max(targets[:samples].mean(), targets.mean())
            allowance = _LAG_ALLOWANCE * (most / samples - 1)
            if self._risks_of(rival, samples).mean() >= target * (1 + allowance):
                return False
        return True

    def clearly_beats(self, rival: Candidate, best: Candidate) -> bool:
        """Whether it `beats` the best by more than three standard errors, and so not by chance."""
        if not self.beats(rival, best):
            return False
        samples = self._most_samples(rival, best)
        gains = self._risks_of(best, samples) - self._risks_of(rival, samples)
        return bool(gains.mean() > 3 * gains.std(ddof=1) / math.sqrt(samples))

    def _cells(self, candidate: Candidate) -> int:
        if candidate.is_narrowest:
            return GRIDS[-1]
        return min(max(candidate.cells, self._coarsest), SEARCH_CELLS)

    def _most_samples(self, *candidates: Candidate) -> int:
        return min(_SEARCH_SAMPLES[self._cells(candidate)] for candidate in candidates)

    def _risks_of(self, candidate: Candidate, samples: int) -> Floats:
        known = self._risks.setdefault(candidate, [])
        for index in range(len(known), samples):
            sample = self._sample(index, self._cells(candidate))
            fitted = fit_counts(sample, candidate.width, candidate.cost, _SEARCH_TOLERANCE)
            if not fitted.converged:
                self.unconverged.add(candidate)
            known.append(true_risk(self._P, fitted, sample.seed))
        return np.array(known[:samples])

    def _sample(self, index: int, cells: int) -> GridSample:
        if (index, cells) not in self._samples:
            self._samples[index, cells] = (
                self._draw(index, cells)
                if cells >= self._drawn
                else self._sample(index, 2 * cells).coarsened(shifted=False)
            )
        return self._samples[index, cells]


def _coarsest_grid(P: Distribution, n: int) -> int | None:
    """The first grid whose rounding does little harm, or None if it always outweighs the noise."""
    probabilities, bayes_risk = label_probabilities(P, SEARCH_CELLS), P.bayes_risk()
    harmless = max(_ROUNDING_NOISE_SHARE * bayes_risk, _FEW_MISPLACED_POINTS / n)
    for cells in GRIDS[:-1]:
        merged = probabilities.reshape(2, cells, -1, cells, SEARCH_CELLS // cells).sum(axis=(2, 4))
        added_errors = merged.min(axis=0).sum() - bayes_risk
        if added_errors <= harmless and cells >= _CELLS_PER_FOURTH_ROOT * n**0.25:
            return cells
    return SEARCH_CELLS if added_errors <= max(harmless, bayes_risk) else None


def _polynomial_candidates(n: int) -> list[Candidate]:
    """A very wide kernel at every C. As C grows, it acts as a polynomial of rising degree."""
    powers = range(-math.ceil(math.log10(n)), round(math.log10(GREATEST_TOTAL_COST)))
    candidates = (Candidate(_POLYNOMIAL_LEVEL, power, n) for power in powers)
    return [candidate for candidate in candidates if candidate.is_allowed]


def _valley_candidates(n: int, trials: _Trials) -> list[Candidate]:
    """Kernels of halving width at one C, until the risk has risen again beyond the valley."""
    power = math.floor(math.log10(min(1, _VALLEY_TOTAL_COST / n)))
    # On a straight boundary the valley lies near this width, and on others at narrower ones.
    widest_valley = 5 * n**-0.25
    candidates = [Candidate(_WIDEST_VALLEY_LEVEL, power, n)]
    while not (narrower := replace(candidates[-1], level=candidates[-1].level - 2)).is_narrowest:
        least = min(map(trials.first_estimate, candidates))
        candidates.append(narrower)
        if narrower.width < widest_valley and trials.first_estimate(narrower) >= _PLATEAU * least:
            break
    return candidates


def _descend(starts: list[Candidate], trials: _Trials, *, costliest: bool = True) -> Candidate:
    """A candidate that no start and no neighbour beats.

    The narrowest candidates are left out, and so are the costliest unless ``costliest`` is true.
    """
    seen: set[Candidate] = set()

    def unseen(candidates: list[Candidate]) -> list[Candidate]:
        new = [one for one in dict.fromkeys(candidates) if one not in seen]
        seen.update(new)
        return [one for one in new if not one.is_narrowest and (costliest or not one.is_costliest)]

    best, *waiting = sorted(unseen(starts), key=trials.first_estimate)
    while waiting or (waiting := unseen(best.neighbours())):
        if trials.beats(rival := waiting.pop(0), best):
            best = rival
    return best
