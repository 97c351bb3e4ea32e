"""A long study on the page: its button, its place in line, its progress and its rows so far."""

import time
from collections.abc import Hashable

import streamlit as st

from . import compute, jobs, session
from .controls import Settings
from .view import Result, View

_POLL_SECONDS = 0.6
"""Charts flicker if they are redrawn much faster."""


def job_key(view: View, settings: Settings) -> Hashable:
    """What a study's rows depend on; None for a view without a study."""
    if view.study is None:
        return None
    return view.study, tuple(compute.arguments(view.study, compute.inputs(settings)).values())


def drop_other_job(key: Hashable) -> None:
    """Stop the user's study if it belongs to another page or to other settings."""
    job = session.current().job
    if job and job.key != key:
        job.stop("Stopped, because the page or its settings changed.")


def show(view: View, settings: Settings) -> Result | None:
    """Draw the study's buttons, and give its result so far. Only a click ever starts a study."""
    job = session.current().job
    if job and job.key != job_key(view, settings):
        job = None
    running = job is not None and not job.over
    result = job.result if job else None
    with st.container(horizontal=True, vertical_alignment="center"):
        if job and running:
            st.button("Stop", on_click=job.stop)
            _watch(job, result)
        else:
            if st.button("Run again" if job else "Run", type="primary"):
                _start(view, {})
            for preset in view.other_runs:
                if st.button(preset.name):
                    _start(view, preset.values)
            st.caption(_state(job))
    return result


@st.fragment(run_every=_POLL_SECONDS)
def _watch(job: jobs.Job, drawn: Result | None) -> None:
    """Move the progress bar, and have the page redrawn when there is a new result."""
    job.asked_at = time.monotonic()
    if job.over or job.result is not drawn:
        st.rerun()
    if job.started:
        done = job.done / max(job.total, 1)
        st.progress(done, f"Running: {done:.0%}")
    else:
        st.progress(0, f"Waiting for a free worker: number {jobs.pool().place(job)} in line.")


def _start(view: View, changes: Settings) -> None:
    session.change(changes)
    settings = dict(session.current().settings)
    job = session.current().job = jobs.Job(job_key(view, settings), view, settings)
    jobs.pool().submit(job)
    st.rerun()


def _state(job: jobs.Job | None) -> str:
    if job is None:
        return "Press Run to start. You can stop at any time."
    if not job.note:
        return "Finished."
    return job.note + (f" {job.done / job.total:.0%} was done." if job.done else "")
