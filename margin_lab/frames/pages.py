"""What the routes ask of a page: a frame, or something to take away."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from ..model.view import Topic
from ..views import catalogue
from .frame_key import Order
from .lesson_frames import Course, LessonOrder, LessonPage
from .view_page import Takeaway, ViewPage

AnyOrder = Order | LessonOrder
AnyTakeaway = Takeaway | Course


class Page(Protocol):
    """A page that the browser's script draws. It declares how its links are read."""

    @property
    def topic(self) -> Topic: ...

    def options(self) -> dict[str, Any]:
        """What the script is started with."""

    def read(self, query: Mapping[str, str], draft: int | None) -> tuple[dict[str, Any], AnyOrder]:
        """The parts of a `Request`."""

    def faults(self, query: Mapping[str, str]) -> list[str]:
        """What the page would warn of, and its file would hide."""

    def takeaway(self, what: str, query: Mapping[str, str]) -> AnyTakeaway:
        """A file to build. An InputError lists the kinds that there are."""


_LISTED: list[Page] = [*(ViewPage(one) for one in catalogue.TOPICS if one.views), LessonPage()]
_PAGES = {page.topic.slug or "home": page for page in _LISTED}


def find(page: str) -> Page:
    """The page at this address. An InputError lists those that there are."""
    return catalogue.look_up(page, _PAGES)


@dataclass(frozen=True)
class Request:
    """``head`` holds what may differ between equal orders: the full link, and its notices."""

    head: dict[str, Any]
    order: AnyOrder


def request(page: str, query: Mapping[str, str]) -> Request:
    """Read a link to a page. ``draft=k`` asks for one of the view's quick drafts."""
    asked = dict(query)
    draft = {str(place): place for place in range(10)}.get(asked.pop("draft", ""))
    return Request(*find(page).read(asked, draft))


def takeaway(page: str, what: str, query: Mapping[str, str]) -> AnyTakeaway:
    return find(page).takeaway(what, query)


def study_of(order: AnyOrder) -> Order | None:
    """The order itself, if it is that of a study."""
    return order if isinstance(order, Order) and order.is_study else None
