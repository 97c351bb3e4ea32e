"""A page of views: how its links become frames, and files to take away."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from core import InputError
from core.data.export import to_csv

from ..model import links, reports, script
from ..model.control_types import Number
from ..model.view import Topic
from ..views import catalogue
from . import specs, standalone
from .frame_key import Order

_KINDS = {
    "code": ("py", "text/x-python; charset=utf-8"),
    "numbers": ("csv", "text/csv; charset=utf-8"),
    "sample": ("csv", "text/csv; charset=utf-8"),
    "file": ("html", "text/html; charset=utf-8"),
}
_CHUNKS = Number("chunks", "chunks", "How much of a study the picture holds.", 1, 1, 10**9, 1)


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

    @property
    def needs_rows(self) -> bool:
        """Whether it is made from a study's results. The code computes its own."""
        return self.order.is_study and self.what != "code"

    def build(self, rows: pd.DataFrame | None = None) -> bytes:
        order = self.order
        if self.what == "code":
            *kept, settings = order.settings
            chunks = order.chunks if order.share_done < 1 else None
            return script.script(order.view, settings, kept=kept, chunks=chunks).encode()
        if self.what == "file":
            topic = catalogue.find(order.page)
            link = catalogue.read(topic, dict(self.query))
            return standalone.view_file(topic, link, rows, order.chunks)
        found = order.reports(rows)
        if self.what == "sample" and not hasattr(found[0], "y"):
            raise InputError("This view draws no sample.")
        tables = [*map(reports.sample if self.what == "sample" else reports.as_one_table, found)]
        if len(tables) == 1:
            return to_csv(tables[0])
        return to_csv(
            pd.concat(tables, keys=["A", "B"], names=["setting", None]).reset_index("setting")
        )


@dataclass(frozen=True)
class ViewPage:
    """The `Page` of a topic with views."""

    topic: Topic

    def options(self) -> dict[str, Any]:
        return {"spec": specs.page_spec(self.topic)}

    def read(self, query: Mapping[str, str], draft: int | None) -> tuple[dict[str, Any], Order]:
        link = catalogue.read(self.topic, query)
        head = {
            "link": links.encode(link.query()),
            "display": link.display,
            "notices": [notice.html() for notice in link.notices],
        }
        return head, Order.of(self.topic, link, draft)

    def faults(self, query: Mapping[str, str]) -> list[str]:
        return [notice.cause for notice in catalogue.read(self.topic, query).notices]

    def takeaway(self, what: str, query: Mapping[str, str]) -> Takeaway:
        if what not in _KINDS:
            kinds = ", ".join(_KINDS)
            raise InputError(f"There is no {what[:40]!r} to take. Ask for one of {kinds}.")
        link = catalogue.read(self.topic, query)
        order = Order.of(self.topic, link)
        if order.is_study and _CHUNKS.name in query:
            order = replace(order, chunks=_read_chunks(query[_CHUNKS.name]))
        return Takeaway(what, order, tuple((link.query() | link.display).items()))


def _read_chunks(text: str) -> int:
    try:
        return int(_CHUNKS.parse(text))
    except InputError as allowed:
        raise InputError(f"{_CHUNKS.name} must be {allowed}.") from None
