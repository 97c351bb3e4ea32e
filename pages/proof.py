"""The page /proof."""

from margin_lab.shell import stage

stage.show("proof")
