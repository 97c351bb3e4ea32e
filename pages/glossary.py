"""The page /glossary."""

import streamlit as st

from ui.lessons import glossary
from ui.shell import page
from ui.topics import catalogue

with page.page(catalogue.GLOSSARY):
    st.title(catalogue.GLOSSARY.title)
    st.html(glossary.page())
