"""Settings worth one click."""

from dataclasses import dataclass

import core

from . import controls
from .control_types import Settings


@dataclass(frozen=True, eq=False)
class Preset:
    name: str
    values: Settings


PLAIN = {control.name: control.default for control in controls.DISTRIBUTION}
"""The distribution that the lab opens with."""

HARMLESS = core.NoiseRegion((0.55, -0.6), radius=0.35, depth=0.6, flatness=4.0)
CRITICAL = core.NoiseRegion((-0.55, 0.62), radius=0.35, depth=1.0, flatness=4.0)
"""The two regions of Fig. 1 in [BS]."""

NOISE = (
    Preset("No regions", {"noise": ()}),
    Preset("Harmless", {"noise": (HARMLESS,)}),
    Preset("Critical", {"noise": (CRITICAL,)}),
    Preset("Fig. 1: both", {"noise": (CRITICAL, HARMLESS)}),
)

TOUR = (
    Preset("Plain", PLAIN),
    Preset("Clean jump", PLAIN | {"gamma": 0.0, "boundary": "wave"}),
    Preset("Crowded", PLAIN | {"alpha": 0.3, "boundary": "circle"}),
    Preset("Wide gap", PLAIN | {"alpha": 3.0, "boundary": "circle"}),
    Preset("Hidden noise", PLAIN | {"noise": (CRITICAL, HARMLESS)}),
    Preset("Checker", PLAIN | {"gamma": 0.5, "boundary": "checker"}),
)
