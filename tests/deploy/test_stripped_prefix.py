"""Behind a proxy that strips a prefix from each path, as JupyterHub's does."""

import pytest
from playwright.sync_api import expect

from harness import nginx
from harness.browser import wait_until_ready


@pytest.fixture(scope="module")
def url(unavailable, server):
    if nginx.find_nginx() is None:
        unavailable(nginx.MISSING)
    with nginx.stripping_proxy(server, prefix="user/me/proxy/8501") as front:
        yield front.url


@pytest.mark.parametrize("path", ["", "margins?gamma=2", "stage/margins/?gamma=2"])
def test_a_page_draws_and_asks_for_nothing_outside_the_prefix(url, page, path):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{url}/{path}")
    wait_until_ready(page)
    expect(page.locator(".ml-sentence").first).not_to_be_empty()
    assert all(one.startswith(f"{url}/") for one in asked if one.startswith("http"))


def test_the_menu_leads_home_from_a_page_that_has_no_frames(url, page):
    page.goto(f"{url}/questions")
    page.locator('a[data-testid="stPageLink-NavLink"][href=""]').first.dispatch_event("click")
    wait_until_ready(page)
    expect(page.locator(".ml-sentence").first).not_to_be_empty()


def test_a_phone_joins_a_room_under_the_prefix(url, page):
    page.goto(f"{url}/vote")
    page.get_by_role("textbox").fill("BCDFGHJK")
    with page.expect_websocket() as opened:
        page.keyboard.press("Enter")
    assert opened.value.url == f"ws{url.removeprefix('http')}/vote/BCDFGHJK/phone"
