"""The dashboard under a base path, behind a real nginx with the example configuration."""

import asyncio
from urllib.parse import parse_qs, urlsplit

import pytest

from deploy.healthcheck import is_healthy
from harness import nginx
from harness.browser import open_chart, visitor, wait_for_chart, wait_until_idle
from harness.client import visit
from harness.server import serve

TAKEAWAY = ".st-key-takeaway"


@pytest.fixture(scope="module")
def backend():
    with serve(base_path=nginx.BASE_PATH) as server:
        yield server


@pytest.fixture(scope="module")
def url(unavailable, request):
    if nginx.find_nginx() is None:
        unavailable(nginx.MISSING)
    with nginx.proxy(request.getfixturevalue("backend")) as front:
        yield front.url


def shared_link(page):
    page.get_by_role("button", name="Share").click()
    return page.get_by_test_id("stPopoverBody").locator("code").inner_text().strip()


def test_a_shared_link_opens_the_same_numbers_for_another_visitor(url, page, browser):
    open_chart(page, f"{url}/histogram?gamma=0.5&seed=7")
    before = page.locator(TAKEAWAY).inner_text()
    page.get_by_role("slider", name="γ").press("ArrowRight")
    page.locator(TAKEAWAY).filter(has_not_text=before).wait_for()
    wait_until_idle(page)
    link = shared_link(page)

    assert link.startswith(f"{url}/histogram?")
    query = parse_qs(urlsplit(link).query)
    assert (query["gamma"], query["seed"]) == (["0.55"], ["7"])
    with visitor(browser) as other:
        open_chart(other, link)
        assert other.locator(TAKEAWAY).inner_text() == page.locator(TAKEAWAY).inner_text()


def test_a_visit_stays_under_the_base_path_and_shows_no_developer_tools(url, page):
    asked, sockets = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("websocket", lambda socket: sockets.append(socket.url))
    open_chart(page, url)
    assert shared_link(page).startswith(f"{url}/?")
    page.keyboard.press("Escape")
    page.locator(".st-key-menu a[href*='margins']").click()
    page.wait_for_url(f"{url}/margins*")
    wait_for_chart(page)
    wait_until_idle(page)

    assert sockets == [f"ws{url.removeprefix('http')}/_stcore/stream"]
    assert [one for one in asked if not one.startswith((url, "data:", "blob:"))] == []
    assert page.get_by_test_id("stAppDeployButton").count() == 0
    if (menu := page.get_by_test_id("stMainMenu")).count():
        menu.get_by_role("button").click()
        page.get_by_test_id("stMainMenuPopover").wait_for()
    for tool in ("Clear cache", "Rerun"):
        assert page.get_by_text(tool, exact=True).count() == 0


@pytest.mark.parametrize("address", ["near_far", "trees", "rates"])
def test_pages_draw_over_the_websocket(url, address):
    async def charts():
        async with visit(url, address) as client:
            return client.shown("plotly_chart")

    assert asyncio.run(charts())


@pytest.mark.parametrize(("base", "healthy"), [("/lab/", True), ("", False), ("other", False)])
def test_the_health_check_follows_the_base_path(backend, base, healthy):
    flags = [f"--server.port={urlsplit(backend.url).port}", "--server.baseUrlPath", base]
    assert is_healthy(flags) is healthy
