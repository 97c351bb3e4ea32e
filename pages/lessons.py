"""The page /lessons."""

from ui.shell import stage

stage.show("lessons")
