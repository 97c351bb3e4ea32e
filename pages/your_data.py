"""The page for a user's own data."""

from ui.own_data.page import show
from ui.shell.page import page
from ui.topics.catalogue import OWN_DATA

with page(OWN_DATA):
    show(OWN_DATA)
