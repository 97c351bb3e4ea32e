"""Homework as one file that the server sends."""

import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from ...lessons import library
from . import moodle, sheets
from .assignment import MAX_STUDENTS, Assignment, offered

BUDGET_SECONDS = 100
"""For the variants, in processor time. The server stops the worker of a file after 120 s."""


def offer() -> dict[str, Any]:
    """What a teacher can choose from. See ``Offer`` in web/tools/homework_form.js."""
    exercises = [[one.name, one.title] for one in offered(library.current().lessons)]
    return {"exercises": exercises, "max_students": MAX_STUDENTS}


@dataclass(frozen=True, kw_only=True)
class HomeworkFile:
    """It has what the routes need of a `Download`.

    The sheets and their key come in one archive, so that a teacher never has one without the other.
    """

    assignment: Assignment
    is_for_moodle: bool
    kind = "file"

    @classmethod
    def read(cls, query: Mapping[str, str], *, is_for_moodle: bool) -> Self:
        assignment = Assignment.read(library.current().lessons, query)
        return cls(assignment=assignment, is_for_moodle=is_for_moodle)

    @property
    def filename(self) -> str:
        return f"margin-lab-homework.{'xml' if self.is_for_moodle else 'zip'}"

    @property
    def media_type(self) -> str:
        return "application/xml" if self.is_for_moodle else "application/zip"

    def build(self, rows: pd.DataFrame | None = None) -> bytes:
        drawn = self.assignment.draw(seconds=BUDGET_SECONDS)
        if self.is_for_moodle:
            return moodle.quiz(self.assignment, drawn)
        content, stem = io.BytesIO(), f"homework-{self.assignment.label}"
        with zipfile.ZipFile(content, "w", compression=zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(f"{stem}.html", sheets.sheets(self.assignment, drawn))
            archive.writestr(f"{stem}-key.html", sheets.key(self.assignment, drawn))
        return content.getvalue()
