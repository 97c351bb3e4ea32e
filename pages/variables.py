"""The variables page."""

from ui import lab
from ui.views import variables

lab.show(variables.TOPIC)
