"""The glossary page."""

import streamlit as st

from ui import frame, glossary, study_panel, topics

with frame.page(topics.GLOSSARY):
    study_panel.drop_other_job(None)
    st.title(topics.GLOSSARY.title)
    st.markdown("\n".join(f"- **{key}** {paper}" for key, paper in glossary.PAPERS.items()))
    st.container(key="glossary").markdown(glossary.table())
