"""The pages that the browser's script draws, and what the routes ask of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from ..model import links
from ..model.view import Topic
from ..views import catalogue
from ..views.moved import new_address
from .course_file import Course
from .frame_key import FrameKey
from .lesson_frames import LessonPage
from .lesson_keys import AnyLessonKey
from .view_page import Download, ViewPage

AnyFrameKey = FrameKey | AnyLessonKey
AnyDownload = Download | Course

_DRAFT_INDICES = {str(index): index for index in range(10)}


class Page(Protocol):
    """A page that the browser's script draws. It declares how its links are read."""

    @property
    def topic(self) -> Topic: ...

    def options(self) -> dict[str, Any]:
        """What the script is started with."""

    def read(
        self, query: Mapping[str, str], draft: int | None
    ) -> tuple[dict[str, Any], AnyFrameKey]:
        """The two fields of a `FrameRequest`."""

    def problems(self, query: Mapping[str, str]) -> list[str]:
        """What the page would warn of. An exported file shows no warning, so these prevent it."""

    def download(self, kind: str, query: Mapping[str, str]) -> AnyDownload:
        """A file that can be built. An InputError lists the kinds that there are."""


_VIEW_PAGES = [ViewPage(topic) for topic in catalogue.TOPICS if topic.views]
_PAGES: dict[str, Page] = {page.topic.slug or "home": page for page in _VIEW_PAGES}
_PAGES[LessonPage.topic.slug] = LessonPage()


def find(page: str) -> Page:
    """The page at this address. An InputError lists those that there are."""
    return catalogue.look_up(page, _PAGES)


@dataclass(frozen=True)
class FrameRequest:
    """A link to a frame, once it is read.

    ``head`` holds the parts of the answer that may differ between links with equal keys: the link
    in full, its notices, and its new address if it has moved. The server adds them to the cached
    frame.
    """

    head: dict[str, Any]
    frame_key: AnyFrameKey


def request(page: str, query: Mapping[str, str]) -> FrameRequest:
    """Read a link to a page. ``draft=k`` asks for one of the view's quick drafts."""
    settings = dict(query)
    draft = _DRAFT_INDICES.get(settings.pop("draft", ""))
    moved = new_address(page, settings)
    page, settings = moved or (page, settings)
    head, frame_key = find(page).read(settings, draft)
    if moved:
        head["moved_to"] = f"{page}?{links.encode(settings)}"
    return FrameRequest(head=head, frame_key=frame_key)


def download(page: str, kind: str, query: Mapping[str, str]) -> AnyDownload:
    """The file of this kind for a link to a page, not yet built."""
    page, query = new_address(page, query) or (page, query)
    return find(page).download(kind, query)


def as_study(frame_key: AnyFrameKey) -> FrameKey | None:
    """The key itself if its frame takes a study's rows, and otherwise None."""
    return frame_key if isinstance(frame_key, FrameKey) and frame_key.takes_rows else None
