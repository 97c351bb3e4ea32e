"""Margin Lab's server: Streamlit's pages, and the routes for frames. Run `streamlit run app.py`."""

import runpy
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from core import InputError
from margin_lab.server.guard import Guard
from margin_lab.server.routes import Routes
from margin_lab.server.server import Server

HOME = Path(__file__).resolve().with_name("home.py")

if __name__ == "__main__":  # Streamlit imports this file, but its AppTest runs it as a page.
    runpy.run_path(str(HOME), run_name="__main__")
else:
    try:
        server = Server(st.get_option)
    except InputError as bad_setting:
        raise SystemExit(bad_setting) from None
    middleware = [Middleware(Guard, option=st.get_option), Middleware(Routes, server=server)]
    app = st.App(HOME, middleware=middleware, lifespan=server.lifespan)
