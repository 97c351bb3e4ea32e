"""Margin Lab, from a clone. Run `streamlit run app.py`."""

import streamlit as st

from margin_lab import navigation
from margin_lab.server.application import app_arguments

if __name__ == "__main__":  # `streamlit run` imports this file, but AppTest runs it as a page.
    navigation.show("")
else:
    app = st.App(navigation.run, **app_arguments(st.get_option))
