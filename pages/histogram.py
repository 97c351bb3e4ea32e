"""The page /histogram."""

from margin_lab.shell import stage

stage.show("histogram")
