"""The page /trees."""

from ui.shell import stage

stage.show("trees")
