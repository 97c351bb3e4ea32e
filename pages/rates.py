"""The page /rates."""

from margin_lab.shell import stage

stage.show("rates")
