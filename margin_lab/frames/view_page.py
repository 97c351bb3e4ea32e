"""A page of views: how its links become frames and downloads."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from core import InputError
from core.data import to_csv

from ..model import links, reports, script
from ..model.control_types import Number
from ..model.view import Topic
from ..views import catalogue
from . import specs, standalone
from .frame_key import FrameKey

_EXTENSIONS = {"code": "py", "numbers": "csv", "sample": "csv", "file": "html"}
"""The kinds of download, as their addresses name them."""
_MEDIA_TYPES = {"py": "text/x-python", "csv": "text/csv", "html": "text/html"}
_CHUNKS = Number(
    name="chunks",
    label="chunks",
    help="How much of a study the picture holds.",
    default=1,
    low=1,
    high=10**9,
    step=1,
)


@dataclass(frozen=True)
class Download:
    """A file made from a link: its code, its numbers, its sample, or a page that works offline.

    ``query`` is the whole link, as pairs. A page needs it, since it also says what to show.
    """

    kind: str
    frame_key: FrameKey
    query: tuple[tuple[str, str], ...]

    @property
    def filename(self) -> str:
        stem = f"{self.frame_key.page or 'home'}-{self.frame_key.view_key}"
        suffix = "-sample" if self.kind == "sample" else ""
        return f"{stem}{suffix}.{_EXTENSIONS[self.kind]}"

    @property
    def media_type(self) -> str:
        return f"{_MEDIA_TYPES[_EXTENSIONS[self.kind]]}; charset=utf-8"

    @property
    def needs_rows(self) -> bool:
        """Whether it is made from a study's results. The code computes its own."""
        return self._holds_study and self.kind != "code"

    @property
    def _holds_study(self) -> bool:
        """An optional study is part of a file only if the key says how much of it is."""
        return self.frame_key.is_study or self.frame_key.chunks is not None

    def build(self, rows: pd.DataFrame | None = None) -> bytes:
        """The file's content. ``rows`` are a study's results, if it `needs_rows`."""
        if self.kind == "code":
            return self._code().encode()
        if self.kind == "file":
            topic = catalogue.find(self.frame_key.page)
            link = catalogue.read(topic, dict(self.query))
            return standalone.view_file(topic, link, rows=rows, chunks=self.frame_key.chunks)
        return to_csv(self._table(rows))

    def _code(self) -> str:
        key = self.frame_key
        settings = key.settings
        chunks_if_unfinished = key.chunks if key.share_done < 1 else None
        return script.script(
            key.view,
            settings[-1],
            pinned=None if key.pinned is None else settings[0],
            chunks=chunks_if_unfinished if self._holds_study else 0,
        )

    def _table(self, rows: pd.DataFrame | None) -> pd.DataFrame:
        """The sample or the numbers. In a comparison, the column ``setting`` tells A from B."""
        computed = self.frame_key.reports(rows)
        if self.kind == "sample" and not hasattr(computed[0], "y"):
            raise InputError("This view draws no sample.")
        tabulate = reports.sample if self.kind == "sample" else reports.as_one_table
        tables = [tabulate(report) for report in computed]
        if len(tables) == 1:
            return tables[0]
        return pd.concat(tables, keys=["A", "B"], names=["setting", None]).reset_index("setting")


@dataclass(frozen=True)
class ViewPage:
    """The `pages.Page` of a topic with views."""

    topic: Topic

    def options(self) -> dict[str, Any]:
        return {"spec": specs.page_spec(self.topic)}

    def read(self, query: Mapping[str, str], draft: int | None) -> tuple[dict[str, Any], FrameKey]:
        link = catalogue.read(self.topic, query)
        head = {
            "link": links.encode(link.query()),
            "display": link.display,
            "notices": [notice.html() for notice in link.notices],
        }
        return head, FrameKey.of(self.topic, link, draft)

    def problems(self, query: Mapping[str, str]) -> list[str]:
        return [notice.cause for notice in catalogue.read(self.topic, query).notices]

    def download(self, kind: str, query: Mapping[str, str]) -> Download:
        if kind not in _EXTENSIONS:
            kinds = ", ".join(_EXTENSIONS)
            raise InputError(f"There is no {kind[:40]!r} to download. Ask for one of {kinds}.")
        link = catalogue.read(self.topic, query)
        frame_key = FrameKey.of(self.topic, link)
        if frame_key.takes_rows and _CHUNKS.name in query:
            frame_key = replace(frame_key, chunks=_parse_chunks(query[_CHUNKS.name]))
        full_query = link.query() | link.display
        return Download(kind=kind, frame_key=frame_key, query=tuple(full_query.items()))


def _parse_chunks(text: str) -> int:
    try:
        return int(_CHUNKS.parse(text))
    except InputError as allowed:
        raise InputError(f"{_CHUNKS.name} must be {allowed}.") from None
