"""The page /margins."""

from ui.shell import stage

stage.show("margins")
