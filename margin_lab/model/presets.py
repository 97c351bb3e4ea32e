"""Presets: buttons that set several controls at once."""

from dataclasses import dataclass, replace

import core

from . import controls
from .control_types import Settings


@dataclass(frozen=True, eq=False)
class Preset:
    """A button's words, and the settings that it changes."""

    name: str
    values: Settings


PLAIN = {control.name: control.default for control in controls.DISTRIBUTION}
"""The distribution that the lab opens with."""

HARMLESS = core.NoiseRegion(center=(0.55, -0.6), radius=0.35, depth=0.6, flatness=4.0)
CRITICAL = core.NoiseRegion(center=(-0.55, 0.62), radius=0.35, depth=1.0, flatness=4.0)
"""The two regions of Fig. 1(a) in [BS]."""

NOISE = (
    Preset("No regions", {"noise": ()}),
    Preset("Harmless", {"noise": (HARMLESS,)}),
    Preset("Critical", {"noise": (CRITICAL,)}),
    Preset("Fig. 1(a)", {"noise": (CRITICAL, HARMLESS)}),
)

_ON_ONE_LINE = (CRITICAL, replace(HARMLESS, center=(CRITICAL.center[0], -0.66), radius=0.28))
FIGURE_1B = Preset("Fig. 1(b)", PLAIN | {"width": 0.25, "noise": _ON_ONE_LINE})
"""Along one line, η dips harmlessly in class −1, crosses the boundary, and touches ½ in class +1.

It sets the whole distribution, since each region must lie in its class, clear of the noisy band.
"""


def _with_cross_section(preset: Preset) -> Preset:
    regions = preset.values["noise"]
    cross_section = {"cut": regions[0].center[0]} if regions else {}
    return Preset(preset.name, {**preset.values, **cross_section})


NOISE_WITH_CROSS_SECTION = tuple(map(_with_cross_section, (*NOISE, FIGURE_1B)))
"""For a view with a cross-section, which each of these puts through its first region."""

TYPED = tuple(
    Preset(
        key.replace("_", " ").capitalize().replace("gauss", "Gauss"),
        {"boundary": "formula", **formulas},
    )
    for key, formulas in core.EXAMPLE_FORMULAS.items()
)
"""Formulas to start a typed η from."""

TOUR = (
    Preset("Plain", PLAIN),
    Preset("Sharp jump", PLAIN | {"gamma": 0.0, "boundary": "wave"}),
    Preset("Crowded", PLAIN | {"alpha": 0.3, "boundary": "circle"}),
    Preset("Wide gap", PLAIN | {"alpha": 3.0, "boundary": "circle"}),
    Preset("Hidden noise", PLAIN | {"noise": (CRITICAL, HARMLESS)}),
    Preset("Checker", PLAIN | {"gamma": 0.5, "boundary": "checker"}),
)
"""Distributions that differ from the plain one in one respect or two, for a first visit."""
