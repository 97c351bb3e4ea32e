"""The pages as Streamlit runs them."""

import re

import pytest
from streamlit.testing.v1 import AppTest

from harness.browser import open_chart, visitor
from margin_lab.shell.questions import questions_of
from margin_lab.views.catalogue import TOPICS, read
from tests.paths import ROOT


@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.slug or "home")
def test_each_page_opens_and_links_to_every_other(topic):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=60).run()
    if topic.slug:
        app.switch_page(f"pages/{topic.slug}.py").run()
    assert not app.exception
    assert not app.warning
    components = [one.proto.component_name for one in app.get("bidi_component")]
    assert "margin_lab_stage" in components or topic.slug == "questions"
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


def test_the_index_has_a_question_of_its_own_for_every_view():
    listed = [(topic, *entry) for topic in TOPICS for entry in questions_of(topic).items()]
    assert all(question.endswith("?") for _, question, _ in listed)
    assert len({question for _, question, _ in listed}) == len(listed)
    links = [read(topic, query) for topic, _, query in listed]
    assert not any(link.notices for link in links)
    views = {view for topic in TOPICS for view in topic.views if not view.own_page}
    assert {link.view for link in links} == views


def test_a_question_leads_to_its_answer_on_a_phone(browser, server_url):
    with visitor(browser, phone=True) as page:
        open_chart(page, f"{server_url}/margins")
        page.get_by_role("button", name="Learn").tap()
        page.get_by_role("link", name="Questions").tap()
        page.get_by_role("link", name="What is Massart's condition?").tap()
        page.locator(".ml-sentence", has_text="This is Massart's condition").wait_for()
        page.wait_for_url(re.compile("/margins.view=exponents&gamma=0&"))
