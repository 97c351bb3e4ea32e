"""The trees page."""

from ui import lab
from ui.views import trees

lab.show(trees.TOPIC)
