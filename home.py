"""The home page."""

import streamlit as st

from margin_lab.shell import page, stage
from margin_lab.views import catalogue

IDEA = (
    "**Some problems are learnt from a hundred points, and others need a million.** "
    "Move γ and α to see why. You set the distribution, so the risk shown is the true one."
)

with page.page(catalogue.HOME):
    with st.container(key="lead", horizontal=True, wrap=False, vertical_alignment="center"):
        page.link_to(catalogue.LESSONS, "Start lesson 1 →")
        st.markdown(IDEA, width="stretch")
    stage.draw("home", lead=True)
