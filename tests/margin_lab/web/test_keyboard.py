"""The lab without a mouse, and its charts without sight."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import core
from harness.browser import open_chart, wait_until_idle, wait_until_ready
from tests.margin_lab.views.every import report_of
from tests.margin_lab.web.driving import shown


def focused(page):
    return page.locator(":focus")


def spoken(page, key):
    """What a screen reader is given after a key is pressed in a chart."""
    page.keyboard.press(key)
    cursor = focused(page).get_attribute("aria-activedescendant")
    return page.locator(f"#{cursor}").get_attribute("aria-label")


def table_of(page, chart):
    """The rows of a chart's first table, as lists of texts."""
    page.get_by_role("button", name="Data table").nth(chart).press("Enter")
    rows = page.locator("dialog tbody").first.evaluate(
        "body => [...body.rows].map((row) => [...row.cells].map((cell) => cell.textContent))"
    )
    page.keyboard.press("Escape")
    return rows


def number(text):
    return float(text.replace("−", "-").replace(",", "").replace("×10^", "e"))


def test_the_skip_link_and_the_menu(page, server_url):
    open_chart(page, f"{server_url}/histogram")
    wait_until_idle(page)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    expect(focused(page)).to_have_role("tab")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    assert shown(page)["view"] == "samples"
    expect(focused(page)).to_have_attribute("aria-selected", "true")

    page.get_by_test_id("stPopoverButton").first.press("Enter")
    expect(page.get_by_test_id("stPopoverBody").get_by_role("link")).to_have_count(3)
    for key, text in [
        ("Tab", "Lessons"),
        ("Shift+Tab", "Learn"),
        ("Tab", "Lessons"),
        ("Tab", "Questions"),
        ("Tab", "Glossary"),
        ("Tab", "Explore"),
    ]:
        page.keyboard.press(key)
        expect(focused(page)).to_contain_text(text)
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("stPopoverBody")).to_contain_text(["Margins"])
    for text in ("Margins", "Near"):  # The present page's link is disabled.
        page.keyboard.press("Tab")
        expect(focused(page)).to_contain_text(text)
    page.keyboard.press("Escape")
    expect(focused(page)).to_contain_text("Explore")


def test_cells_and_curves_are_read_as_they_were_computed(page, server_url):
    link = "/histogram?n=300&s=0.5&seed=2"
    open_chart(page, f"{server_url}/stage{link}")
    X, y = report_of(link).P.sample(300, seed=2)
    counts, *_ = np.histogram2d(*X[y > 0].T, bins=4, range=[(-1, 1)] * 2)
    assert [number(row[2]) for row in table_of(page, 0)] == counts.ravel().tolist()

    assert spoken(page, "Tab").startswith("x₁ −1 to −0.5, x₂ 0.5 to 1, ")
    spoken(page, "ArrowRight")
    assert f"x₂ 0 to 0.5, points labelled +1: {counts[1, 2]:.0f}," in spoken(page, "ArrowDown")
    assert spoken(page, "End").startswith("x₁ 0.5 to 1, x₂ −1 to −0.5, ")
    expect(page.get_by_role("tooltip")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_be_hidden()

    curve = [row[1:] for row in table_of(page, 1) if row[0] == "mean over samples"]
    side, risk = min(curve, key=lambda row: number(row[1]))
    exact = core.exact_learning_curve(report_of(link).P, [300], s=number(side))
    assert number(risk) == pytest.approx(exact["excess_risk"][0], rel=0.01)
    expect(page.locator(".ml-chart .ml-unseen").last).to_contain_text(f"is lowest with {risk} at ")


def test_a_handle_is_a_slider_and_the_ticks_are_not_read(page, server_url):
    open_chart(page, f"{server_url}/histogram?line_slope=0&line_offset=0")
    handle = page.get_by_role("slider", name="Move the line")
    handle.press("Shift+ArrowDown")
    expect(handle).to_have_attribute("aria-valuetext", "x₁ 0, x₂ −0.1")
    expect(page.locator(".ml-plot > [aria-hidden=true]:has(.xtick)")).to_have_count(2)


def test_a_map_of_eta_is_read_at_the_right_points(page, server_url):
    link = "/margins?boundary=wave"
    open_chart(page, f"{server_url}/stage{link}")
    rows = np.vectorize(number)(table_of(page, 0))
    assert rows[:, 2] == pytest.approx(report_of(link).P.eta(rows[:, :2]), abs=0.001)


def test_a_tree_is_walked_and_opened_by_keyboard(page, server_url):
    open_chart(page, f"{server_url}/stage/trees?penalty=0.002")
    expect(page.get_by_role("tablist")).to_have_count(0)
    page.get_by_role("listbox").last.focus()
    texts = [spoken(page, "Home")]
    while (text := spoken(page, "ArrowRight")) != texts[-1]:
        texts.append(text)
    assert texts[0].startswith("node at the top, x")
    assert texts[1].startswith("node after yes, ")
    thresholds = re.findall("≤ −?([0-9.]+)", " ".join(texts))
    assert len(thresholds) > 1
    assert all(len(digits.lstrip("0.")) <= 3 for digits in thresholds)
    page.keyboard.press("Home")
    while "≤" not in spoken(page, "ArrowRight"):
        pass
    page.keyboard.press("Enter")
    assert set(shown(page)["branch"]) <= {"L", "R"}
    expect(focused(page)).to_have_role("listbox")


def test_a_hidden_answer_is_not_read_out(page, server_url):
    open_chart(page, f"{server_url}/stage/histogram?answers=hide")
    chart = page.locator(".ml-chart").last
    for key in ("PageDown", "PageUp"):
        page.keyboard.press(key)
        is_revealed = key == "PageDown"
        expect(chart).to_contain_text("is lowest with" if is_revealed else "The answer is hidden")
        expect(chart.get_by_role("button")).to_have_count(int(is_revealed))
    assert not re.search("[0-9]", chart.locator(".ml-unseen").text_content())


def test_next_lesson_puts_the_focus_on_the_new_text(page, server_url):
    open_chart(page, f"{server_url}/stage/lessons?lesson=bayes")
    page.locator(".ml-lettered").first.press("Enter")
    page.get_by_role("button", name="Next lesson").first.press("Enter")
    page.wait_for_url(lambda url: "bayes" not in url)
    wait_until_ready(page)
    expect(page.locator(".ml-prose > :first-child").first).to_be_focused()


def test_a_lesson_that_cannot_be_shown_puts_the_focus_on_the_reason(page, server_url):
    open_chart(page, f"{server_url}/stage/lessons?lesson=bayes")
    page.route("**/frame/**", lambda route: route.fulfill(status=400, json={"error": "A reason."}))
    page.get_by_label("Lesson", exact=True).select_option("gamma")
    expect(focused(page)).to_have_text("A reason.")
