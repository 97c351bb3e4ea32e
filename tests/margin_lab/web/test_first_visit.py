"""What a visit downloads and in which order, and what shows before Plotly has arrived."""

import io
import time

import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

from harness.browser import TIMEOUT_MS, open_chart, wait_until_ready
from margin_lab.frames import documents
from tests.margin_lab.web.driving import (
    centre_of,
    checked_visitor,
    drag,
    on_map,
    sentence_of,
    shown,
    slider,
)

MOST_BYTES = 2_500_000
PLOTLY = "**/assets/plotly.*.js"
TRANSFERS = """() => Object.fromEntries(
    [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")]
        .map((entry) => [entry.name, entry.transferSize]))"""
MAPS = [
    "stage/margins?boundary=wave&noise=0.3,0.2,0.35,1,4",
    "stage/near_far?boundary=checker",
    "stage/theorems?noise=0,0.6,0.35,1,4",
    "stage/histogram?n=50&pin=1&a.s=0.5",
]
"""Between them: images of both kinds, the colour bar, dashes, gaps, markers, and a comparison."""


def held_requests(page, pattern):
    """A list that will collect the matching requests, which wait until they are let through."""
    held = []
    page.route(pattern, lambda route: held.append(route))
    return held


def wait_for_requests(page, held, count=1):
    deadline = time.monotonic() + TIMEOUT_MS / 1000
    while len(held) < count and time.monotonic() < deadline:
        page.wait_for_timeout(20)
    assert len(held) == count


@pytest.mark.parametrize("path", ["margins", "stage/margins"])
def test_plotly_is_asked_for_only_after_the_first_frame(page, server_url, path):
    names = documents.asset_names()
    assets, frames = held_requests(page, "**/stage/assets/**"), held_requests(page, "**/frame/**")
    page.goto(f"{server_url}/{path}", wait_until="commit")
    wait_for_requests(page, assets, count=2)  # Neither waits for the other.
    for route in assets:
        route.fallback()
    wait_for_requests(page, frames)
    asked_for = {route.request.url.rpartition("/")[2] for route in assets}
    assert asked_for == {names["style"], names["modules"]}

    frames[0].fallback()
    wait_for_requests(page, assets, count=3)
    assert assets[2].request.url.endswith(names["plotly"])
    expect(page.locator(".ml-preview > svg")).to_be_visible()
    expect(page.locator(".ml-preview").last).to_have_text("Loading the chart…")
    expect(page.locator(".ml-sentence")).to_have_text(sentence_of("/margins"))


def test_controls_and_handles_work_before_plotly_and_a_drag_outlasts_its_arrival(page, server_url):
    plotly = held_requests(page, PLOTLY)
    page.goto(f"{server_url}/stage/margins?boundary=wave", wait_until="commit")
    boundary_line = page.locator(".ml-preview svg svg path").first
    before = boundary_line.get_attribute("d")
    slider(page, "gamma").press("End")
    expect(page.locator(".ml-sentence")).to_have_text(sentence_of("/margins?boundary=wave&gamma=4"))

    handle, end = page.locator('[data-handle="wave"]'), on_map(page, 0.5, 0.2)

    def let_plotly_arrive_and_move_on():
        expect(boundary_line).not_to_have_attribute("d", before)
        plotly[0].fallback()
        wait_until_ready(page)
        page.mouse.move(*end)

    drag(page, centre_of(handle), on_map(page, 0.5, 0.5), held=let_plotly_arrive_and_move_on)
    assert shown(page)["gamma"] == "4"
    assert centre_of(handle)[1] == pytest.approx(end[1], abs=5)
    expect(page.locator(".ml-preview")).to_have_count(0)


def test_the_penalty_can_be_moved_before_plotly(page, server_url):
    held_requests(page, PLOTLY)
    page.goto(f"{server_url}/stage/trees", wait_until="commit")
    expect(slider(page, "penalty")).to_be_enabled()


def blurred_picture(page, box):
    """The blur forgives a shift of less than a pixel."""
    picture = Image.open(io.BytesIO(page.screenshot(clip=box))).convert("RGB")
    return np.asarray(picture.filter(ImageFilter.GaussianBlur(2)), dtype=float)


@pytest.mark.parametrize("phone", [False, True], ids=["projector", "phone"])
def test_a_map_before_plotly_is_the_same_map_in_the_same_place(browser, server_url, phone):
    with checked_visitor(browser, phone) as page:
        plotly = held_requests(page, PLOTLY)
        chart = page.locator(".ml-chart").first
        square = chart.locator(".ml-overlay")
        for address in MAPS[phone::2]:
            page.goto(f"{server_url}/{address}", wait_until="commit")
            expect(chart.locator(".ml-preview > svg")).to_be_visible()
            words = sorted(chart.locator("text").all_text_contents())
            box = square.bounding_box()
            with_colour_bar = box | {"width": 1.08 * box["width"]}
            preview = blurred_picture(page, with_colour_bar)

            plotly.pop().fallback()
            wait_until_ready(page)
            assert square.bounding_box() == pytest.approx(box, abs=1), address
            assert sorted(chart.locator("text").all_text_contents()) == words, address
            # A missing line would differ by over 100, of 255.
            assert np.abs(blurred_picture(page, with_colour_bar) - preview).max() < 40, address


@pytest.mark.parametrize("path", ["", "your_data"])
def test_the_lab_sends_at_most_2_5_megabytes_and_no_script_twice(page, server_url, path):
    messages = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda m: messages.append(m)))
    open_chart(page, f"{server_url}/{path}")
    page.evaluate("document.fonts.ready")
    first_visit = page.evaluate(TRANSFERS)
    assert sum(first_visit.values()) + sum(map(len, messages)) <= MOST_BYTES, first_visit

    for second_path in (path, "stage/histogram"):
        open_chart(page, f"{server_url}/{second_path}")
        transfers = page.evaluate(TRANSFERS)
        files = [
            size for name, size in transfers.items() if "/static/" in name or "/assets/" in name
        ]
        assert set(files) == {0}, transfers
