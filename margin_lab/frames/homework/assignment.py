"""What a teacher asks for, and the variants that are drawn for it."""

import hashlib
import itertools
import math
import re
import secrets
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from core import InputError

from ...lessons.exercise import Exercise
from ...lessons.lesson import Lesson
from ...model import words
from .. import variants
from ..variants import Variant

MAX_STUDENTS = 500
MAX_QUESTIONS = 10_000
"""Students times exercises. This many take about 11 MB as XML."""

_SEED_DIGITS = 20
"""A seed that is drawn has about 66 bits, so that nobody can try them all."""
_LABEL_LENGTH = 6
_TRIAL_VARIANTS = 5
"""This many of each exercise are timed, to foresee how long all will take."""
_LAB_ADDRESS = re.compile(r"(?ai)https?://(?P<host>[\w.-]+|\[[\da-f:]+\])(:\d+)?(/[\w.~%-]+)*/?")
_LOCAL_HOST = re.compile(r"(?i)(.+\.)?localhost\.?|127(\.\d+)+|0\.0\.0\.0|\[::1?\]")


@dataclass(frozen=True)
class CourseExercise:
    """An exercise with its lesson."""

    lesson: Lesson
    exercise: Exercise
    number: int

    @property
    def name(self) -> str:
        """How a teacher asks for it, such as alpha.1."""
        return f"{self.lesson.key}.{self.number}"

    @property
    def title(self) -> str:
        """Plain text. An only exercise with no title of its own has its lesson's."""
        if self.exercise.title == "Exercise":
            return self.lesson.title
        return f"{self.lesson.title} · {self.exercise.title}"


def offered(lessons: Sequence[Lesson]) -> list[CourseExercise]:
    """Every exercise of these lessons, in order."""
    return [
        CourseExercise(lesson, exercise, number)
        for lesson in lessons
        for number, exercise in enumerate(lesson.exercises, start=1)
    ]


Drawn = Mapping[CourseExercise, Sequence[Variant]]
"""For each exercise, a variant for each student."""


@dataclass(frozen=True, kw_only=True)
class Assignment:
    """``lab_address`` is where students reach the lab. It ends in a slash, or is empty."""

    exercises: tuple[CourseExercise, ...]
    students: int
    seed: int
    lab_address: str

    @classmethod
    def read(cls, lessons: Sequence[Lesson], query: Mapping[str, str]) -> Self:
        """From ``students``, and the optional ``exercises``, ``seed`` and ``lab_address``.

        It computes nothing, so an InputError comes at once.
        """
        students = _students(query.get("students", "").strip())
        exercises = _chosen(offered(lessons), query.get("exercises"))
        if students * len(exercises) > MAX_QUESTIONS:
            raise InputError(
                f"A file holds at most {MAX_QUESTIONS:,} questions. For {students} students, "
                f"choose at most {MAX_QUESTIONS // students} exercises."
            )
        return cls(
            exercises=exercises,
            students=students,
            seed=_seed(query.get("seed", "").strip()),
            lab_address=_lab_address(query.get("lab_address", "").strip()),
        )

    @property
    def label(self) -> str:
        """A short name that ties sheets to their key. Students see it, so it hides the seed."""
        content = repr((self.seed, [(one.name, one.exercise) for one in self.exercises]))
        return hashlib.sha256(content.encode()).hexdigest()[:_LABEL_LENGTH].upper()

    def draw(self, seconds: float = math.inf) -> Drawn:
        """The variants. If they need more processor time than this, an InputError says so early."""
        deadline = time.process_time() + seconds
        sources = {
            one: itertools.cycle(variants.distinct(one.lesson, one.exercise, seed=self.seed))
            for one in self.exercises
        }
        drawn: dict[CourseExercise, list[Variant]] = {one: [] for one in self.exercises}

        def extend(one: CourseExercise, *, to: int) -> float:
            """Returns the time that it took."""
            start = time.process_time()
            try:
                while len(drawn[one]) < min(to, self.students) and time.process_time() < deadline:
                    drawn[one].append(next(sources[one]))
            except InputError as error:
                raise InputError(f"In the lesson “{one.lesson.title}”: {error}") from None
            return time.process_time() - start

        foreseen = {}
        for one in self.exercises:
            extend(one, to=1)  # The first variant also loads kernels and tables.
            seconds_each = extend(one, to=1 + _TRIAL_VARIANTS) / _TRIAL_VARIANTS
            foreseen[one] = seconds_each * max(self._most_variants(one) - len(drawn[one]), 0)
        if time.process_time() + sum(foreseen.values()) < deadline:
            for one in self.exercises:
                extend(one, to=self.students)
        if any(len(some) < self.students for some in drawn.values()):
            slowest = max(foreseen, key=foreseen.__getitem__)
            raise InputError(
                f"This homework needs more than the {seconds:g} s that the server gives it. Choose "
                f"fewer students, or leave out a slow exercise such as “{slowest.title}”. The "
                "command margin-lab-export has no time limit."
            )
        return drawn

    def _most_variants(self, one: CourseExercise) -> int:
        """How many may have to be computed. A repeat costs nothing."""
        return min(self.students, math.prod(len(values) for _, values in one.exercise.varied))


def repeats(drawn: Sequence[Variant]) -> str:
    """A sentence for the teacher if students share a variant, and otherwise nothing."""
    different = len({tuple(variant.settings.values()) for variant in drawn})
    if different == len(drawn):
        return ""
    found = words.count(different, "good variant")
    return f"The search found {found} for {len(drawn)} students, so some share one."


def _students(text: str) -> int:
    if not (re.fullmatch("[0-9]{1,9}", text) and 1 <= int(text) <= MAX_STUDENTS):
        raise InputError(f"The number of students must be a whole number from 1 to {MAX_STUDENTS}.")
    return int(text)


def _chosen(exercises: list[CourseExercise], names: str | None) -> tuple[CourseExercise, ...]:
    """Those with these names or lessons' keys, in the order given. None means all."""
    chosen = exercises if names is None else []
    for name in (names or "").lower().replace(",", " ").split():
        named = [one for one in exercises if name in (one.name, one.lesson.key)]
        if not named:
            listed = ", ".join(one.name for one in exercises)
            raise InputError(f"There is no exercise {name[:40]!r}. Choose from {listed}.")
        chosen += named
    if not chosen:
        raise InputError("Choose at least one exercise.")
    return tuple(dict.fromkeys(chosen))


def _seed(text: str) -> int:
    if not text:
        return secrets.randbelow(10**_SEED_DIGITS)
    if not re.fullmatch(f"[0-9]{{1,{_SEED_DIGITS}}}", text):
        raise InputError(
            f"The seed must be a whole number of at most {_SEED_DIGITS} digits. Copy it from an "
            "earlier key, or leave it out for a new one."
        )
    return int(text)


def _lab_address(text: str) -> str:
    if not text:
        return ""
    address = _LAB_ADDRESS.fullmatch(text)
    if not address or text.endswith("/lessons"):
        raise InputError(
            "The lab's address must be that of its home page, with no settings, such as "
            "https://example.edu/lab/. Without one, questions give their settings in words."
        )
    if _LOCAL_HOST.fullmatch(address["host"]):
        raise InputError(
            f"On a student's device, {address['host']} does not lead to your lab. Give its public "
            "address. Without one, questions give their settings in words."
        )
    return text.removesuffix("/") + "/"
