"""A lecture in Chromium: put together in the lab, given with a clicker, and taken offline."""

from urllib.parse import parse_qsl, urlencode, urlsplit

from playwright.sync_api import expect

from harness.browser import open_chart, wait_until_ready
from margin_lab.frames import lecture_file
from margin_lab.lessons import lecture
from tests.margin_lab.web.driving import (
    checked_visitor,
    downloaded,
    frames_delayed,
    press,
    sentence,
    sentence_of,
    shown,
    slider,
)

MARKUP = "<img src=x onerror=alert(1)></script> *a* $b$ & c+d"
QUESTION = [("question", MARKUP), ("choice", MARKUP), ("choice", "No"), ("answer", "B")]


def fragment(*fields):
    """Each is a name with its value, or the link of a step."""
    return urlencode([("step", field) if isinstance(field, str) else field for field in fields])


def in_link(page):
    return lecture.read(urlsplit(page.evaluate("location.href")).fragment)


def key(page, name, *, step):
    """Press a key, and wait for the step that it should lead to."""
    page.keyboard.press(name)
    expect(page.locator(".ml")).to_have_attribute("data-step", str(step))
    wait_until_ready(page)


def test_a_lecture_is_given_with_a_clicker(page, server_url):
    steps = fragment(
        "/margins?show=gamma",
        "/histogram?n=200",
        ("title", MARKUP),
        *QUESTION,
        "/lessons?lesson=bayes",
    )
    with page.expect_response(lambda response: "/frame/histogram" in response.url) as ahead:
        open_chart(page, f"{server_url}/stage/lecture#{steps}")
    ahead.value.finished()
    press(page, "Critical")
    expect(page.get_by_role("slider", name="Move noise region 1")).to_be_visible()
    slider(page, "gamma").press("ArrowRight")
    moved = shown(page)
    assert moved["noise"] != "none"

    with frames_delayed(page):  # The next step is there already.
        key(page, "PageDown", step=2)
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator(".ml-question")).to_have_text(f"{MARKUP}A {MARKUP}B No")
    expect(page.locator(".ml-sentence")).to_be_hidden()
    expect(page.locator(".ml-charts")).not_to_contain_text("best s")
    slider(page, "s").click()
    side = shown(page)["s"]
    expect(page.locator(".ml-charts")).not_to_contain_text("best s")
    key(page, "Space", step=2)
    for _ in range(2):  # The step, its slider and its answer outlast a reload.
        expect(page.locator(".ml-charts")).to_contain_text("best s")
        expect(page.locator("[data-right=true]")).to_have_text("B No ✓")
        assert sentence(page) == sentence_of(f"/histogram?n=200&s={side}")
        page.reload()
    wait_until_ready(page)

    key(page, "PageDown", step=3)
    expect(page.locator(".ml-verdict")).to_be_hidden()
    key(page, "PageDown", step=3)
    expect(page.locator(".ml-verdict")).to_contain_text("The answer:")
    key(page, "PageDown", step=3)
    key(page, "PageUp", step=2)
    key(page, "PageUp", step=1)
    assert shown(page) == moved
    press(page, "Reset")
    assert shown(page)["noise"] == "none"
    key(page, "PageDown", step=2)
    expect(page.locator(".ml-sentence")).to_be_hidden()

    press(page, "Share")  # Phones get neither the lecture nor the answer.
    shared = urlsplit(page.locator("dialog textarea").input_value())
    assert (shared.path, shared.fragment) == ("/stage/histogram", "")
    assert ("answers", "hide") in parse_qsl(shared.query)


def test_a_step_that_cannot_be_read_keeps_its_place(page, server_url):
    steps = fragment("//elsewhere.invalid/trees", ("later", "kept"), "/margins?gamma=9", "/margins")
    page.goto(f"{server_url}/stage/lecture#{steps}")
    expect(page.locator(".ml-above")).to_contain_text("can only lead to this lab")
    key(page, "PageDown", step=2)
    expect(page.locator(".ml-above")).to_contain_text("gamma")
    first, second, third = in_link(page).steps
    assert (first.link, first.unused) == ("//elsewhere.invalid/trees", (("later", "kept"),))
    assert second.link == "/margins?gamma=9"
    assert "gamma=1" in third.link  # It no longer depends on a default.

    press(page, "Edit")
    expect(page.locator(".ml-steps > li")).to_have_count(3)
    page.get_by_role("button", name="Move down").first.click()
    page.get_by_role("link", name="Open the lecture").click()
    expect(page.locator(".ml-above")).to_contain_text("can only lead to this lab")
    assert in_link(page).steps == (second, first, third)


def test_a_lecture_is_put_together_in_two_tabs(page, server_url):
    other = page.context.new_page()
    open_chart(page, f"{server_url}/margins?gamma=2")
    open_chart(other, f"{server_url}/lessons?lesson=bayes")
    for tab in (page, other):
        press(tab, "Present")
    page.get_by_role("button", name="Add to lecture").dblclick()
    press(page, "Edit the lecture")
    press(other, "Add to lecture")
    press(other, "Add to lecture")
    expect(page.locator(".ml-steps > li")).to_have_count(3)
    other.close()

    page.get_by_role("button", name="Remove the step").last.click()
    page.get_by_label("Title of the step").first.fill(MARKUP)
    press(page, "Add a question")
    page.keyboard.type("Why?")
    press(page, "Add a choice")
    page.keyboard.type("Because")
    page.get_by_label("Choice A").fill("No reason")
    page.get_by_label("C is right").check()
    page.get_by_role("button", name="Move down").first.click()
    page.reload()
    press(page, "Present")
    press(page, "Edit the lecture")
    link = page.get_by_role("link", name="Open the lecture").get_attribute("href")
    lesson, view = lecture.read(urlsplit(link).fragment).steps
    assert lesson.link == "/stage/lessons?lesson=bayes"
    assert view.link.startswith("/stage/margins?view=eta&gamma=2&")
    assert (view.title, view.question) == (MARKUP, "Why?")
    assert (view.choices, view.answer) == (("No reason", "Because"), 1)


def test_export_gives_a_file_that_works_offline(browser, server_url, tmp_path):
    steps = fragment(
        ("title", MARKUP), "/rates?show=d", *QUESTION, "/nowhere", "/lessons?lesson=bayes"
    )
    file = tmp_path / "lecture.html"
    with checked_visitor(browser) as page:
        open_chart(page, f"{server_url}/stage/lecture#{steps}")
        press(page, "Export")
        _, content = downloaded(page, lambda: press(page, "Save the lecture as HTML"))
        assert f"at most {lecture_file.MAX_BYTES // 10**6} MB" in page.inner_text("dialog")
    file.write_bytes(content)

    with checked_visitor(browser, offline=True) as page:
        open_chart(page, file.as_uri())
        expect(page).to_have_title(f"{MARKUP} · Margin Lab")
        expect(page.locator(".ml-question")).to_contain_text(MARKUP)
        slider(page, "d").press("ArrowRight")
        expect(page.locator(".ml-charts")).not_to_contain_text("Histogram")
        key(page, "PageDown", step=1)
        expect(page.locator(".ml-charts")).to_contain_text("Histogram")
        assert sentence(page) == sentence_of("/rates?d=3")
        key(page, "PageDown", step=2)
        expect(page.locator(".ml-above")).to_contain_text("There is no page 'nowhere'")
        key(page, "PageDown", step=3)
        page.reload()
        wait_until_ready(page)
        key(page, "PageDown", step=3)
        expect(page.locator(".ml-verdict")).to_contain_text("The answer:")


def test_a_clicker_moves_through_the_lessons_on_the_stage(page, server_url):
    open_chart(page, f"{server_url}/stage/lessons?lesson=bayes")
    page.get_by_label("Lesson").focus()
    page.keyboard.press("PageDown")
    expect(page.locator(".ml-verdict")).to_have_text("The answer: It stays the same")
    page.keyboard.press("PageDown")
    expect(page.locator(".ml-prose").first).to_contain_text("cuts the square")
    expect(page.locator(".ml-verdict")).to_be_hidden()
