"""A long study on the page: its button, its place in line, its progress and its rows so far."""

import time
from collections.abc import Callable, Hashable

import pandas as pd
import streamlit as st

from . import compute, display, jobs, session
from .controls import Settings
from .view import Result, View

_POLL_SECONDS = 1.0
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


def result_so_far(view: View, settings: Settings) -> Result | None:
    job = _own_job(view, settings)
    if job is None or not job.chunks:
        return None
    return compute.summarise(view, settings, pd.concat(list(job.chunks), ignore_index=True))


def show(view: View, settings: Settings, draw: Callable[[Result], None]) -> None:
    """Draw the study, and keep redrawing it while it runs. Only a click ever starts one."""
    job = _own_job(view, settings)
    running = job is not None and not job.over

    @st.fragment(run_every=_POLL_SECONDS if running else None)
    def panel() -> None:
        if job and running and job.over:
            st.rerun()
        with st.container(horizontal=True, vertical_alignment="center"):
            if job and running:
                job.asked_at = time.monotonic()
                st.button("Stop", on_click=job.stop)
                _progress(job)
            else:
                if st.button("Run again" if job else "Run", type="primary"):
                    _start(view, {})
                for preset in view.other_runs:
                    if st.button(preset.name):
                        _start(view, preset.values)
                st.caption(_state(job))
        if result := result_so_far(view, settings):
            draw(result)
        else:
            display.formula(view)

    panel()


def _own_job(view: View, settings: Settings) -> jobs.Job | None:
    job = session.current().job
    return job if job and job.key == job_key(view, settings) else None


def _start(view: View, changes: Settings) -> None:
    assert view.study
    session.change(changes)
    settings = session.current().settings
    arguments = compute.arguments(view.study, compute.inputs(settings))
    job = session.current().job = jobs.Job(job_key(view, settings), view.study, arguments)
    jobs.pool().submit(job)
    st.rerun()


def _progress(job: jobs.Job) -> None:
    if job.started:
        done = len(job.chunks) / max(job.total, 1)
        st.progress(done, f"Running: {done:.0%}")
    else:
        st.progress(0, f"Waiting for a free worker: number {jobs.pool().place(job)} in line.")


def _state(job: jobs.Job | None) -> str:
    if job is None:
        return "Press Run, and the picture builds up as the fits finish."
    if not job.note:
        return "Finished."
    return job.note + (f" {len(job.chunks) / job.total:.0%} was done." if job.chunks else "")
