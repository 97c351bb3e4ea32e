"""How the script is loaded, and what a visitor sees when the network or the script fails."""

import json

import pytest
from playwright.sync_api import expect

from harness.browser import open_chart, visitor, wait_until_ready
from margin_lab.frames import documents
from tests.margin_lab.web.driving import press, sentence, sentence_of, shown, slider

IN_LAB_AND_ON_STAGE = pytest.mark.parametrize("path", ["margins", "stage/margins"])
MODULES = "**/assets/modules.*.json"
DEEP_MODULE = "margin-lab-web/charts/hotspots.js"
"""A module at the end of a long chain of imports."""
LONGER_THAN_A_RETRY_MS = 2000


@pytest.fixture
def failing_page(browser):
    """A tab in which script errors are expected."""
    with visitor(browser) as tab:
        yield tab


def console_errors(page):
    """A list that will collect all errors that reach the console, caught or not."""
    errors = []
    page.on("pageerror", lambda error: errors.append(error.stack or error.message))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    return errors


def with_mistake(code):
    """The server's answer with all modules, where one of them ends with this code."""
    sources = json.loads(documents.asset(documents.asset_names()["modules"])[0])
    assert DEEP_MODULE in sources
    return {"body": json.dumps(sources | {DEEP_MODULE: sources[DEEP_MODULE] + code})}


def requests_to(page, part):
    """A list that will collect the requested addresses that contain ``part``."""
    addresses = []
    page.on("request", lambda request: part in request.url and addresses.append(request.url))
    return addresses


@pytest.mark.parametrize(
    ("path", "file"),
    [("margins", MODULES), ("stage/margins", MODULES), ("stage/margins", "**/assets/*.*")],
)
def test_a_failed_download_is_retried(page, server_url, path, file):
    page.route(file, lambda route: route.abort())
    page.goto(f"{server_url}/{path}")
    expect(page.locator(".ml-download-notice")).to_contain_text("No answer from the server")
    page.unroute(file)
    assert sentence(page) == sentence_of("/margins")
    expect(page.locator(".ml-download-notice, .ml-script-error")).to_have_count(0)


@pytest.mark.parametrize(
    ("path", "answer", "message"),
    [
        ("margins", with_mistake("export function ("), "SyntaxError"),
        ("stage/margins", with_mistake("missing;"), "ReferenceError"),
        ("stage/margins", {"status": 404}, "no longer has"),
    ],
)
def test_a_broken_module_is_reported_and_not_retried_for_ever(
    failing_page, server_url, path, answer, message
):
    page = failing_page
    errors, requests = console_errors(page), requests_to(page, "/assets/modules.")
    page.route(MODULES, lambda route: route.fulfill(**answer))
    page.goto(f"{server_url}/{path}")
    expect(page.locator(".ml-script-error")).to_contain_text(message)
    requests.clear()
    page.wait_for_timeout(LONGER_THAN_A_RETRY_MS)
    assert not requests
    assert any(message in error for error in errors)


@IN_LAB_AND_ON_STAGE
def test_an_error_in_drawing_is_shown_as_text_and_the_controls_still_work(
    failing_page, server_url, path
):
    page = failing_page
    open_chart(page, f"{server_url}/{path}")
    errors = console_errors(page)
    page.evaluate("""() => {
        window.react = Plotly.react;
        Plotly.react = () => { throw new Error("<b>Broken</b> " + "x".repeat(5000)); };
    }""")
    slider(page, "gamma").press("End")
    banner = page.locator(".ml-script-error")
    expect(banner).to_contain_text("<b>Broken</b>")
    expect(banner).to_be_in_viewport(ratio=1)
    expect(page.locator(".ml")).to_have_attribute("data-state", "failed")
    expect(page.locator(".ml-connection")).to_be_hidden()
    assert len(banner.text_content()) < 500
    assert any("charts/chart.js" in error for error in errors)

    page.evaluate("() => { Plotly.react = react; }")
    slider(page, "gamma").press("Home")
    assert shown(page)["gamma"] == "0"
    press(page, "Dismiss")
    expect(banner).to_have_count(0)


def test_an_error_in_a_study_is_not_taken_for_a_lost_connection(failing_page, server_url):
    page = failing_page
    page.goto(f"{server_url}/stage/curves?view=regions&n=40&methods=tree&seed=903")
    wait_until_ready(page)
    page.evaluate("() => { Plotly.react = () => { throw new Error('Broken'); }; }")
    requests = requests_to(page, "/curves?")
    press(page, "Run")
    expect(page.locator(".ml-script-error")).to_contain_text("Broken")
    expect(page.locator(".ml-study")).to_contain_text("Stopped by an error")
    page.wait_for_timeout(LONGER_THAN_A_RETRY_MS)
    assert len(requests) == 1


def test_an_error_in_an_exported_file_is_reported(failing_page, tmp_path):
    page, file = failing_page, tmp_path / "damaged.html"
    options = {"kind": "lessons", "lessons": [["one", "One"]], "frames": ["not base 64!"]}
    file.write_bytes(documents.file_page("Damaged", options))
    errors = console_errors(page)
    page.goto(file.as_uri())
    expect(page.locator(".ml-script-error")).to_contain_text("This page's script failed")
    assert any("margin-lab-web/requests/packed_frames.js" in error for error in errors)


def test_the_stage_opens_with_several_closing_slashes(page, server_url):
    page.goto(f"{server_url}/stage/margins//?gamma=2")
    assert sentence(page) == sentence_of("/margins?gamma=2")
