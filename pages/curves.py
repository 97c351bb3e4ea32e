"""The page /curves."""

from margin_lab.shell import stage

stage.show("curves")
