"""The page /proof."""

from ui.shell import stage

stage.show("proof")
