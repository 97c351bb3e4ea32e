"""The page /rates."""

from ui.shell import stage

stage.show("rates")
