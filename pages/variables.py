"""The page /variables."""

from margin_lab.shell import stage

stage.show("variables")
