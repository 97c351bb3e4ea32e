"""A teacher makes homework on the lessons page, and prints it."""

import re
import zipfile
from xml.etree import ElementTree

from playwright.sync_api import expect

from harness.browser import open_chart
from tests.margin_lab.web.driving import checked_visitor, press


def saved(page, label):
    with page.expect_download(timeout=120_000) as download:
        press(page, label)
    return download.value.path()


def test_a_teacher_prints_sheets_and_repeats_them_for_moodle(browser, server_url, tmp_path):
    with checked_visitor(browser) as page:
        open_chart(page, f"{server_url}/stage/lessons")
        press(page, "Export")
        press(page, "None")
        press(page, "Moodle XML")
        expect(page.get_by_role("alert")).to_have_text("Choose at least one exercise.")
        page.locator("[value='alpha.1']").check()
        page.get_by_label("Students").fill("3")
        with zipfile.ZipFile(saved(page, "Sheets and key")) as archive:
            archive.extractall(tmp_path)
        key, sheets = sorted(tmp_path.glob("*.html"))
        (seed,) = re.findall(r"seed <b>(\d+)", key.read_text(encoding="utf-8"))
        page.get_by_label("Seed, to repeat").fill(seed)
        quiz = ElementTree.parse(saved(page, "Moodle XML"))

        page.goto(key.as_uri())
        ranges = page.locator("td:nth-child(3)").all_text_contents()
        for answer, accepted in zip(quiz.findall("*/answer/text"), ranges, strict=True):
            low, high = map(float, accepted.split(" to "))
            assert low < float(answer.text) < high
        page.goto(sheets.as_uri())
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf())) == 3
