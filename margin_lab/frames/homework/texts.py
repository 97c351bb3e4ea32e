"""A variant's texts as HTML that stands alone, away from the lessons page and its script."""

import re
from html import escape

from ...lessons import glossary
from ...lessons.exercise import Exercise
from ...model import captions
from ..lesson_pictures import LinkedView
from ..variants import Variant

_TERM_BUTTON = re.compile(r"</?button[^>]*>")


def question(exercise: Exercise, variant: Variant, lab_address: str) -> str:
    """With the way to its view if it uses the lab, and with its tolerance."""
    directions = _directions(exercise, variant, lab_address) if exercise.uses_lab else ""
    of_what = " of the true value" if exercise.tolerance.is_relative else ""
    tolerance = f"<p>Your answer may be off by up to {exercise.tolerance}{of_what}.</p>"
    return _TERM_BUTTON.sub("", variant.question) + directions + tolerance


def solution(variant: Variant, lab_address: str) -> str:
    """With a link to its view, if the lab has an address."""
    link = f"<p>{_link('See it in the lab', variant, lab_address)}.</p>" if lab_address else ""
    return _TERM_BUTTON.sub("", variant.solution) + link


def cited_papers(html: str) -> str:
    """A paragraph for each of [BS] and [GM] that a text mentions."""
    return "".join(glossary.meaning(paper) for paper in glossary.PAPERS if paper in html)


def _directions(exercise: Exercise, variant: Variant, lab_address: str) -> str:
    """The settings are in words even beside a link, which is of no use on paper."""
    linked = LinkedView.at(exercise.link, variant.settings)
    topic, view = linked.followed.topic, linked.link.view
    lab = "Margin Lab"
    if lab_address:
        lab += f" at {_link(lab_address, variant, lab_address)}"
    place = f"the page “{topic.title}”"
    if len(topic.views) > 1:
        place += f" and its view “{view.title}”"
    settings = "; ".join(captions.settings_in_words(view, linked.link.settings))
    return f"<p>In {lab}, use {escape(place)}, with {escape(settings)}.</p>"


def _link(label: str, variant: Variant, lab_address: str) -> str:
    """It opens a new tab, so that a student does not leave the quiz."""
    address = escape(lab_address + variant.link)
    return f'<a href="{address}" target="_blank" rel="noopener">{escape(label)}</a>'
