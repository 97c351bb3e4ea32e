"""The page /margins."""

from margin_lab.shell import stage

stage.show("margins")
