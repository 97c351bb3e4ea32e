"""The margins page."""

from ui import lab
from ui.views import margins

lab.show(margins.TOPIC)
