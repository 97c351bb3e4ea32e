"""What an impatient user takes away is what they set and see, however late the frames come."""

import io
import re
from urllib.parse import parse_qsl, urlsplit
from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import expect

from harness.browser import open_chart, wait_until_ready
from harness.server import free_port, serve
from margin_lab.frames import export_command as command
from tests.margin_lab.views.every import report_of
from tests.margin_lab.web.driving import (
    checked_visitor,
    downloaded,
    frames_delayed,
    go_by_menu,
    press,
    sentence,
    sentence_of,
    shown,
    slider,
    type_in,
)


def query_of(link):
    return dict(parse_qsl(urlsplit(link).query))


def link_in_dialog(page):
    return query_of(page.locator("dialog textarea").first.input_value())


def type_without_enter(page, name, text):
    page.locator(f"[data-value={name}]").fill(text)


def table_of(page, button):
    return pd.read_csv(io.BytesIO(downloaded(page, lambda: press(page, button))[1]))


def caption_of(page, place):
    """The lines under a chart's exported picture, as one."""
    _, svg = downloaded(page, page.get_by_role("button", name="SVG").nth(place).click)
    lines = ElementTree.fromstring(svg).findall("{http://www.w3.org/2000/svg}text")
    return ";  ".join(line.text for line in lines)


def test_links_and_code_hold_a_value_that_was_only_just_typed(browser, server_url):
    with checked_visitor(browser, phone=True) as page:
        open_chart(page, f"{server_url}/histogram")
        with frames_delayed(page):
            type_without_enter(page, "s", "0.41")
            page.get_by_role("button", name="Share").tap()
            assert link_in_dialog(page)["s"] == "0.41"
            page.get_by_label("Close: ").click()

            type_without_enter(page, "n", "123")
            # As in Safari, where a button takes no focus from the box.
            page.get_by_role("button", name="Present").dispatch_event("click")
            stage = page.get_by_role("link", name="Open the stage").get_attribute("href")
            assert {"s": "0.41", "n": "123"}.items() <= query_of(stage).items()
            page.get_by_label("Close: ").click()

            type_without_enter(page, "gamma", "2")
            press(page, "Code")
            code = page.locator("dialog textarea").input_value()
            assert all(part in code for part in ("gamma=2.0", "n=123, s=0.41"))
            page.get_by_label("Close: ").click()

            type_in(page, "alpha", "3")
            page.wait_for_function("location.search.includes('alpha=3')")
            page.reload()
            page.get_by_role("button", name="Share").dblclick()  # Its link is not yet read.
        assert {"s": "0.41", "alpha": "3"}.items() <= link_in_dialog(page).items()
        expect(page.locator("dialog")).to_have_count(1)


def test_export_waits_for_the_frame_of_the_typed_value(page, server_url):
    open_chart(page, f"{server_url}/stage/trees?n=200")
    with frames_delayed(page):
        type_without_enter(page, "n", "321")
        page.get_by_role("button", name="Export").dblclick()
        expect(page.locator("dialog")).to_contain_text("Waiting for the picture")
        expect(page.get_by_role("button", name="SVG")).to_have_count(0)
        assert query_of(page.locator("a.ml-tool").get_attribute("href"))["n"] == "321"
    assert len(table_of(page, "Sample as CSV")) == 321
    assert "n = 321" in caption_of(page, 0)

    open_chart(page, f"{server_url}/stage/margins?boundary=formula&show=boundary")
    with frames_delayed(page):
        page.locator("textarea[name=eta]").fill("0.5 + x3")
        press(page, "Export")
    expect(page.locator("dialog")).to_contain_text("There is nothing to save.")


def test_share_follows_the_lesson_that_was_chosen(page, server_url):
    open_chart(page, f"{server_url}/stage/lessons")
    with frames_delayed(page):
        page.get_by_label("Lesson").select_option("critical")
        press(page, "Share")
        assert link_in_dialog(page) == {"lesson": "critical"}


def test_each_picture_of_a_comparison_has_its_own_settings(page, server_url):
    open_chart(page, f"{server_url}/stage/histogram?gamma=2&a.gamma=0.5&a.boundary=circle")
    press(page, "Export")
    page.get_by_placeholder("Title").fill("Noise")
    map_a, map_b, curves = (caption_of(page, place) for place in range(3))
    assert map_a.startswith("Setting A: γ = 0.5;")
    assert map_b.startswith("Setting B: γ = 2;")
    assert ("radius" in map_a, "radius" in map_b) == (True, False)
    assert re.match(r"A: γ = 0.5, .*radius.*B: γ = 2, .*Both: α = 1;", curves)


def test_a_and_b_differ_only_in_what_was_moved_on_any_page(page, server_url):
    def kept():
        return {name: text for name, text in shown(page).items() if name.startswith("a.")}

    open_chart(page, f"{server_url}/near_far")
    press(page, "Keep as A")
    type_in(page, "gamma", "2")
    go_by_menu(page, "Explore", "Histogram")
    assert kept() == {"a.gamma": "1"}
    type_in(page, "n", "2000")  # The n on which the other page opens.
    go_by_menu(page, "Explore", "Near and far")
    assert kept() == {"a.gamma": "1", "a.n": "500"}
    page.wait_for_function("location.search.includes('a.n=500')")
    page.reload()
    assert kept() == {"a.gamma": "1", "a.n": "500"}
    page.evaluate("sessionStorage.clear()")  # Somebody else opens the link.
    page.reload()
    wait_until_ready(page)
    go_by_menu(page, "Explore", "Histogram")
    assert (kept(), shown(page)["n"]) == ({"a.gamma": "1", "a.n": "500"}, "2000")


def test_play_keeps_the_whole_curve_under_its_point(page, server_url):
    open_chart(page, f"{server_url}/stage/histogram")
    page.evaluate("""() => {
        const curves = () => document.querySelectorAll(".ml-plot")[1].data.filter(
            (trace) => trace.x.length > 5).map((trace) => [trace.x, trace.y]);
        window.painted = [JSON.stringify(curves())];
        addEventListener("ml-painted", () => painted.push(JSON.stringify(curves())));
    }""")
    page.locator("[data-play=s]").click()
    page.wait_for_function("painted.length > 4")
    page.locator("[data-play=s]").click()
    assert sentence(page) == sentence_of(f"/histogram?s={shown(page)['s']}")
    first, *others = page.evaluate("painted")
    assert first != "[]"
    assert set(others) == {first}


def test_who_stops_a_shared_study_takes_away_what_they_see(browser, server_url, tmp_path):
    link = f"{server_url}/stage/curves?view=race&seed=902&repeats=20&race_n=16000&methods=tree"
    with checked_visitor(browser) as page, checked_visitor(browser) as other:
        for visitor in (page, other):
            visitor.goto(link)
            wait_until_ready(visitor)
        for visitor in (other, page):
            press(visitor, "Run")
        expect(page.locator(".ml-sentence")).to_be_visible()
        press(page, "Stop")
        expect(page.locator(".ml-study")).to_contain_text("It goes on for others")
        done = page.locator("progress").evaluate("bar => bar.value")
        other.wait_for_function("done => document.querySelector('progress').value > done", arg=done)
        other.locator(".ml-study button", has_text="Stop").dispatch_event("click")

        press(page, "Export")
        means = table_of(page, "Numbers as CSV").query("table == 'means'")
        drawn = page.locator(".ml-plot").first.evaluate("plot => plot.data.flatMap(one => one.y)")
        assert all(pytest.approx(risk) in drawn for risk in means["excess_risk"])
        assert means["repeats"].sum() == round(done * 20 * 10)  # Ten sizes, from 31 to 16,000.
        unfinished = f"Unfinished study: {int(100 * done)}% done"
        assert caption_of(page, 0).startswith(unfinished)

        file, said = tmp_path / "race.html", sentence(page)
        file.write_bytes(downloaded(page, lambda: press(page, "Save as HTML"))[1])
        open_chart(page, file.as_uri())
        assert sentence(page) == said
        expect(page.locator(".ml-text")).to_contain_text(unfinished)


def test_a_study_that_waits_shows_no_picture_of_other_settings(page, server_url):
    page.goto(f"{server_url}/stage/curves?view=regions&n=50&methods=tree")
    wait_until_ready(page)
    press(page, "Run")
    expect(page.locator(".ml-study")).to_have_attribute("data-study", "finished")
    page.route("**/study/**", lambda route: route.fulfill(status=503, json={"busy": True}))
    with frames_delayed(page):
        type_in(page, "n", "70")
        press(page, "Run")
        press(page, "Export")
        expect(page.locator("dialog")).to_contain_text("There is no chart to save yet.")


def test_after_a_restart_a_study_keeps_its_picture_and_can_be_run_and_saved_again(page):
    port, bar = free_port(), page.locator(".ml-study")
    with serve(port=port) as server:
        page.goto(f"{server.url}/stage/curves?view=regions&n=50&methods=tree")
        wait_until_ready(page)
        press(page, "Run")
        expect(bar).to_have_attribute("data-study", "finished")
        said = sentence(page)
    with serve(port=port):
        press(page, "Export")
        press(page, "Numbers as CSV")
        expect(page.locator("dialog")).to_contain_text("The server has lost these results")
        page.keyboard.press("Escape")
        expect(bar).to_contain_text("Press Run to compute them again")
        press(page, "Run")
        assert sentence(page) == said
        expect(bar).to_have_attribute("data-study", "finished")
        press(page, "Export")
        assert len(table_of(page, "Numbers as CSV"))


def test_only_what_can_be_tapped_asks_for_a_tap(page, server_url, tmp_path):
    link, words = "/trees?n=300&penalty=0&branch=L", page.locator(".ml-text")
    assert report_of(link).leaves > 20
    open_chart(page, f"{server_url}/stage{link}")
    assert "Tap a branch" in words.inner_text()
    page.get_by_text("↑ whole tree").click()
    assert shown(page).get("branch", "") == ""
    slider(page, "penalty").press("End")
    assert "1 leaf" in sentence(page)
    assert "Tap" not in words.inner_text()

    file = tmp_path / "trees.html"
    assert command.main([f"{link}&show=none", "--output", str(file)]) == 0
    open_chart(page, file.as_uri())
    everything = page.locator(".ml").text_content()
    assert "branch = L" in everything
    assert not re.search("Tap|↑", everything)
