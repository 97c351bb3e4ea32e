"""The page /glossary."""

import streamlit as st

from margin_lab.lessons import glossary
from margin_lab.shell import page
from margin_lab.views import catalogue

with page.page(catalogue.GLOSSARY):
    st.title(catalogue.GLOSSARY.title)
    st.html(glossary.page())
