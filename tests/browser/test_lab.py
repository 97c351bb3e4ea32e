"""The dashboard in Chromium, used as a class would use it."""

import io
import re
from urllib.parse import urlsplit
from xml.etree import ElementTree

import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

import core
from harness.browser import PATIENCE_MS, open_chart, visitor, wait_for_chart, wait_until_idle
from ui.lessons.course import LESSONS
from ui.topics import TOPICS

expect.set_options(timeout=PATIENCE_MS)


def sentence(page):
    return page.locator(".st-key-takeaway")


def press(page, name):
    page.get_by_role("button", name=name).locator("visible=true").first.click()


def move_gamma(page, key):
    before = sentence(page).inner_text()
    page.get_by_role("slider", name="γ").press(key)
    expect(sentence(page)).not_to_have_text(before, use_inner_text=True)
    wait_until_idle(page)


def test_every_page_fits_a_projector_and_asks_no_other_host(page, server_url):
    hosts, errors = set(), []
    page.on("request", lambda sent: hosts.add(urlsplit(sent.url).netloc))
    page.on("pageerror", errors.append)
    open_chart(page, server_url)
    for topic in TOPICS[1:]:
        page.locator(".st-key-menu").get_by_text(topic.title).click()
        expect(page).to_have_title(f"{topic.title} · Margin Lab")
        wait_until_idle(page)
        assert urlsplit(page.url).path == f"/{topic.slug}"
        expect(page.get_by_test_id("stException")).to_have_count(0)
        expect(page.locator(".katex-error")).to_have_count(0)
        if topic.views:
            wait_for_chart(page)
            expect(page.locator(".js-plotly-plot").first).to_be_in_viewport(ratio=0.99)
            expect(sentence(page)).to_be_in_viewport(ratio=0.99)
    assert hosts - {""} == {urlsplit(server_url).netloc}
    assert not errors


@pytest.mark.parametrize("address", ["histogram", "near_far", "trees?view=errors", "rates"])
def test_on_a_phone_no_legend_covers_an_axis(page, server_url, address):
    page.set_viewport_size({"width": 390, "height": 844})
    open_chart(page, f"{server_url}/{address}")
    expect(page.locator(".legend")).to_have_count(1 if address == "rates" else 2)
    for chart in page.locator(".js-plotly-plot:has(.legend):has(.xtitle)").all():
        ticks, title, legend = (
            chart.locator(part).first.bounding_box() for part in (".xtick", ".xtitle", ".legend")
        )
        assert ticks["y"] + ticks["height"] <= title["y"] + 1
        assert title["y"] + title["height"] <= legend["y"] + 1


def test_a_link_reproduces_the_numbers_in_a_new_browser(page, browser, server_url):
    open_chart(page, f"{server_url}/margins?boundary=wave&n=777")
    move_gamma(page, "End")
    page.locator(".st-key-menu").get_by_text("Histogram").click()
    expect(sentence(page)).to_contain_text("approximation")
    expect(page.get_by_role("slider", name="γ")).to_have_value("4")
    press(page, "New sample")
    expect(page).to_have_url(re.compile("seed=1"))
    press(page, "Share")
    expect(page.get_by_alt_text("The link as a QR code")).to_be_visible()
    link = page.get_by_test_id("stCode").inner_text().strip()
    assert link == page.url.replace("%2C", ",")
    with visitor(browser) as other:
        open_chart(other, link)
        assert sentence(other).inner_text() == sentence(page).inner_text()
    P = core.MarginDistribution(core.Wave(), gamma=4)
    risk = core.cell_report(P, core.HistogramRule(0.25).fit(*P.sample(777, 1))).excess_risk
    expect(sentence(page)).to_contain_text(f"{risk:.3g}")


def test_back_undoes_a_move(page, server_url):
    open_chart(page, f"{server_url}/rates")
    expect(page).to_have_url(re.compile("gamma=1&"))
    move_gamma(page, "Home")
    expect(page).to_have_url(re.compile("gamma=0&"))
    page.go_back()
    expect(sentence(page)).to_contain_text("0.444")


def test_each_kind_of_export(page, server_url):
    def saved(button):
        with page.expect_download() as download:
            button.click()
        return download.value.path().read_bytes()

    open_chart(page, f"{server_url}/histogram")
    press(page, "Export")
    svg = ElementTree.fromstring(saved(page.get_by_role("button", name="SVG").last))
    assert "true excess risk" in "".join(svg.itertext())
    png = Image.open(io.BytesIO(saved(page.get_by_role("button", name="PNG").first)))
    assert min(png.size) >= 1080
    assert (169, 203, 238) in {colour for _, colour in png.convert("RGB").getcolors(10**6)}
    table = pd.read_csv(io.BytesIO(saved(page.get_by_role("button", name="Numbers as CSV"))))
    assert (table["positives"] + table["negatives"]).sum() == 500
    expect(sentence(page)).to_contain_text(f"{table['cost'].sum():.3g}")


def test_hovering_over_a_cell_gives_its_counts(page, server_url):
    open_chart(page, f"{server_url}/histogram?s=1")
    plot = page.locator(".st-key-chart_1 .nsewdrag")
    side = plot.bounding_box()["width"]
    plot.hover(position={"x": side / 4, "y": side / 4}, force=True)
    X, y = core.MarginDistribution().sample(500, 0)
    top_left = y[(X[:, 0] < 0) & (X[:, 1] >= 0)]
    expect(page.locator(".hovertext")).to_contain_text(f"+1: {(top_left > 0).sum()}")
    expect(page.locator(".hovertext")).to_contain_text(f"−1: {(top_left < 0).sum()}")


def test_a_sweep_plays_to_its_end(page, server_url):
    open_chart(page, f"{server_url}/trees?n=100")
    page.get_by_text("Play penalty").click()
    page.locator(".updatemenu-button").first.click()
    expect(page.locator(".gtitle")).to_contain_text("1 leaf:")


def test_presenter_mode_in_an_iframe(page, server_url):
    page.goto(f"{server_url}/_stcore/health")
    link = f"{server_url}/histogram?present=1&show=s&s=0.5&embed=true"
    page.set_content(f'<iframe src="{link}" width="1260" height="700"></iframe>')
    frame = page.frame_locator("iframe")
    expect(frame.locator(".st-key-takeaway")).to_contain_text("16 cells")
    expect(frame.locator(".js-plotly-plot")).to_have_count(1)
    frame.get_by_role("slider").press("End")
    expect(frame.locator(".st-key-takeaway")).to_contain_text("4 cells")
    expect(frame.locator(".st-key-menu")).to_have_count(0)


def test_every_lesson_and_on_into_the_lab(page, server_url):
    open_chart(page, f"{server_url}/lessons")
    for number, lesson in enumerate(LESSONS):
        expect(page).to_have_url(re.compile(f"lesson={lesson.key}"))
        expect(page.locator(".st-key-answer")).to_have_count(0)
        right = lesson.answer(lesson.before.result, lesson.after.result)
        guess = (right + number % 2) % len(lesson.choices)
        press(page, lesson.choices[guess])
        expect(page.locator(".st-key-answer")).to_contain_text(
            "Not quite" if number % 2 else "Right"
        )
        wait_for_chart(page)
        if lesson is not LESSONS[-1]:
            press(page, "Next lesson")
    open_chart(page, f"{server_url}/lessons?lesson=cell_size")
    press(page, "It rises")
    press(page, "Try it in the lab")
    expect(page).to_have_url(re.compile(r"/histogram\?.*&s=0\.1&"))
    expect(sentence(page)).to_contain_text("400 cells")


@pytest.mark.parametrize("address", ["curves?view=race", "variables?view=figure3"])
def test_a_study_streams_in_and_stops(page, server_url, address):
    page.goto(f"{server_url}/{address}")
    press(page, "Run")
    expect(page.locator(".scatterlayer .trace").first).to_be_attached()
    press(page, "Stop")
    expect(page.get_by_text(re.compile(r"Stopped\. \d+% was done|Finished"))).to_be_visible()
    expect(sentence(page)).to_be_visible()


def test_an_upload_is_read_and_its_names_stay_text(page, server_url):
    X, y = core.MarginDistribution(gamma=0).sample(120, seed=0)
    rows = [
        f"{a:.3f};{b:.3f};{'Ja' if label > 0 else 'NEIN'}"
        for (a, b), label in zip(X, y, strict=True)
    ]
    text = "\r\n".join(["Messung;;", "", "<b>Größe</b>;$x$;Klasse", *rows]).replace(".", ",")
    open_chart(page, f"{server_url}/your_data")
    upload = {"name": "mine.csv", "mimeType": "text/csv", "buffer": text.encode("cp1252")}
    page.locator("input[type=file]").set_input_files(upload)
    page.locator(".st-key-remedies").get_by_role("combobox", name="encoding").click()
    page.get_by_role("option", name=re.compile("1252")).click()
    expect(page.get_by_text("The rules learn from 90 rows")).to_be_visible()
    expect(page.locator(".xtitle")).to_have_text("<b>Größe</b>")
    expect(page.locator(".ytitle")).to_have_text("$x$")
