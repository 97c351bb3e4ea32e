"""Follows the links of a lecture's steps, and describes the lecture to the browser's script."""

from dataclasses import asdict, dataclass, replace
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from core import InputError

from ..lessons.lecture import Lecture, Step
from ..model import links, markup
from ..model.words import as_code
from ..views import catalogue
from . import pages
from .frame_key import FrameKey
from .lesson_keys import LessonKey

PAGE = "lecture"
"""Its name in addresses, as in /stage/lecture."""
TITLE = "Lecture"


@dataclass(frozen=True, kw_only=True)
class Target:
    """Where a step leads: the name of a page of this lab, and a query with every value in it."""

    page: str
    query: str
    frame_key: FrameKey | LessonKey
    title: str
    hides_answer: bool


@dataclass(frozen=True)
class FollowedStep:
    """A step with its target. If it has none, its notices say why."""

    step: Step
    target: Target | None

    def describe(self) -> dict[str, Any]:
        """See ``FollowedStep`` in web/types.d.ts."""
        written = asdict(self.step)
        notices = "".join(map(markup.html, written.pop("notices")))
        target = self.target and {
            name: value for name, value in vars(self.target).items() if name != "frame_key"
        }
        return {"step": written, "notices": notices, "target": target}


def follow(step: Step, host: str) -> FollowedStep:
    """Read a step's link. It may name a host only if that is ``host``, the lab's own.

    A link without mistakes gets the values that it left out, so that it no longer needs defaults.
    """
    try:
        name, given = _split(step.link, host)
        page = pages.find(name)
        head, frame_key = page.read(given, None)
        if not isinstance(frame_key, FrameKey | LessonKey):
            raise InputError("That lesson is not ready yet.")
        full = dict(parse_qsl(head["link"], keep_blank_values=True))
        for selector in given.keys() & full.keys() & {"view", "lesson"}:
            if given[selector].strip().lower() != full[selector]:
                raise InputError(f"This lab has no {selector} {given[selector][:40]!r} there.")
    except InputError as error:
        notice = f"The step {as_code(step.link)} cannot be shown. {markup.escape(str(error))}"
        return FollowedStep(replace(step, notices=(notice, *step.notices)), target=None)

    name = page.topic.slug or "home"
    full |= head.get("display", {})
    has_question = bool(step.question or step.choices)
    if isinstance(frame_key, LessonKey):
        title, hides_answer = frame_key.lesson.title, bool(frame_key.lesson.after)
        if has_question:
            notice = "Only a lesson's own question is asked, so the step's is not used."
            step = replace(step, notices=(*step.notices, notice))
    else:
        title, hides_answer = frame_key.view.title, has_question or full.get("answers") == "hide"
        if problems := page.problems(given):
            step = replace(step, notices=(*step.notices, *problems, "Defaults are used instead."))
        elif full.keys() - given.keys():
            step = replace(step, link=f"/stage/{name}?{links.encode(full)}")
        if hides_answer:
            full["answers"] = "hide"
    target = Target(
        page=name,
        query=links.encode(full),
        frame_key=frame_key,
        title=title,
        hides_answer=hides_answer,
    )
    return FollowedStep(step, target)


def _split(link: str, host: str) -> tuple[str, dict[str, str]]:
    if not link.strip():
        raise InputError("Its link is empty.")
    try:
        parts = urlsplit(link.strip())
        is_ours = parts.netloc == host if parts.netloc else not parts.scheme
    except ValueError:  # A malformed host.
        is_ours = False
    if not is_ours:
        raise InputError("A step can only lead to this lab. Start its link at the / of its path.")
    return catalogue.split(link)


def describe(lecture: Lecture, steps: list[dict[str, Any]]) -> dict[str, Any]:
    """See ``LectureSpec`` in web/types.d.ts."""
    return {
        "name": lecture.name,
        "title": lecture.title,
        "unused": lecture.unused,
        "notices": "".join(map(markup.html, lecture.notices)),
        "steps": steps,
    }


def served(lecture: Lecture, host: str) -> dict[str, Any]:
    """The lecture, with what the script needs to start each page that it leads to."""
    steps = [follow(step, host) for step in lecture.steps]
    names = {step.target.page for step in steps if step.target}
    options = {name: pages.find(name).options() for name in sorted(names)}
    return describe(lecture, [step.describe() for step in steps]) | {"pages": options}
