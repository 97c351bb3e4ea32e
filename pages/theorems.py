"""The page /theorems."""

from ui.shell import stage
from ui.topics import catalogue

stage.show(catalogue.find("theorems"))
