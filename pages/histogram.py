"""The histogram page."""

from ui import lab
from ui.views import histogram

lab.show(histogram.TOPIC)
