"""The page /theorems."""

from ui.shell import stage

stage.show("theorems")
