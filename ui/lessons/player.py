"""The lessons page: any lesson, from its record."""

import streamlit as st

from .. import display, frame, session, study_panel, topics, turns, widgets
from ..control_types import Choice
from .course import LESSONS
from .lesson import Lesson

CHOICE = Choice(
    "lesson",
    "lesson",
    "",
    LESSONS[0].key,
    {one.key: f"{number}. {one.title}" for number, one in enumerate(LESSONS, 1)},
)


@turns.turn()
def show() -> None:
    with frame.page(topics.LESSONS, extra=(CHOICE,)) as user:
        study_panel.drop_other_job(None)
        key = user.settings.get(CHOICE.name, CHOICE.default)
        place = list(CHOICE.options).index(key)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.title("Lesson", width="content")
            binding = widgets.bound(CHOICE.name, key, _go_to)
            st.selectbox(
                CHOICE.label, list(CHOICE.options), format_func=CHOICE.options.__getitem__,
                label_visibility="collapsed", width=380, **binding,
            )  # fmt: skip
        _play(LESSONS[place], LESSONS[place + 1] if place + 1 < len(LESSONS) else None)
        session.write_address({CHOICE.name: key})


def _go_to(key: str) -> None:
    st.session_state.pop("prediction", None)
    session.change({CHOICE.name: key})


def _play(lesson: Lesson, following: Lesson | None) -> None:
    asked, guess = st.session_state.get("prediction", (None, None))
    revealed = asked == lesson.key
    st.container(key="idea").markdown(lesson.setup(lesson.before.result))
    picture, side = st.columns((2.05, 1), gap="small")
    with side, st.container(key="question", gap="xsmall"):
        st.markdown(f"**Predict.** {lesson.question}")
        if revealed:
            _reveal(lesson, guess)
            _leave(lesson, following)
        else:
            for place, words in enumerate(lesson.choices):
                prediction = {"prediction": (lesson.key, place)}
                st.button(
                    words, on_click=st.session_state.update, args=(prediction,), width="stretch"
                )
    with picture:
        scene = lesson.after if revealed else lesson.before
        spot = st.container()
        if revealed and st.toggle("Look back at the picture before", key=f"back_{lesson.key}"):
            scene = lesson.before
        with spot:
            display.charts(scene.figures(), lesson.title, height=460)


def _reveal(lesson: Lesson, guess: int) -> None:
    results = lesson.before.result, lesson.after.result
    right = lesson.answer(*results)
    verdict = ":green[**✓ Right.**]" if guess == right else ":orange[**Not quite.**]"
    st.container(key="answer").markdown(
        f"{verdict} **{lesson.choices[right]}.** {lesson.explain(*results)}"
    )
    st.caption(f"In the paper: {lesson.source}. The glossary names the papers.")


def _leave(lesson: Lesson, following: Lesson | None) -> None:
    scene = lesson.after
    with st.container(horizontal=True):
        if st.button("Try it in the lab", type="primary"):
            session.change(scene.settings)
            session.choose_view(scene.topic, scene.view.key)
            st.switch_page(scene.topic.path)
        if following:
            st.button("Next lesson", on_click=_go_to, args=(following.key,))
