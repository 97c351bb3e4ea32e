"""The page /trees."""

from margin_lab.shell import stage

stage.show("trees")
