"""Every gesture on the map, with a mouse on a desktop and with a finger on a phone."""

import pytest
from playwright.sync_api import expect

from harness.browser import open_chart
from tests.margin_lab.views.every import report_of
from tests.margin_lab.web.driving import (
    centre_of,
    checked_visitor,
    drag,
    on_map,
    sentence,
    sentence_of,
    shown,
)

TOLERANCE = 0.03
"""In the map's coordinates: a few pixels, and the rounding to a slider's step."""


class Pointer:
    """A mouse or a finger on the map. Points are in the map's coordinates."""

    def __init__(self, page, touch):
        self.page, self.touch = page, touch

    def handle(self, name):
        return self.page.locator(f'[data-handle="{name}"]')

    def drag(self, start, x, y, **options):
        at = centre_of(self.handle(start)) if isinstance(start, str) else on_map(self.page, *start)
        drag(self.page, at, on_map(self.page, x, y), self.touch, **options)

    def tap(self, x, y):
        self.tap_at(on_map(self.page, x, y))

    def tap_at(self, position):
        if self.touch:
            self.page.wait_for_timeout(350)  # Or two taps are one double tap.
        # A tap's click comes a moment after the finger has left.
        self.page.evaluate("window.tapped = false; onclick = () => { tapped = true }; null")
        (self.page.touchscreen.tap if self.touch else self.page.mouse.click)(*position)
        self.page.wait_for_function("tapped")

    def numbers(self, *names):
        return [float(shown(self.page)[name]) for name in names]

    def rows(self, name):
        return [[*map(float, row.split(","))] for row in shown(self.page)[name].split("_")]


@pytest.fixture(params=[False, True], ids=["mouse", "finger"])
def pointer(request, browser):
    with checked_visitor(browser, phone=request.param) as page:
        yield Pointer(page, request.param)


def test_noise_regions_and_the_cross_section(pointer, server_url):
    page = pointer.page
    open_chart(page, f"{server_url}/stage/margins?show=noise,cut")
    pointer.tap(0.5, -0.5)
    assert pointer.rows("noise") == [pytest.approx([0.5, -0.5, 0.3, 0.6, 4], abs=TOLERANCE)]
    expect(page.get_by_role("slider", name="depth")).to_be_in_viewport()

    def while_held():
        assert pointer.rows("noise")[0][:2] == pytest.approx([-0.3, 0.5], abs=TOLERANCE)

    pointer.drag("noise-1", -0.3, 0.5, held=while_held)
    assert pointer.numbers("cut") == pointer.rows("noise")[0][:1]
    pointer.drag((-0.3 - 0.21, 0.5 - 0.21), -0.3, 0)  # Anywhere on the rim.
    assert pointer.rows("noise")[0][2] == pytest.approx(0.5, abs=TOLERANCE)
    pointer.drag("rim-1", 0.1, 0.5)
    assert pointer.rows("noise")[0][2] == pytest.approx(0.4, abs=TOLERANCE)
    assert sentence(page) == sentence_of(f"/margins?noise={shown(page)['noise']}")

    pointer.drag("cut", 0.6, -0.9)
    assert pointer.numbers("cut") == pytest.approx([0.6], abs=TOLERANCE)
    pointer.tap_at(centre_of(pointer.handle("noise-1")))
    assert pointer.numbers("cut") == pointer.rows("noise")[0][:1]
    pointer.tap_at(centre_of(pointer.handle("remove")))
    assert shown(page)["noise"] == "none"


def test_every_boundary_follows_its_handles(pointer, server_url):
    page = pointer.page
    open_chart(page, f"{server_url}/stage/margins?show=boundary")
    choose = page.locator("select[name=boundary]").select_option
    pointer.drag("line-offset", 0, -0.2)
    pointer.drag("line-slope", 0.5, 0.3)
    assert pointer.numbers("line_offset", "line_slope") == pytest.approx(
        [-0.2, 1], abs=2 * TOLERANCE
    )
    for kind, names, values in [
        ("wave", ("wave_frequency", "wave_amplitude"), [1, 0.6]),
        ("circle", ("circle_radius",), [0.78]),
        ("corner", ("corner_x1", "corner_x2"), [0.5, 0.6]),
        ("checker", ("checker_x1", "checker_x2"), [0.5, 0.6]),
    ]:
        choose(kind)
        pointer.drag(kind, 0.5, 0.6)
        assert pointer.numbers(*names) == pytest.approx(values, abs=TOLERANCE)

    choose("spline")
    pointer.drag("spline-2", -0.4, 0.7)
    assert pointer.rows("spline")[1] == pytest.approx([-0.4, 0.7], abs=TOLERANCE)
    pointer.drag("spline-2", 0.9, 0.7)
    assert (
        pointer.rows("spline")[1][0] < pointer.rows("spline")[2][0]
    )  # It cannot pass its neighbour.
    pointer.tap_at(centre_of(pointer.handle("add-1")))
    assert len(pointer.rows("spline")) == 5
    pointer.tap_at(centre_of(pointer.handle("remove")))
    assert len(pointer.rows("spline")) == 4


def test_cells_and_leaves_tell_what_they_hold(pointer, server_url):
    page = pointer.page
    open_chart(page, f"{server_url}/stage/histogram?s=1&n=100")
    pointer.tap(0.5, -0.5)
    X, y = report_of("/histogram?s=1&n=100").P.sample(100, 0)
    labels = y[(X[:, 0] >= 0) & (X[:, 1] < 0)]
    lines = page.locator(".ml-tooltip").text_content().splitlines()
    assert [line.rpartition(": ")[2] for line in lines[:2]] == [
        str((labels > 0).sum()),
        str((labels < 0).sum()),
    ]

    open_chart(page, f"{server_url}/stage/trees?penalty=0&show=none")
    root, expected = report_of("/trees?penalty=0"), sentence(page)
    assert root.leaves > 50
    opener = page.locator(".ml-hotspot").last
    opener.scroll_into_view_if_needed()
    pointer.tap_at(centre_of(opener))
    assert shown(page)["branch"]
    assert sentence(page).startswith(expected[:40])

    open_chart(page, f"{server_url}/stage/trees?penalty=0.05&show=none")
    pointer.tap(0, 0.9)
    expect(page.locator(".ml-tooltip")).to_contain_text("cost")
    for chart in page.locator(".ml-chart").all():
        expect(chart.locator(".ml-highlight")).to_have_count(1)


def test_the_keyboard_moves_adds_and_removes(browser, server_url):
    with checked_visitor(browser) as page:
        pointer = Pointer(page, touch=False)
        open_chart(page, f"{server_url}/stage/margins?boundary=spline&show=boundary,noise")
        page.get_by_role("button", name="+ Add").press("Enter")
        for key in ("ArrowUp", "Shift+ArrowLeft"):
            pointer.handle("noise-1").press(key)
        pointer.handle("rim-1").press("ArrowLeft")
        assert pointer.rows("noise") == [[0.45, -0.58, 0.32, 0.6, 4]]
        pointer.handle("noise-1").press("Delete")
        for _ in range(3):
            pointer.handle("spline-1").press("Delete")
        assert (shown(page)["noise"], len(pointer.rows("spline"))) == ("none", 2)
        while page.locator(".ml-add").count():
            page.locator(".ml-add").first.press("Enter")
        assert len(pointer.rows("spline")) == 12


def test_the_band_and_the_level_follow_their_handles(pointer, server_url):
    page = pointer.page
    level_line = "line_slope=0&line_offset=-0.1&contrast=1&width=1"
    open_chart(page, f"{server_url}/stage/margins?view=exponents&{level_line}&gamma=2")
    # Above this line, Δ = x₂ + 0.1 and |2η − 1| = (x₂ + 0.1)².
    pointer.drag("t", 0, 0.5)
    assert pointer.numbers("t") == pytest.approx([0.6], abs=TOLERANCE)
    pointer.drag("epsilon", 0, 0.6)
    assert pointer.numbers("epsilon") == pytest.approx([0.49], abs=TOLERANCE)
    assert centre_of(pointer.handle("epsilon"))[1] == pytest.approx(on_map(page, 0, 0.6)[1], abs=4)
    (t,) = pointer.numbers("t")
    pointer.handle("t").press("ArrowDown")
    assert pointer.numbers("t") == pytest.approx([t - 0.01])
