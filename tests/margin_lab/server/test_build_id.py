"""The build id, which keeps caches from serving the frames of an earlier installation."""

import streamlit as st

from margin_lab.server.server import Server


def test_the_build_id_changes_when_any_library_is_installed_or_upgraded(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    before = Server(st.get_option).build_id
    assert Server(st.get_option).build_id == before
    metadata = tmp_path / "some_solver.dist-info" / "METADATA"
    metadata.parent.mkdir()
    ids = {before}
    for version in ("1.0", "1.1"):
        metadata.write_text(f"Name: some-solver\nVersion: {version}\n")
        ids.add(Server(st.get_option).build_id)
    assert len(ids) == 3
