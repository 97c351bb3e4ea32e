"""The page /histogram."""

from ui.shell import stage

stage.show("histogram")
