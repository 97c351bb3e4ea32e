"""The pages as Streamlit runs them."""

import pytest
from streamlit.testing.v1 import AppTest

from margin_lab.views.catalogue import TOPICS
from tests.paths import ROOT


@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.slug or "home")
def test_each_page_opens_and_links_to_every_other(topic):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=60).run()
    if topic.slug:
        app.switch_page(f"pages/{topic.slug}.py").run()
    assert not app.exception
    assert not app.warning
    assert app.get("bidi_component") or topic.slug == "glossary"
    assert {one.slug for one in TOPICS[1:]} <= {link.proto.page for link in app.get("page_link")}


@pytest.mark.parametrize(
    "script", sorted((ROOT / "pages").glob("*.py")), ids=lambda path: path.stem
)
def test_each_script_in_pages_also_runs_alone(script):
    app = AppTest.from_file(script, default_timeout=60).run()
    assert not app.exception
    assert not app.warning


def test_every_file_in_pages_is_in_the_menu():
    files = {path.stem for path in (ROOT / "pages").glob("*.py")}
    assert files == {topic.slug for topic in TOPICS[1:]}
