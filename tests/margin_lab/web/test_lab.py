"""The lab in Chromium: the picture follows the controls, and only the user changes a setting."""

import random
from contextlib import ExitStack

from playwright.sync_api import expect

from harness.browser import open_chart, wait_until_idle, wait_until_ready
from harness.server import free_port, serve
from tests.margin_lab.web.driving import (
    checked_visitor,
    drag,
    go_by_menu,
    in_address,
    press,
    sentence,
    sentence_of,
    shown,
    slider,
    type_in,
)


def test_the_picture_follows_a_held_slider_and_ends_on_the_released_value(page, server_url):
    open_chart(page, f"{server_url}/histogram?gamma=1&s=7&colour=red")
    expect(page.locator(".ml-notices")).to_contain_text("must be a number from 0.02 to 1")
    page.evaluate("window.first = document.querySelector('.ml-plot .main-svg')")
    box, before = slider(page, "gamma").bounding_box(), sentence(page)
    y = box["y"] + box["height"] / 2

    def while_held():
        assert float(shown(page)["gamma"]) > 2.5
        assert sentence(page) != before

    drag(
        page, (box["x"] + box["width"] / 4, y), (box["x"] + box["width"] * 0.8, y), held=while_held
    )
    for _ in range(5):
        page.keyboard.press("ArrowLeft")
    gamma = slider(page, "gamma").input_value()
    assert in_address(page)["gamma"] == gamma
    assert sentence(page) == sentence_of(f"/histogram?gamma={gamma}")
    assert page.evaluate("first.isConnected")  # Drawn in place.
    expect(page.locator(".ml-notices")).to_be_hidden()

    type_in(page, "n", "1,234")
    type_in(page, "s", "0,123")
    type_in(page, "seed", "4000000000")
    type_in(page, "alpha", "9")
    expect(page.get_by_text("Type a number from 0.2 to 4.")).to_be_visible()
    typed = {"n": "1234", "s": "0.123", "seed": "4000000000", "alpha": "1"}
    assert typed.items() <= shown(page).items()


def test_settings_outlast_pages_reloads_and_back(page, server_url):
    open_chart(page, f"{server_url}/trees")
    page.get_by_role("button", name="New sample").dblclick()
    assert shown(page)["penalty"] == "cv"
    assert sentence(page) == sentence_of("/trees?seed=2")
    slider(page, "penalty").press("Home")
    page.get_by_text("More settings").click()
    page.locator("select[name=criterion]").select_option("misclassification")
    trees, entries = in_address(page), page.evaluate("history.length")
    assert trees["penalty"] == "0"

    go_by_menu(page, "Explore", "Histogram")
    assert in_address(page)["seed"] == "2"
    slider(page, "s").press("End")
    assert in_address(page)["s"] == "1"
    page.reload()
    assert shown(page)["s"] == "1"
    go_by_menu(page, "Explore", "Trees")
    assert in_address(page) == trees | {"s": "1"}
    assert page.evaluate("history.length") == entries + 2

    page.go_back()
    expect(page.locator("h1")).to_have_text("Histogram")
    assert shown(page)["s"] == "1"
    page.go_back()
    expect(page.locator("h1")).to_have_text("Trees")
    assert shown(page) == trees


def test_three_simultaneous_users_each_end_on_what_they_set(browser, server_url):
    rng = random.Random(0)
    with ExitStack() as stack:
        pages = [stack.enter_context(checked_visitor(browser)) for _ in range(3)]
        for page in pages:
            open_chart(page, f"{server_url}/stage/trees?n=2000")
        expected = [{"gamma": 1.0, "seed": 0} for _ in pages]
        for _ in range(30):
            user = rng.randrange(3)
            if rng.random() < 0.4:
                pages[user].get_by_role("button", name="New sample").dispatch_event("click")
                expected[user]["seed"] += 1
            else:
                slider(pages[user], "gamma").press("ArrowRight")
                expected[user]["gamma"] = round(expected[user]["gamma"] + 0.05, 2)
        for page, wanted in zip(pages, expected, strict=True):
            link = "/trees?n=2000&gamma={gamma}&seed={seed}".format(**wanted)
            assert sentence(page) == sentence_of(link)
            assert shown(page)["penalty"] == "cv"


def test_it_recovers_from_a_lost_network_a_busy_server_and_a_restart(page):
    port = free_port()
    with serve(port=port) as server:
        open_chart(page, f"{server.url}/margins")
        page.context.set_offline(True)
        slider(page, "gamma").press("End")
        expect(page.locator(".ml-connection")).to_contain_text("No answer")
        page.context.set_offline(False)
        assert shown(page)["gamma"] == "4"

        page.route("**/frame/**", lambda route: route.fulfill(status=503, json={"busy": True}))
        slider(page, "alpha").press("End")
        expect(page.locator(".ml-connection")).to_contain_text("busy")
        page.unroute("**/frame/**")
        assert shown(page)["alpha"] == "4"
    slider(page, "gamma").press("Home")
    with serve(port=port):
        assert sentence(page) == sentence_of("/margins?gamma=0&alpha=4")
        expect(page.locator(".ml-connection")).to_be_hidden()
        page.locator('[data-test-connection-state="CONNECTED"]').wait_for()
        wait_until_idle(page)  # Streamlit's new session knows only the link that was first opened.
        assert {"gamma": "0", "alpha": "4"}.items() <= in_address(page).items()


def test_a_study_runs_on_a_click_stops_on_stop_and_is_kept(page, server_url):
    bar = page.locator(".ml-study")
    page.goto(f"{server_url}/curves?view=race&seed=901&repeats=20&race_n=16000&methods=tree")
    expect(bar).to_contain_text("Press Run")
    run = bar.get_by_role("button", name="Run")
    box = run.bounding_box()
    for _ in range(2):  # A slow double click.
        page.mouse.click(box["x"] + 10, box["y"] + 10)
        page.wait_for_timeout(400)
    expect(page.locator(".ml-sentence")).to_be_visible()
    expect(bar).to_have_attribute("data-study", "running")
    press(page, "Stop")
    expect(bar).to_have_attribute("data-study", "stopped")
    kept, said = bar.locator(".ml-note").text_content(), sentence(page)
    assert "100%" not in kept

    page.get_by_role("tab", name="Decision regions").click()
    type_in(page, "n", "60")
    wait_until_ready(page)
    press(page, "Run")
    expect(bar).to_have_attribute("data-study", "finished")
    regions, link = sentence(page), in_address(page)
    page.get_by_role("tab", name="Race").click()
    in_address(page)
    page.reload()
    expect(bar.locator(".ml-note")).to_have_text(kept)  # It made no progress meanwhile.
    assert sentence(page) == said

    query = "&".join(f"{name}={text}" for name, text in link.items())
    page.goto(f"{server_url}/stage/curves?{query}&show=n&picture=1")
    assert sentence(page) == regions
    expect(page.locator(".ml-chart")).to_have_count(2)


def test_simulated_curves_join_the_exact_ones_outlast_a_tap_and_go_with_their_distribution(
    page, server_url
):
    bar, points = page.locator(".ml-study"), page.locator(".ml-hotspot")
    simulated = page.get_by_role("button", name="tree, n = 10²")
    open_chart(page, f"{server_url}/stage/curves?seed=904")
    expect(bar).to_contain_text("Press Run to add the tree")
    expect(points).to_have_count(24)
    press(page, "Run")
    simulated.press("Enter")
    expect(page.locator(".ml-plot").last).to_contain_text("What the tree learnt at n = 10²")
    assert in_address(page)["point"] == "tree_1e2"
    expect(bar).to_have_attribute("data-study", "running")
    page.get_by_role("button", name="Show the slopes").click()
    expect(page.locator(".ml-plot").last).to_contain_text("Each slope")
    expect(simulated).to_have_count(1)

    type_in(page, "gamma", "1.5")
    assert shown(page)["gamma"] == "1.5"
    expect(points).to_have_count(24)
    expect(bar).to_have_attribute("data-study", "idle")
    type_in(page, "gamma", "1")
    expect(simulated).to_have_count(1)
    expect(bar.get_by_role("button", name="Go on")).to_be_enabled()


def test_a_typed_eta_keeps_the_last_good_picture_and_goes_along(page, server_url):
    open_chart(page, f"{server_url}/margins")
    page.locator("select[name=boundary]").select_option("formula")
    expect(slider(page, "gamma")).to_have_count(0)
    box = page.locator("textarea[name=eta]")
    box.fill("0.2 + 0.6*(x2 > x1)")
    expect(page.locator(".ml-sentence")).to_contain_text("20.0%")
    box.fill("0.2 + <b>x3</b>")
    expect(page.locator(".ml-refusal")).to_contain_text("<b>x3</b>")
    expect(page.locator(".ml-sentence")).to_contain_text("20.0%")
    expect(page.locator(".ml-chart")).to_have_count(2)
    box.fill("0.3 + 0.4*(x2 > x1)")
    expect(page.locator(".ml-refusal")).to_be_hidden()
    go_by_menu(page, "Compare", "Rates")
    expect(page.locator(".ml-placeholder")).to_contain_text("a typed η declares none")
    assert in_address(page)["eta"] == "0.3 + 0.4*(x2 > x1)"
    page.locator("select[name=boundary]").select_option("line")
    expect(page.locator(".ml-sentence")).to_contain_text("0.444")


def test_on_a_phone_the_menu_fits_and_leads_everywhere(browser, server_url):
    with checked_visitor(browser, phone=True, viewport={"width": 360, "height": 720}) as page:
        open_chart(page, server_url)
        expect(page.get_by_role("link", name="Start lesson 1")).to_be_in_viewport(ratio=1)
        for group in page.get_by_test_id("stPopoverButton").all():
            expect(group).to_be_in_viewport(ratio=1)
        go_by_menu(page, "Learn", "Glossary")
        rights = "[...document.querySelectorAll('.glossary *')].map(n => n.getBoundingClientRect())"
        assert 300 < max(box["right"] for box in page.evaluate(rights)) <= 360
