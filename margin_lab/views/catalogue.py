"""Every page, in the order of the menu, and every control that their views declare."""

from collections.abc import Mapping
from typing import TypeVar
from urllib.parse import parse_qsl, urlsplit

from core import InputError

from ..model import controls, links
from ..model.control_types import Control
from ..model.view import Topic
from . import curves, histogram, home, margins, near_far, proof, rates, theorems, trees, variables
from .moved import new_address, without_retired

AnyPage = TypeVar("AnyPage")

HOME = home.TOPIC
LESSONS = Topic(slug="lessons", title="Lessons", blurb="Predict, then see. Five minutes each.")
OWN_DATA = Topic(
    slug="your_data", title="Your data", blurb="Fit both rules to a table of your own."
)
QUESTIONS = Topic(
    slug="questions", title="Questions", blurb="Every view, by the question that it answers."
)
GLOSSARY = Topic(
    slug="glossary", title="Glossary", blurb="Every symbol, in plain words and in each paper."
)

MENU = {
    "Learn": (LESSONS, QUESTIONS, GLOSSARY),
    "Explore": (margins.TOPIC, histogram.TOPIC, near_far.TOPIC, trees.TOPIC, OWN_DATA),
    "Compare": (curves.TOPIC, rates.TOPIC, variables.TOPIC),
    "Prove": (proof.TOPIC, theorems.TOPIC),
}
TOPICS = (HOME, *(topic for group in MENU.values() for topic in group))

_DECLARED = (
    *controls.SHARED,
    *(control for topic in TOPICS for view in topic.views for control in view.link_controls),
)
CONTROLS: dict[str, Control] = {control.name: control for control in _DECLARED}
"""The controls of all views, by their names in links."""

KNOWN = CONTROLS | {control.name: control for control in links.page_controls(CONTROLS.values())}
"""Those, and the parameters of a link that belong to the page and not to its view."""

DEFAULTS = {name: control.default for name, control in KNOWN.items()}

_TOPICS_WITH_VIEWS = {topic.slug or "home": topic for topic in TOPICS if topic.views}


def look_up(page: str, pages: Mapping[str, AnyPage]) -> AnyPage:
    """The entry of ``pages`` for a path such as "/trees". If none, an InputError lists them all."""
    name = page.strip("/").lower() or "home"
    if name not in pages:
        known = ", ".join(pages)
        raise InputError(f"There is no page {page[:40]!r} with charts. The pages are {known}.")
    return pages[name]


def find(page: str) -> Topic:
    """The page with views at this path."""
    return look_up(page, _TOPICS_WITH_VIEWS)


def read(topic: Topic, query: Mapping[str, str]) -> links.Link:
    """The view and the settings that a query selects on this page."""
    return links.read(topic, without_retired(query), KNOWN)


def split(address: str) -> tuple[str, dict[str, str]]:
    """The page and the query of a link such as "/histogram?s=0.1", with or without a host.

    A path that ends in a slash, and not in a page's name, is the base path of the home page.
    The address of a view that has moved gives its new page and query.
    """
    parts = urlsplit(address.strip())
    page = parts.path.rstrip("/").rpartition("/")[2]
    is_base_path = parts.path.endswith("/") and all(page.lower() != one.slug for one in TOPICS)
    query = dict(parse_qsl(parts.query, keep_blank_values=True))
    return new_address(page, query) or ("" if is_base_path else page, query)


def follow(address: str) -> tuple[Topic, links.Link]:
    """The page with views that a link leads to, and its settings."""
    page, query = split(address)
    topic = find(page)
    return topic, read(topic, query)
