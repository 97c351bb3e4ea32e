"""The near and far page."""

from ui import lab
from ui.views import near_far

lab.show(near_far.TOPIC)
