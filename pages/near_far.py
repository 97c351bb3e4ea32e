"""The page /near_far."""

from ui.shell import stage

stage.show("near_far")
