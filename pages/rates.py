"""The rates page."""

from ui import lab
from ui.views import rates

lab.show(rates.TOPIC)
