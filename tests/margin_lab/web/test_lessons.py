"""The lessons in Chromium: on a small phone, on the stage, and from a file."""

import re

import pytest
from playwright.sync_api import expect

from harness.browser import open_chart, wait_until_ready
from harness.server import serve
from margin_lab.frames import course_file
from margin_lab.frames.course_file import Course
from margin_lab.lessons import lesson, library
from tests.margin_lab.web.driving import checked_visitor, press, sentence
from tests.paths import ROOT

FORMAT_2 = (ROOT / "tests" / "lessons" / "format_2.toml").read_text(encoding="utf-8")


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
            expect(page.locator(".ml-kept")).to_have_count(1)  # It is marked once it is drawn.
            expect(page.locator(".ml-verdict")).to_be_in_viewport(ratio=1)
            expect(top_chart(page)).to_be_in_viewport(ratio=1)
            expect(top_chart(page)).to_contain_text("After: s = 0.1")
            page.reload()

        page.get_by_role("button", name="Next lesson").tap()
        expect(page.locator(".ml-prose").first).to_contain_text("how strongly points avoid")
        expect(page.locator(".ml-prose p").first).to_be_in_viewport(ratio=1)
        assert page.url.endswith("?lesson=alpha")
        press(page, "It falls")
        expect(page.locator(".ml-verdict")).to_contain_text("Right")
        explanation = page.locator(".ml-prose").first.text_content()
        page.get_by_role("link", name="Try it in the lab").tap()
        expect(page.locator("h1")).to_have_text("Histogram")
        expect(page.locator("h1")).to_be_in_viewport()
        assert f" {sentence(page).split()[2]}" in explanation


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


@pytest.fixture(scope="module")
def teachers_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lessons")
    (folder / "1-kept.toml").write_text(FORMAT_2, encoding="utf-8")
    (folder / "2-typo.toml").write_text(FORMAT_2.replace("{after.", "{afer."), encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def teachers_url(teachers_folder):
    with serve(env={library.FOLDER_VARIABLE: str(teachers_folder)}) as server:
        yield server.url


def prose(page):
    wait_until_ready(page)
    return page.locator(".ml-lesson > .ml-prose").text_content()


def solve_the_exercise(page):
    """The answer comes from the paper's formula, and is typed with a decimal comma."""
    box = page.get_by_role("region", name="Halve the bound")
    expect(box.get_by_label("Your answer")).to_be_enabled()
    question = box.locator(".ml-prose").first.text_content()
    alpha, gamma, d = map(float, re.findall(r"= ?(\d(?:\.\d+)?)", question))
    inverse = 1 + d / (alpha + gamma) + gamma**2 / ((1 + gamma) * (alpha + gamma))
    for factor, verdict in ((1.03, "Not quite."), (1.01, "✓ Right.")):
        expect(box.get_by_text("So the factor is")).to_be_hidden()
        box.get_by_label("Your answer").fill(f"{factor * 2**inverse:.4f}".replace(".", ","))
        page.keyboard.press("Enter")
        expect(box.locator(".ml-mark")).to_have_text(verdict)
    expect(box.get_by_text("So the factor is")).to_be_visible()
    page.reload()
    expect(box.locator(".ml-mark")).to_have_text("✓ Right.")
    box.get_by_role("button", name="New numbers").dblclick()
    expect(box.locator(".ml-prose").first).not_to_have_text(question)
    expect(box.get_by_label("Your answer")).to_have_value("")
    expect(box.locator(".ml-mark")).to_be_hidden()


def test_a_student_moves_things_and_solves_an_exercise(page, teachers_url):
    open_chart(page, f"{teachers_url}/lessons?lesson=kept")
    expect(page.locator("optgroup[label='Week 3'] option")).to_have_count(1)
    page.get_by_role("button", name="[BS]").click()
    expect(page.locator(".ml-definition")).to_contain_text("Blaschzyk")
    page.get_by_label("n, the sample size", exact=True).press("ArrowRight")
    assert prose(page).startswith("From 500 points")
    press(page, "It rises")
    written = prose(page)
    page.locator(".ml-handle").first.press("Shift+ArrowRight")
    assert prose(page) != written
    assert "circle_radius=0.62" not in page.get_by_text("Try it in the lab").get_attribute("href")
    press(page, "Reset")
    assert prose(page) == written
    expect(page.locator(":focus")).to_have_text("Reset")
    solve_the_exercise(page)

    page.get_by_label("Lesson", exact=True).select_option("bayes")
    assert prose(page) != written
    page.go_back()
    expect(page.get_by_label("Lesson", exact=True)).to_have_value("kept")
    assert prose(page) == written


def test_on_a_phone_each_picture_follows_its_sentence(browser, teachers_url):
    with checked_visitor(browser, phone=True, viewport={"width": 390, "height": 720}) as page:
        open_chart(page, f"{teachers_url}/stage/lessons?lesson=kept")
        press(page, "It rises")
        wait_until_ready(page)
        eta, cells, curves = page.locator(".ml-chart").all()
        first, second = page.locator(".ml-lesson > .ml-prose > p").all()
        in_order = (first, cells, second, curves, page.locator(".ml-question"), eta)
        tops = [one.bounding_box()["y"] for one in in_order]
        assert tops == sorted(tops)
        expect(page.get_by_label("radius", exact=True)).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_teacher_corrects_a_file_and_reloads(page, teachers_url, teachers_folder):
    address = f"{teachers_url}/lessons?lesson=typo"
    page.goto(address)
    expect(page.get_by_text("2-typo.toml, line 14")).to_be_visible()
    expect(page.locator(".ml-verdict")).to_contain_text("not ready yet")
    assert page.url == address
    route = f"{teachers_url}/take/lessons/mistakes"
    assert page.request.get(route, headers={"X-Forwarded-For": "192.0.2.1"}).json() == []

    (teachers_folder / "2-typo.toml").write_text(FORMAT_2, encoding="utf-8")
    page.reload()
    assert prose(page).startswith("From 300 points")
    expect(page.get_by_text("2-typo.toml")).to_be_hidden()


def search_the_glossary(page):
    entries = page.locator(".glossary section:visible")
    page.get_by_role("searchbox").fill("GAMMA")
    expect(entries.filter(has_text="γ").first).to_be_visible()
    page.get_by_role("searchbox").fill("steinwart blaschzyk")
    expect(entries).to_have_count(1)
    expect(page.locator(".glossary h2:visible")).to_have_count(1)


def test_the_glossary_can_be_searched(page, server_url):
    page.goto(f"{server_url}/glossary")
    expect(page.locator(".glossary")).to_be_visible()
    search_the_glossary(page)


def test_sliders_exercises_and_the_glossary_work_from_a_file(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(course_file, "BUDGET_SECONDS", 1)
    file = tmp_path / "course.html"
    file.write_bytes(Course((lesson.read("kept", FORMAT_2.encode()),)).build())
    with checked_visitor(browser, offline=True) as page:
        open_chart(page, file.as_uri())
        first = prose(page)
        press(page, "New sample")
        assert prose(page) != first
        press(page, "It rises")
        page.locator("input[name=contrast]").press("End")
        assert prose(page).startswith("At the contrast 1 it is")
        solve_the_exercise(page)
        press(page, "Glossary")
        search_the_glossary(page)
