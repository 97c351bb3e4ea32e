"""The page /variables."""

from ui.shell import stage

stage.show("variables")
