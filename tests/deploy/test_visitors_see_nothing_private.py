"""The dashboard's configuration, tried on a page that fails."""

import shutil

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from harness.server import ROOT, STREAMLIT, serve


def test_an_error_reaches_the_log_and_not_the_visitor_or_any_other_host(tmp_path, page):
    shutil.copytree(ROOT / ".streamlit", tmp_path / ".streamlit")
    (tmp_path / "failing.py").write_text("raise ZeroDivisionError('private detail')")
    received, asked = [], []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: received.append(f)))
    page.on("request", lambda request: asked.append(request.url))
    with serve(command=(*STREAMLIT, "failing.py"), cwd=tmp_path) as server:
        page.goto(server.url)
        page.get_by_test_id("stException").wait_for()
        assert "private detail" in server.log()

    for private in (b"private detail", b"ZeroDivisionError"):
        assert not any(private in frame for frame in received)
    sessions = [m.new_session for m in map(ForwardMsg.FromString, received)]
    assert not any(session.config.gather_usage_stats for session in sessions)
    assert all(one.startswith((server.url, "data:", "blob:")) for one in asked)
