"""Every page, in the order of the menu, and every control that their views declare."""

from collections.abc import Mapping
from urllib.parse import parse_qsl, urlsplit

from ..model import controls, links
from ..model.control_types import Control
from ..model.view import Topic
from . import curves, histogram, home, margins, near_far, proof, rates, theorems, trees, variables

HOME = home.TOPIC
LESSONS = Topic("lessons", "Lessons", "Predict, then see. Five minutes each.")
OWN_DATA = Topic("your_data", "Your data", "Fit both rules to a table of your own.")
GLOSSARY = Topic("glossary", "Glossary", "Every symbol, in plain words and in each paper.")

MENU = {
    "Learn": (LESSONS, GLOSSARY),
    "Play": (margins.TOPIC, histogram.TOPIC, trees.TOPIC, OWN_DATA),
    "Compare": (curves.TOPIC, rates.TOPIC, variables.TOPIC),
    "Prove": (proof.TOPIC, near_far.TOPIC, theorems.TOPIC),
}
TOPICS = (HOME, *(topic for group in MENU.values() for topic in group))

_DECLARED = (
    *controls.SHARED,
    *(one for topic in TOPICS for view in topic.views for one in view.carried),
)
CONTROLS: dict[str, Control] = {control.name: control for control in _DECLARED}
KNOWN = CONTROLS | {one.name: one for one in links.page_controls(CONTROLS.values())}
DEFAULTS = {name: control.default for name, control in KNOWN.items()}

_WITH_VIEWS = {topic.slug: topic for topic in TOPICS if topic.views} | {"home": HOME}


def is_lessons(page: str) -> bool:
    return page.strip("/").lower() == LESSONS.slug


def find(page: str) -> Topic:
    """The page with views at this address. A ValueError lists those that there are."""
    if (topic := _WITH_VIEWS.get(page.strip("/").lower())) is None:
        pages = ", ".join(filter(None, _WITH_VIEWS))
        raise ValueError(f"There is no page {page[:40]!r} with charts. The pages are {pages}.")
    return topic


def read(topic: Topic, query: Mapping[str, str]) -> links.Link:
    return links.read(topic, query, KNOWN)


def follow(address: str) -> tuple[Topic, links.Link]:
    """The page and settings of a link such as "/histogram?s=0.1", with a host and base or not.

    A path that ends in a slash is the home page's.
    """
    parts = urlsplit(address.strip())
    topic = find(parts.path.rpartition("/")[2])
    return topic, read(topic, dict(parse_qsl(parts.query, keep_blank_values=True)))
