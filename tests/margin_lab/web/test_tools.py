"""What a view is taken away as, and two settings side by side."""

import io
from xml.etree import ElementTree

import pandas as pd
import pytest
import segno
from PIL import Image
from playwright.sync_api import expect

from harness.browser import open_chart
from margin_lab.frames import export_command as command
from margin_lab.views import catalogue
from tests.margin_lab.views.every import report_of
from tests.margin_lab.web.driving import (
    checked_visitor,
    downloaded,
    in_address,
    press,
    sentence,
    sentence_of,
    shown,
    slider,
    type_in,
)


def test_exports_and_code_give_what_is_on_screen(page, server_url):
    open_chart(page, f"{server_url}/histogram?gamma=2&n=200")
    report, dialog = report_of("/histogram?gamma=2&n=200"), page.locator("dialog")
    page.get_by_role("button", name="Export").dblclick()
    dialog.get_by_placeholder("Title").fill("<b>Cost</b> in $ & %{x}")
    name, svg = downloaded(page, dialog.get_by_role("button", name="SVG").first.click)
    assert name == "histogram_cells_gamma=2_n=200-1.svg"
    words = " ".join(ElementTree.fromstring(svg).itertext())
    assert all(
        part in words for part in ("<b>Cost</b> in $ & %{x}", "γ = 2", "n = 200", "seed = 0")
    )

    _, png = downloaded(page, dialog.get_by_role("button", name="PNG").first.click)
    image = Image.open(io.BytesIO(png)).convert("RGB")
    near_top, near_foot = (
        sorted(image.crop((0, at, image.width, at + 9)).getcolors(10**6))[-1][1]
        for at in (image.height // 5, image.height * 7 // 10)
    )
    assert near_top[2] > near_top[0]  # Blue fills the width above, and orange below.
    assert near_foot[2] < near_foot[0]

    _, numbers = downloaded(page, lambda: press(page, "Numbers as CSV"))
    table = pd.read_csv(io.BytesIO(numbers)).set_index("table")
    assert table.loc["numbers", "excess_risk"] == pytest.approx(report.excess_risk)
    _, sample = downloaded(page, lambda: press(page, "Sample as CSV"))
    assert pd.read_csv(io.BytesIO(sample))["y"].tolist() == report.y.tolist()
    page.keyboard.press("Escape")
    press(page, "Code")
    assert "gamma=2.0" in dialog.locator("textarea").input_value()


def test_play_moves_the_link_and_the_tools_with_the_frame(page, server_url):
    open_chart(page, f"{server_url}/histogram")
    page.locator("[data-play=n]").click()
    page.wait_for_function("/&n=[3-9]\\d&/.test(document.querySelector('.ml').dataset.link)")
    press(page, "Present")
    n = in_address(page)["n"]
    assert n != "500"
    link = page.get_by_role("link", name="Open the stage").get_attribute("href")
    assert f"&n={n}&" in link
    assert link.replace("&", "&amp;") in page.locator("dialog textarea").input_value()

    sockets = []
    page.on("websocket", sockets.append)
    open_chart(page, link + "&answers=hide")
    expect(page.locator(".ml-sentence")).to_be_hidden()
    page.locator(".ml-cover").click()
    assert sentence(page) == sentence_of(f"/histogram?n={n}")
    expect(page.get_by_role("slider")).to_have_count(2)
    for part in (page.locator(".ml-sentence"), page.locator("[data-play=s]"), slider(page, "n")):
        expect(part).to_be_in_viewport(ratio=1)
    assert not sockets
    page.get_by_role("link", name="Full lab").click()
    expect(page.locator("h1")).to_have_text("Histogram")
    assert shown(page)["n"] == n


def test_share_gives_a_code_that_a_phone_can_follow(browser, server_url):
    with checked_visitor(browser, phone=True) as page:
        page.add_init_script("delete Navigator.prototype.clipboard")  # As on plain HTTP.
        open_chart(page, f"{server_url}/stage/margins?gamma=2")
        press(page, "Share")
        expect(page.locator("dialog")).to_contain_text("works only on this computer")
        expect(page.locator(".ml-qr")).to_have_count(0)
        box = page.locator("dialog textarea")
        expect(box).to_be_in_viewport(ratio=1)
        assert catalogue.follow(box.input_value())[1].settings["gamma"] == 2
        press(page, "Copy")
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        page.get_by_label("Close: ").click()

        page.route("**/stage/address", lambda route: route.fulfill(json={"hosts": ["lab.test"]}))
        with page.expect_response("**/stage/qr*") as answer:
            press(page, "Share")
        link = page.evaluate("location.href").replace("127.0.0.1", "lab.test")
        expected = io.BytesIO()
        segno.make_qr(link, error="l").save(expected, "svg", border=3, light="#fff", omitsize=True)
        assert answer.value.body() == expected.getvalue()


def test_a_kept_setting_stays_while_the_other_moves(page, server_url):
    open_chart(page, f"{server_url}/histogram")
    page.get_by_role("button", name="Keep as A").dblclick()
    type_in(page, "gamma", "2")
    type_in(page, "n", "2000")
    a, b = (report_of(f"/histogram?{one}").excess_risk for one in ("", "gamma=2&n=2000"))
    assert f"A's is {a / b:.3g} times B's" in sentence(page)
    expect(page.locator(".gtitle")).to_contain_text(["A: γ = 1, n = 500", "B: γ = 2, n = 2,000"])
    assert {"a.gamma": "1", "a.n": "500"}.items() <= in_address(page).items()
    said, link = sentence(page), page.evaluate("location.search")
    press(page, "Stop comparing")
    assert "pin" not in shown(page)
    open_chart(page, f"{server_url}/stage/histogram{link}")
    assert sentence(page) == said
    type_in(page, "s", "0.5")
    assert shown(page)["a.s"] == "0.25"


def test_a_file_works_with_no_network(browser, tmp_path):
    file = tmp_path / "trees.html"
    assert command.main(["/trees?n=100&show=penalty", "--output", str(file)]) == 0
    with checked_visitor(browser, phone=True, offline=True) as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        open_chart(page, file.as_uri())
        assert sentence(page) == sentence_of("/trees?n=100")
        slider(page, "penalty").press("End")
        expect(page.locator(".ml-sentence")).to_contain_text("1 leaf")
        expect(page.locator(".ml-formula math").first).to_be_attached()
        assert {url.partition(":")[0] for url in asked} <= {"file", "data", "blob"}
