"""The script that the command `margin-lab` passes to `streamlit run`.

Streamlit searches a script's source for an assignment from `st.App`, so the call must stand here.
It takes its settings from the folder .streamlit beside this file.
"""

import streamlit as st

from margin_lab import navigation
from margin_lab.server.application import app_arguments

app = st.App(navigation.run, **app_arguments(st.get_option))
