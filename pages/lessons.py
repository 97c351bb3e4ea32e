"""The page /lessons."""

from margin_lab.shell import stage

stage.show("lessons")
