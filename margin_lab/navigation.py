"""Which Streamlit page is drawn at which address.

The server calls `run`, which registers a page for each topic of the catalogue. The scripts at the
top of a clone, app.py and those in pages, each call `show` to draw one of the same pages.
"""

from functools import partial

import streamlit as st

from .lessons import glossary
from .model.view import Topic
from .shell import questions, stage
from .shell.page import LinkTargets, link_to, page
from .uploads import page as upload_page
from .views import catalogue

_INTRODUCTION = (
    "**Some problems are learnt from a hundred points, and others need a million.** "
    "Move γ and α to see why. You set the distribution, so the risk shown is the true one."
)


def run() -> None:
    """Draw the page that the visitor's address names. Streamlit calls this on every rerun."""
    pages: dict[Topic, st.Page] = {}
    for topic in catalogue.TOPICS:
        pages[topic] = st.Page(
            partial(_draw, topic, pages),
            title=topic.title,
            url_path=topic.slug or "home",
            default=topic is catalogue.HOME,
        )
    st.navigation(list(pages.values()), position="hidden").run()


def show(slug: str) -> None:
    """Draw the page with this slug, from a script of its own. Its menu links to the scripts."""
    scripts = {
        topic: f"pages/{topic.slug}.py" if topic.slug else "app.py" for topic in catalogue.TOPICS
    }
    (topic,) = (topic for topic in catalogue.TOPICS if topic.slug == slug)
    _draw(topic, scripts)


def _draw(topic: Topic, targets: LinkTargets) -> None:
    with page(topic, targets):
        if topic is catalogue.HOME:
            _draw_home(targets)
        elif topic is catalogue.GLOSSARY:
            st.title(topic.title)
            stage.draw_glossary_search()
            st.html(glossary.page())
        elif topic is catalogue.QUESTIONS:
            st.title(topic.title)
            questions.draw(targets)
        elif topic is catalogue.OWN_DATA:
            upload_page.show(topic)
        else:
            stage.draw(topic.slug)


def _draw_home(targets: LinkTargets) -> None:
    with st.container(key="lead", horizontal=True, wrap=False, vertical_alignment="center"):
        link_to(targets[catalogue.LESSONS], "Start lesson 1 →")
        st.markdown(_INTRODUCTION, width="stretch")
    stage.draw("home", has_own_title=True)
