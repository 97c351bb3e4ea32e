"""Seeded variants of a numeric exercise, for the lessons page and for homework."""

import itertools
import math
import random
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from core import InputError

from ..lessons import exercise as exercises
from ..lessons import prose
from ..lessons.exercise import Exercise
from ..lessons.lesson import Lesson
from .lesson_pictures import LinkedView

MAX_REDRAWS = 60
"""The search ends once this many draws in a row were of no use."""

_TRIVIAL_GUESSES = (0, 0.5, 1)
_MAX_DIGITS = 15


@dataclass(frozen=True, kw_only=True)
class Variant:
    """An exercise at one choice of its varied ``settings``. Its texts are HTML, with MathML.

    A guess is right if it is within ``tolerance`` of the ``answer``. ``written_answer`` is rounded,
    but is right by that measure. ``link`` is the view at these settings, from the lab's root.
    """

    settings: Mapping[str, float]
    question: str
    solution: str
    answer: float
    written_answer: str
    tolerance: float
    link: str


def draw(lesson: Lesson, exercise: Exercise, *, count: int, seed: int) -> list[Variant]:
    """The first ``count`` of the `distinct` variants, which repeat if there are fewer."""
    return list(itertools.islice(itertools.cycle(distinct(lesson, exercise, seed=seed)), count))


def distinct(lesson: Lesson, exercise: Exercise, *, seed: int) -> Iterator[Variant]:
    """The good variants, in an order that the seed sets. An InputError says why there is none.

    A variant is drawn again if a number in it is undefined, or if a trivial guess would be right:
    0, ½, 1, a number that the question gives, or the answer at the lesson's own settings.
    """
    has_found = False
    reasons: list[str] = []
    for settings in _shuffled(lesson, exercise, seed):
        try:
            variant = _variant(lesson, exercise, settings)
        except InputError as reason:
            values = ", ".join(f"{name} = {value:g}" for name, value in settings.items())
            reasons.append(f"At {values}: {reason}")
            if len(reasons) == MAX_REDRAWS:
                break
        else:
            has_found = True
            reasons.clear()
            yield variant
    if not has_found:
        raise InputError(
            f"“{exercise.title}” has no good variant among the {len(reasons)} that were tried. "
            f"{reasons[0]} Change its ranges, or narrow its tolerance."
        )


def _shuffled(lesson: Lesson, exercise: Exercise, seed: int) -> Iterator[dict[str, float]]:
    """Every combination of the varied values once. Each exercise has an order of its own."""
    # Of this module's methods, only random() is promised to stay the same in later Pythons.
    generator = random.Random(f"{seed} {lesson.key} {lesson.exercises.index(exercise)}")
    total = math.prod(len(values) for _, values in exercise.varied)
    seen: set[tuple[float, ...]] = set()
    while len(seen) < total:
        settings = {
            name: values[int(generator.random() * len(values))] for name, values in exercise.varied
        }
        if (combination := tuple(settings.values())) not in seen:
            seen.add(combination)
            yield settings


def _number(exercise: Exercise, view: LinkedView, name: str) -> float:
    """A number of the view, or one that the exercise defines. An InputError says if it has none."""
    name = exercise.answer if name == "answer" else name
    if formula := dict(exercise.definitions).get(name):
        inputs = {one: _number(exercise, view, one) for one in exercises.variables(formula)}
        value: float | None = exercises.evaluate(formula, inputs)
    elif name in view.followed.numbers(format=2):
        value = view.number(name, format=2)
    else:
        value = None
    if value is None or math.isnan(value):
        raise InputError(f"{name} has no value.")
    return value


@lru_cache(maxsize=128)
def _own_answers(lesson: Lesson, exercise: Exercise) -> list[float]:
    """The answer at the exercise's link as it is written, and at the lesson's where it has one."""
    answers = []
    for address in dict.fromkeys((exercise.link, *lesson.before, *lesson.after)):
        with suppress(InputError):
            answers.append(_number(exercise, LinkedView.at(address), "answer"))
    return answers


def _variant(lesson: Lesson, exercise: Exercise, settings: dict[str, float]) -> Variant:
    """An InputError says why these settings are of no use."""
    view = LinkedView.at(exercise.link, settings)
    answer = _number(exercise, view, "answer")
    if math.isinf(answer):
        raise InputError("the answer is infinite.")
    given = [_number(exercise, view, name) for name in sorted(exercises.quoted(exercise.question))]
    for guess in (*_TRIVIAL_GUESSES, *settings.values(), *given, *_own_answers(lesson, exercise)):
        if exercise.tolerance.accepts(guess, answer):
            raise InputError(f"the trivial guess {guess:.4g} would be right.")
    tolerance = exercise.tolerance.around(answer)
    rounded = _rounded(answer, within=tolerance / 10)

    def number(_scene: str, name: str) -> float:
        return rounded if name in ("answer", exercise.answer) else _number(exercise, view, name)

    return Variant(
        settings=settings,
        question=prose.html(exercise.question, number, format=2),
        solution=prose.html(exercise.solution, number, format=2),
        answer=float(answer),
        written_answer=prose.written(rounded),
        tolerance=float(tolerance),
        link=view.address,
    )


def _rounded(value: float, *, within: float) -> prose.Given:
    """The value to three digits, or to as many more as bring it this close."""
    candidates = (float(f"{value:.{digits}g}") for digits in range(3, _MAX_DIGITS))
    return prose.Given(next((one for one in candidates if abs(one - value) <= within), value))
