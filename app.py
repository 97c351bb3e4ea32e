"""Margin Lab's home page. Start the dashboard with `streamlit run app.py`."""

import streamlit as st

from ui import frame, lab, topics

IDEA = (
    "Some problems are learnt from a hundred points, and others need a million. "
    "Much depends on the margin: how many points lie near the boundary, and how noisy they are. "
    "Here you set the distribution, so you see a rule's **true** risk, and not a test score."
)

if lab.show(topics.HOME, lead=IDEA):
    with st.container(horizontal=True):
        for topic in topics.TOPICS[1:]:
            with st.container(border=True, width=280, height="stretch", gap="xxsmall"):
                frame.link_to(topic, f"**{topic.title}** →")
                st.caption(topic.blurb)
