"""The curves page."""

from ui import lab
from ui.views import curves

lab.show(curves.TOPIC)
