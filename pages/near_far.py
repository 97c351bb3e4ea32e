"""The page /near_far."""

from ui.shell import stage
from ui.topics import catalogue

stage.show(catalogue.find("near_far"))
