"""The band {Δ < t} and the set {|2η − 1| < ε} on the map of η.

Both are drawn from pixels, and are only for display. Δ is a chessboard distance transform of the
sign of 2η − 1, and so is right to a pixel.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _checks
from .._arrays import Floats
from ..distributions.counts import cell_centres
from ..distributions.planar import PlanarDistribution, check_planar
from ..integrals.derived_tables import derived_table
from ..margins.pixel_tails import pixels_to_other_sign
from . import maps, svg
from .eta_plots import eta_images, eta_readings
from .style import Figure

_PIXELS_PER_AXIS = 400
"""About as many as a map has on a page."""

_TRACK_SHARES = np.linspace(0, 1, num=25) ** 2
"""The points of a track. They crowd at the boundary, where |2η − 1| may rise steeply."""

_NEARLY_GREATEST = 0.9
"""The track of ε may end wherever |2η − 1| has this share of its greatest value."""

# The violet is dark enough to show on the full blue of η.
_BAND = svg.Fill("band Δ < t", "", hatch="\\", hatch_colour="#5230a8")
_NEAR_HALF = svg.Fill("|2η − 1| < ε", "#8fd19a")


@dataclass(frozen=True, kw_only=True)
class _Pixels:
    """Δ and |2η − 1| in each pixel, indexed [x₁, x₂]. docs/plots.md describes the tracks."""

    distance: Floats
    magnitude: Floats
    tracks: dict[str, Any]


def margin_sets(P: PlanarDistribution, t: float, epsilon: float) -> Figure:
    """Draw the band {Δ < t} and the set {|2η − 1| < ε} on the map of η.

    Parameters
    ----------
    P : a distribution whose η depends on x₁ and x₂ alone.
    t : the band reaches this far from the other class, in the sup norm.
    epsilon : the level of |2η − 1|.
    """
    check_planar(P)
    t = _checks.number("t", t, low=0, ends="()")
    epsilon = _checks.number("epsilon", epsilon, low=0, ends="()")
    pixels = _pixels(P)
    edges = np.linspace(-1, 1, num=_PIXELS_PER_AXIS + 1)
    sets = {_NEAR_HALF: pixels.magnitude < epsilon, _BAND: pixels.distance < t}
    layer = svg.layer(svg.cells(selected, edges, fill) for fill, selected in sets.items())
    members = {fill.name: selected for fill, selected in sets.items()}
    readings = maps.readings({"η": eta_readings(P), **members})
    return maps.square_map(
        [_BAND.legend_entry(), _NEAR_HALF.legend_entry(), *maps.boundary(P)],
        [*eta_images(P), layer],
        title="Near the boundary, and near ½",
        meta={"map": "eta", "tracks": pixels.tracks} | readings,
    )


@derived_table(keep=2)  # One for each of two settings that are compared.
def _pixels(P: PlanarDistribution) -> _Pixels:
    centres = cell_centres(_PIXELS_PER_AXIS)
    signal = P.signal(*np.meshgrid(centres, centres, indexing="ij"))
    magnitude = np.abs(signal)
    if not signal.min() < 0 < signal.max():
        return _Pixels(distance=np.full(signal.shape, np.inf), magnitude=magnitude, tracks={})
    steps = pixels_to_other_sign(signal)
    # On average, the boundary lies half a pixel before the first centre of the other sign.
    distance = (steps - 0.5) * 2 / _PIXELS_PER_AXIS

    # The two tracks end far apart, so that their handles do not cover each other.
    equally_deep = np.argwhere(steps == steps.max())
    deepest = equally_deep[len(equally_deep) // 2]
    surest = np.argwhere(magnitude >= _NEARLY_GREATEST * magnitude.max())
    opposite = surest[np.linalg.norm(surest - deepest, axis=1).argmax()]
    on_boundary = np.argwhere(steps == steps.min())
    tracks = {}
    for name, end, field in (("t", deepest, distance), ("epsilon", opposite, magnitude)):
        start = on_boundary[np.linalg.norm(on_boundary - end, axis=1).argmin()]
        i, j = np.rint(start + _TRACK_SHARES[:, None] * (end - start)).astype(int).T
        # A handle stands where the track first leaves its set.
        values = np.maximum.accumulate(field[i, j])
        if values[0] < values[-1]:  # Where η jumps, |2η − 1| may not rise at all.
            tracks[name] = np.column_stack([centres[i], centres[j], values]).round(4).tolist()
    return _Pixels(distance=distance, magnitude=magnitude, tracks=tracks)
