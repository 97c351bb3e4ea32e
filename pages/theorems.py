"""The theorems page."""

from ui import lab
from ui.views import theorems

lab.show(theorems.TOPIC)
