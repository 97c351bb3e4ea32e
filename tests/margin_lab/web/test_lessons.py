"""The lessons in Chromium: on a small phone, on the stage, and from a file."""

from playwright.sync_api import expect

from harness.browser import open_chart, wait_until_ready
from margin_lab.frames.course_file import Course
from margin_lab.lessons import library
from tests.margin_lab.web.driving import checked_visitor, press, sentence


def top_chart(page):
    charts = page.locator(".ml-chart:not(.ml-kept)").all()
    return min(charts, key=lambda chart: chart.bounding_box()["y"])


def test_a_student_on_a_small_phone(browser, server_url):
    with checked_visitor(browser, phone=True, viewport={"width": 360, "height": 720}) as page:
        open_chart(page, f"{server_url}/lessons?lesson=cell_size")
        page.get_by_role("button", name="excess risk").first.tap()
        expect(page.locator(".ml-definition")).to_contain_text("less the Bayes risk")
        page.get_by_role("button", name="It falls").dblclick()
        for _ in range(2):  # The answer outlasts a reload.
            expect(page.locator(".ml-verdict")).to_have_text("Not quite. The answer: It rises")
            expect(page.locator(".ml-chart")).to_have_count(3)
            expect(page.locator(".ml-verdict")).to_be_in_viewport(ratio=1)
            expect(top_chart(page)).to_be_in_viewport(ratio=1)
            expect(top_chart(page)).to_contain_text("After: s = 0.1")
            page.reload()

        page.get_by_role("button", name="Next lesson").tap()
        expect(page.locator(".ml-prose").first).to_contain_text("how strongly points avoid")
        expect(page.locator(".ml-prose").first).to_be_in_viewport(ratio=1)
        assert page.url.endswith("?lesson=alpha")
        press(page, "It falls")
        expect(page.locator(".ml-verdict")).to_contain_text("Right")
        explanation = page.locator(".ml-prose").first.text_content()
        page.get_by_role("link", name="Try it in the lab").tap()
        expect(page.locator("h1")).to_have_text("Histogram")
        expect(page.locator("h1")).to_be_in_viewport()
        assert f"goes to {sentence(page).split()[2]}:" in explanation


def test_a_lesson_fits_the_stage_before_and_after(browser, server_url):
    with checked_visitor(browser) as page:
        open_chart(page, f"{server_url}/stage/lessons?lesson=bayes")
        expect(page.get_by_role("button", name="It rises")).to_be_in_viewport(ratio=1)
        press(page, "It stays the same")
        expect(page.get_by_role("button", name="Next lesson")).to_be_in_viewport(ratio=1)
        press(page, "Ask again")
        expect(page.locator(".ml-verdict")).to_be_hidden()


def test_the_course_works_from_a_file(browser, tmp_path):
    file = tmp_path / "course.html"
    file.write_bytes(Course(library.current().lessons[:2]).build())
    with checked_visitor(browser, offline=True) as page:
        open_chart(page, file.as_uri())
        press(page, "It stays the same")
        press(page, "Next lesson")
        expect(page.locator(".ml-prose").first).to_contain_text("cuts the square")
        page.reload()
        wait_until_ready(page)
        press(page, "It rises")
        expect(page.locator(".ml-verdict")).to_contain_text("Right")
        expect(page.locator(".ml-chart .main-svg").last).to_be_visible()
