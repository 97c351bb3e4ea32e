"""The page /near_far."""

from margin_lab.shell import stage

stage.show("near_far")
