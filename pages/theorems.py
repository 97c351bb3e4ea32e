"""The page /theorems."""

from margin_lab.shell import stage

stage.show("theorems")
