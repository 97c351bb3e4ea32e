"""An impatient user uploads tables to a real server."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from harness.browser import TIMEOUT_MS, wait_until_idle, wait_until_ready

REPLACEMENTS = 6


def upload(page, name, rows):
    """The classes carry the number of rows, so all that is drawn tells which table it is of."""
    X = np.random.default_rng(rows).random((rows, 2)).round(4)
    y = np.where((X[:, 0] > 0.5) ^ (X[:, 1] > 0.7), f"in{rows}", f"out{rows}")
    content = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "y": y}).to_csv(index=False).encode()
    page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": content}
    )


def sees(page, text):
    expect(page.get_by_test_id("stMain")).to_contain_text(text, timeout=TIMEOUT_MS)


def shows_table(page, name, rows):
    sees(page, f"{name} has {rows:,} rows")
    sees(page, f"says in{rows}")
    wait_until_idle(page)


def choose(page, label, option):
    page.get_by_label(label, exact=True).select_option(label=option)


def test_a_file_is_never_swapped_or_lost_unsaid(page, server_url):
    page.goto(f"{server_url}/your_data?data=none")
    sees(page, "No table is open")
    for turn in range(REPLACEMENTS):
        upload(page, "same.csv", 20_000 + turn)  # The server is still at work on this one.
        page.wait_for_timeout(60 * turn)
        name = "same.csv" if turn % 2 else f"other{turn}.csv"
        upload(page, name, 100 + turn)
        shows_table(page, name, 100 + turn)
    page.get_by_role("button", name="Code", exact=True).click()
    assert f"'{name}'" in page.get_by_label("The script").input_value()
    page.keyboard.press("Escape")

    page.reload()
    sees(page, "Upload your file again")
    expect(page.locator(".js-plotly-plot")).to_have_count(0)
    upload(page, name, 60)
    shows_table(page, name, 60)

    choose(page, "data set", "Handwritten digits")
    choose(page, "data set", "Iris flowers")
    sees(page, "says not versicolor")
    choose(page, "data set", f"Your file: {name}")
    shows_table(page, name, 60)

    page.get_by_role("button", name="Remove").click()
    sees(page, "No table is open")
    page.go_back()
    sees(page, "Upload your file again")


def test_a_branch_opens_at_a_tap(page, server_url):
    page.goto(f"{server_url}/your_data")
    wait_until_ready(page)
    wait_until_idle(page)
    box = page.locator(".js-plotly-plot text", has_text="worst radius").last.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    sees(page, "One branch of the tree")


def test_rows_and_columns_are_set_in_the_preview_and_names_stay_text(page, server_url):
    page.goto(f"{server_url}/your_data?data=none")
    rows = "".join(f"{k * 7 % 40},{k % 3},{'ab'[k % 2]}\n" for k in range(40))
    content = f"<i>x</i>,code,y\n{rows}".encode()
    page.locator("input[type=file]").set_input_files(
        {"name": "<i>.csv", "mimeType": "text/csv", "buffer": content}
    )
    sees(page, "<i>.csv has 40 rows")
    page.evaluate(  # All in one instant, so that Streamlit passes on only the last.
        """choices => choices.forEach(([label, value]) => {
            const menu = document.querySelector(`select[aria-label="${label}"]`);
            menu.value = value;
            menu.dispatchEvent(new Event("change"));
        })""",
        [["Type of code", "words"], ["Row 2", "skipped"], ["Row 41", "skipped"]],
    )
    sees(page, "Words became features of 0 and 1: 'code'")
    sees(page, "(as asked): rows 2, 41")
    expect(page.locator(".own-reading i")).to_have_count(0)
    page.get_by_role("button", name="Code", exact=True).click()
    script = page.get_by_label("The script").input_value()
    assert "skip_rows=[2, 41]" in script
    assert "column_types={'code': 'words'}" in script
