"""The page for a user's own data."""

from margin_lab.shell.page import page
from margin_lab.uploads.page import show
from margin_lab.views.catalogue import OWN_DATA

with page(OWN_DATA):
    show(OWN_DATA)
