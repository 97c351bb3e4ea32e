"""What the routes ask for: a frame, or something to take away."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from core.data.export import to_csv

from ..lessons import library
from ..model import links, markup, reports, script
from ..topics import catalogue
from . import lesson_frames, standalone
from .lesson_frames import Course, LessonOrder
from .orders import Order

_KINDS = {
    "code": ("py", "text/x-python; charset=utf-8"),
    "numbers": ("csv", "text/csv; charset=utf-8"),
    "sample": ("csv", "text/csv; charset=utf-8"),
    "file": ("html", "text/html; charset=utf-8"),
}


@dataclass(frozen=True)
class Request:
    """``head`` holds what may differ between equal orders: the full link, and its notices."""

    head: dict[str, Any]
    order: Order | LessonOrder


def request(page: str, query: Mapping[str, str]) -> Request:
    """Read a link to a page. ``draft=k`` asks for one of the view's quick drafts."""
    asked = dict(query)
    draft = {str(place): place for place in range(10)}.get(asked.pop("draft", ""))
    if catalogue.is_lessons(page):
        return Request(*lesson_frames.read(asked))
    topic = catalogue.find(page)
    link = catalogue.read(topic, asked)
    head = {
        "link": links.encode(link.query()),
        "display": link.display,
        "notices": [markup.html(notice) for notice in link.notices],
    }
    return Request(head, Order.of(topic, link, draft))


@dataclass(frozen=True)
class Takeaway:
    """A file made from a link: its code, its numbers, its sample, or a page that works offline."""

    what: str
    order: Order
    query: tuple[tuple[str, str], ...]

    @property
    def filename(self) -> str:
        kind = "-sample" * (self.what == "sample")
        return f"{self.order.page or 'home'}-{self.order.key}{kind}.{_KINDS[self.what][0]}"

    @property
    def media_type(self) -> str:
        return _KINDS[self.what][1]

    def build(self, rows: pd.DataFrame | None = None) -> bytes:
        order = self.order
        if self.what == "code":
            return script.script(order.view, order.settings[-1], kept=order.settings[:-1]).encode()
        if self.what == "file":
            topic = catalogue.find(order.page)
            return standalone.view_file(topic, catalogue.read(topic, dict(self.query)), rows)
        found = order.reports(rows)
        if self.what == "sample" and not hasattr(found[0], "y"):
            raise ValueError("This view draws no sample.")
        tables = [*map(reports.sample if self.what == "sample" else reports.as_one_table, found)]
        if len(tables) == 1:
            return to_csv(tables[0])
        return to_csv(
            pd.concat(tables, keys=["A", "B"], names=["setting", None]).reset_index("setting")
        )


def takeaway(page: str, what: str, query: Mapping[str, str]) -> Takeaway | Course:
    if catalogue.is_lessons(page) and what == "file":
        return Course(library.current().lessons)
    if what not in _KINDS:
        raise ValueError(f"There is no {what[:40]!r} to take. Ask for one of {', '.join(_KINDS)}.")
    topic = catalogue.find(page)
    link = catalogue.read(topic, query)
    return Takeaway(what, Order.of(topic, link), tuple((link.query() | link.display).items()))
