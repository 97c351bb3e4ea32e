"""The index of the views by question. It is generated from what the views declare."""

import streamlit as st

from ..model import links
from ..model.presets import Preset
from ..model.view import Topic
from ..views import catalogue
from .page import LinkTargets, link_to


def questions_of(topic: Topic) -> dict[str, dict[str, str]]:
    """Each question that a page answers, with the query that opens the answer."""
    queries = {}
    for view in topic.views:
        if view.own_page:
            continue  # It is listed under that page.
        for question in (Preset(view.question, {}), *view.more_questions):
            controls = (catalogue.CONTROLS[name] for name in question.values)
            queries[question.name] = {"view": view.key} | links.spelled(controls, question.values)
    return queries


def draw(targets: LinkTargets) -> None:
    """Draw a link for each question, under its page's title, in the order of the menu."""
    with st.container(key="questions"):
        for topic in catalogue.TOPICS:
            if queries := questions_of(topic):
                with st.container(gap="small"):
                    st.header(topic.title)
                    for question, query in queries.items():
                        link_to(targets[topic], question, query=query)
