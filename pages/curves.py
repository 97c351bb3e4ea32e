"""The page /curves."""

from ui.shell import stage

stage.show("curves")
