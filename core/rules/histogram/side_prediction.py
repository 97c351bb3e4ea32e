"""The search among fine sides: a surrogate model of the risk chooses which candidates to evaluate.

A side's risk is its approximation error plus its estimation error. The first is jagged, and is
predicted from the proxy of `SideCandidates`. The second rises fairly smoothly with the resolution
2/s, and is interpolated between the grids evaluated so far. The prediction is meant to err low, so
that a side is seldom passed over wrongly. All the constants are empirical: they trade the number of
tables built against the chance of missing the best side.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.ndimage import median_filter

from ..._arrays import Bools, Floats, Ints
from ..._grid import Grid
from .side_candidates import band_of
from .side_risks import COARSE_RESOLUTION, FINE_COUNT, TINY, SideRisks

CLOSE_TO_BEST = 1.15
"""A risk within this factor of the least may still turn out best, once refined or made exact."""

_MAX_EXTRAPOLATION = 3
"""The estimation error is extrapolated to at most this many times an evaluated resolution."""

_MAX_APPROXIMATION = 1.5
"""A side is dropped if its predicted approximation error is this many times the least risk."""

_MAX_ROUNDS, _SIDES_PER_ROUND = 6, 2
"""The candidates' risks are predicted this often at most, and each time so many are evaluated."""

_THRESHOLDS = ((64, 1.1), (400, 1.0), (math.inf, 0.985))
"""Up to each resolution, a side is evaluated if its predicted risk is below this multiple of the
least. The finer the grid, the better the prediction, and the slower the table."""

_PROGRESS = 0.99
"""A round makes progress if it brings the least risk down to this share."""

_ALIGNED_DISCOUNT = 0.5
"""Where grids can nearly fit the boundary, the estimation error is jagged too. A grid is then taken
to have only this share of what the others suggest."""

_INTERPOLATION_POWER = 1.5
"""Between two grids the estimation error may stay low for a while and then shoot up. So its log is
interpolated along this power of the position between them, which errs low."""

_NEGLIGIBLE_ESTIMATION = 1e-3
"""An estimation error is raised to this share of the least risk, so that its log is moderate."""

_MEDIAN_WINDOW = 3
"""The shortest running median, which removes single outliers."""


class _Candidates(NamedTuple):
    """Sides from the bands. Each field has one entry for each."""

    grids: list[Grid]
    resolution: Floats
    proxy: Floats
    band: Ints


def search_fine_sides(risks: SideRisks, *, start: float, limit: float) -> None:
    """Evaluate the promising sides with resolutions above `COARSE_RESOLUTION` and up to ``limit``.

    ``start`` is a guess at the best resolution. The results are left in ``risks``.
    """
    last_band = _last_band_to_search(risks, start=start, limit=limit)
    candidates = _collect_candidates(risks, last_band=last_band)
    if not candidates.grids:
        return
    threshold = np.select(
        [candidates.resolution <= up_to for up_to, _ in _THRESHOLDS],
        [multiple for _, multiple in _THRESHOLDS],
    )
    stalled_rounds = 0
    for _ in range(_MAX_ROUNDS):
        least = risks.least()
        evaluated = np.array([grid in risks.risk for grid in candidates.grids])
        predicted = _predict_approximation(risks, candidates)
        predicted += _predict_estimation(risks, candidates, evaluated)
        is_open = ~evaluated & (candidates.resolution <= limit)
        promising = np.flatnonzero(is_open & (predicted < threshold * least))
        if not len(promising):
            return
        promising = promising[np.argsort(predicted[promising])]
        # Sides of different bands tell more about the rest than those of one band.
        _, first_of_band = np.unique(candidates.band[promising], return_index=True)
        chosen = promising[np.sort(first_of_band)[:_SIDES_PER_ROUND]]
        risks.evaluate(candidates.grids[k] for k in chosen)

        # Near a smooth minimum many sides are about equal, and a low prediction would try them all.
        promised_little = predicted[promising[0]] * CLOSE_TO_BEST > least
        if promised_little and risks.least() > _PROGRESS * least:
            stalled_rounds += 1
        patience = 1 if risks.best().count > FINE_COUNT else 2  # Fine tables are slow.
        if stalled_rounds >= patience:
            return


def _discount(risks: SideRisks) -> float:
    """The factor by which predicted estimation errors are lowered."""
    return _ALIGNED_DISCOUNT if risks.candidates.mostly_along_axes else 1.0


def _last_band_to_search(risks: SideRisks, *, start: float, limit: float) -> int:
    """The finest band that may hold the best side, by doubling the resolution from ``start``.

    The estimation error is taken to grow at least in proportion to the resolution, and no winner
    lies beyond where that error alone reaches the least risk. The doubling stops once that point is
    within `_MAX_EXTRAPOLATION`, or the risk is rising, or at ``limit``. The error is measured on a
    band's best aligned side, which tends to have its least estimation error too.
    """
    candidates = risks.candidates
    # Along the axes, one side's risk may be mostly that of a thin cut-off cell, so two are taken.
    sides_taken = 2 if candidates.mostly_along_axes else 1
    resolution = max(start, COARSE_RESOLUTION / 2)
    while True:
        band = min(band_of(resolution), band_of(limit) - 1)
        if not candidates.is_searched(band):
            band -= 1
        grids = [Grid(s) for s in candidates.in_band(band).sides[:sides_taken]]
        risks.evaluate(grids)
        estimation = _discount(risks) * min(risks.estimation[grid] for grid in grids)
        # A winner's resolution is at most this multiple of the present one.
        max_ratio = risks.least() / max(estimation, TINY)
        # Against log resolution, the estimation error's slope is at least its own value, and the
        # approximation error's is −β times its value. The risk rises if the first outweighs.
        risk_is_rising = not candidates.mostly_along_axes and (
            risks.estimation[grids[0]] > candidates.beta * risks.approximation(grids[0])
        )
        if resolution >= limit or max_ratio <= _MAX_EXTRAPOLATION or risk_is_rising:
            finest = resolution * min(max(max_ratio, 1), _MAX_EXTRAPOLATION)
            return max(band, band_of(min(finest, limit)))
        resolution *= 2


def _collect_candidates(risks: SideRisks, *, last_band: int) -> _Candidates:
    """The sides of the fine bands up to ``last_band``, less those that are far too coarse."""
    source = risks.candidates
    numbers = range(band_of(COARSE_RESOLUTION), last_band + 1)
    bands = {number: source.in_band(number) for number in numbers if source.is_searched(number)}
    sides = np.concatenate([np.empty(0), *(one.sides for one in bands.values())])
    proxy = np.concatenate([np.empty(0), *(one.proxies for one in bands.values())])
    band = np.array([number for number, one in bands.items() for _ in one.sides], dtype=np.int64)
    if bands and not source.mostly_along_axes:
        finest = min(risks.risk, key=lambda grid: grid.s)
        scale = risks.approximation(finest) / max(source.proxy(finest.s), TINY)
        kept = scale * proxy < _MAX_APPROXIMATION * risks.least()
        sides, proxy, band = sides[kept], proxy[kept], band[kept]
    grids = [Grid(s) for s in sides.tolist()]
    return _Candidates(grids=grids, resolution=2 / sides, proxy=proxy, band=band)


def _predict_approximation(risks: SideRisks, candidates: _Candidates) -> Floats:
    """Each candidate's proxy, times a ratio interpolated between those that have a table.

    It is 0 for all while none has a table.
    """
    grids, proxy = candidates.grids, candidates.proxy
    log_resolution = np.log(candidates.resolution)
    known = [k for k in np.argsort(log_resolution) if proxy[k] > 0 and risks.has_table(grids[k])]
    if not known:
        return np.zeros(len(grids))
    ratios = [risks.approximation(grids[k]) / proxy[k] for k in known]
    smoothed = median_filter(ratios, size=_MEDIAN_WINDOW, mode="nearest")
    predicted = proxy * np.interp(log_resolution, log_resolution[known], smoothed)
    predicted[known] = proxy[known] * ratios
    return predicted


def _predict_estimation(risks: SideRisks, candidates: _Candidates, evaluated: Bools) -> Floats:
    """Each candidate's estimation error, interpolated on log scales between evaluated grids.

    The nodes are the evaluated grids up to the finest ``evaluated`` candidate. Beyond the last one,
    the error grows in proportion to the resolution.
    """
    log_resolution = np.log(candidates.resolution)
    finest = max(log_resolution[evaluated], default=math.log(COARSE_RESOLUTION))
    nodes = [grid for grid in risks.risk if math.log(2 / grid.s) <= finest]
    nodes.sort(key=lambda grid: grid.s)  # The finest comes first.
    # The error tends to grow as cells shrink, so each node takes the least of any finer one.
    errors = np.minimum.accumulate([risks.estimation[grid] for grid in nodes])
    errors = np.maximum(errors, _NEGLIGIBLE_ESTIMATION * risks.least() + TINY)
    node_log_error = np.log(errors)[::-1]
    node_log_resolution = np.log([2 / grid.s for grid in nodes])[::-1]

    node_number = np.arange(len(nodes))
    node_below, fraction = np.divmod(np.interp(log_resolution, node_log_resolution, node_number), 1)
    log_error = np.interp(node_below + fraction**_INTERPOLATION_POWER, node_number, node_log_error)
    beyond_last = np.maximum(log_resolution - node_log_resolution[-1], 0)
    return _discount(risks) * np.exp(log_error + beyond_last)
