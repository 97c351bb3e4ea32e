"""The page for a user's own data."""

from ui import frame, study_panel, topics
from ui.own_data import page

with frame.page(topics.OWN_DATA):
    study_panel.drop_other_job(None)
    page.show(topics.OWN_DATA)
