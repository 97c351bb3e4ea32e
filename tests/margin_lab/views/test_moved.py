"""The addresses of views that were merged into others still lead to the same charts and numbers."""

import json
import re

import pytest

from harness.browser import open_chart
from margin_lab.frames import export_command, pages
from margin_lab.frames.lesson_keys import LessonKey
from margin_lab.lessons import lesson
from margin_lab.model.words import figure
from margin_lab.views import catalogue
from margin_lab.views.moved import MOVES
from tests.margin_lab.views.test_near_far import open_link
from tests.paths import ROOT

OLD_NUMBERS = json.loads((ROOT / "tests/lessons/numbers_of_moved_views.json").read_text())
"""Every number that a lesson could quote at these links, as commit 0e619f8 computed it."""


def test_each_move_leads_from_a_view_that_is_gone_to_one_that_exists():
    for (page, key), move in MOVES.items():
        assert key not in [view.key for view in catalogue.find(page).views]
        assert f"/{page}?view={key}" in OLD_NUMBERS
        topic, link = catalogue.follow(f"https://lab.example.edu/lab/{page}?View={key.upper()}")
        assert (topic.slug, link.view.key, link.notices) == (move.page, move.view, [])


def test_a_setting_of_a_removed_view_is_still_ignored_by_the_others():
    _, link = catalogue.follow("/theorems?view=assumptions&bound_constants=real&profile=noise")
    assert link.notices == []


@pytest.mark.parametrize("address", OLD_NUMBERS)
def test_a_stored_lesson_opens_whole_and_shows_the_same_numbers(address):
    numbers = OLD_NUMBERS[address]
    source = f"""
        format = 1
        title = "Stored"
        before = "{address}"
        after = "{address}"
        text = "{" ".join(f"{{before.{name}}}" for name in numbers)}"
        question = "Why?"
        choices = ["a", "b"]
        answer = "a"
        explanation = "{" ".join(f"{{after.{name}}}" for name in numbers)}"
    """
    frame = LessonKey(lesson.read("stored", source.encode())).frame()
    shown = [f"{one:,}" if isinstance(one, int) else figure(one) for one in numbers.values()]
    assert frame["text"] == frame["explanation"] == f"<p>{' '.join(shown)}</p>"
    assert frame["before"]
    assert frame["after"]


@pytest.mark.parametrize(
    ("old", "title"),
    [
        ("variance&picture=2", "Variance on the far cells"),
        ("balance&picture=1", "The bound, with real constants"),
        ("balance&picture=1&constants=one", "The bound, with real constants"),
        ("balance&picture=1&bound_constants=one", "A guide: constants set to 1"),
        ("balance&picture=2", "Where the risk lies"),
        ("exponents&picture=1&profile=noise", "Each slope is an exponent"),
        ("exponents&picture=1&profile=control", "Noise against distance"),
        ("control&picture=1&profile=margin", "Noise against distance"),
        ("bound&picture=1", "The bound as n grows"),
        ("bound&picture=2", "The s that the theorem allows"),
    ],
)
def test_a_link_that_picked_one_chart_still_picks_it(old, title):
    address = f"/theorems?view={old}"
    picture = catalogue.follow(address)[1].settings["picture"]
    assert open_link(address)[2][picture - 1].layout.title.text == title


def test_a_renamed_control_is_renamed_in_a_comparison_and_among_those_shown():
    _, link = catalogue.follow(
        "/theorems?view=balance&a.bound_constants=one&show=Bound_constants,s"
    )
    assert (link.pinned["constants"], link.settings["constants"]) == ("one", "real")
    assert set(link.settings["show"]) == {"constants", "s"}


def test_frames_downloads_and_the_export_command_follow_a_move(tmp_path):
    old, new = {"view": "bound", "tau": "3"}, catalogue.split("/theorems?view=bound&tau=3")
    assert pages.request("theorems", old).frame_key == pages.request(*new).frame_key
    assert pages.download("theorems", "code", old) == pages.download(new[0], "code", new[1])
    output = tmp_path / "bound.html"
    export_command.main(["/theorems?view=bound&tau=3&show=none", "--output", str(output)])
    assert "<title>The proof: Balance s" in output.read_text(encoding="utf-8")


@pytest.mark.parametrize("prefix", ["", "stage/"])
def test_a_browser_arrives_at_the_new_address_with_its_settings(page, server_url, prefix):
    open_chart(page, f"{server_url}/{prefix}theorems?view=balance&gamma=2&answers=hide")
    page.wait_for_url(re.compile(f"{server_url}/{prefix}proof.view=balance_r&gamma=2.*=real"))
    page.get_by_role("button", name="Think first").wait_for()


def test_the_first_step_of_the_proof_leads_to_the_page_of_the_split(page, server_url):
    open_chart(page, f"{server_url}/proof?r=0.3")
    page.get_by_role("link", name="Open the page “Near and far”").click()
    page.wait_for_url(re.compile(f"{server_url}/near_far.*&r=0.3"))
