"""The class's vote, with a projector and three phones."""

import csv
import io
import json
from contextlib import ExitStack, contextmanager
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from harness.browser import wait_until_ready
from harness.server import free_port, serve
from harness.voting import new_round
from margin_lab.model import markup
from margin_lab.voting import codes, limits
from tests.margin_lab.web.driving import checked_visitor, downloaded, press

QUESTION = "=1+1 <img src=x onerror=alert(1)> Which & why?"
CHOICES = ["<b>falls</b>", "stays", "@rises"]
LECTURE = urlencode(
    [
        ("step", "/margins?gamma=2"),
        ("question", QUESTION),
        *(("choice", choice) for choice in CHOICES),
        ("answer", "C"),
        ("step", "/lessons?lesson=alpha"),
    ]
)

_FITS = """() => [document.documentElement, document.querySelector(".ml")].every((node) =>
    node.scrollHeight <= node.clientHeight && node.scrollWidth <= node.clientWidth)"""


@pytest.fixture
def phones(browser):
    with ExitStack() as stack:
        yield [stack.enter_context(checked_visitor(browser, phone=True)) for _ in range(3)]


def open_first_vote(projector):
    """Returns the room's code, as the class reads it."""
    wait_until_ready(projector)
    press(projector, "Vote")
    return projector.locator("dialog .ml-room-code").inner_text().replace(" ", "")


def choices(phone):
    return phone.get_by_role("group", name="Choices").get_by_role("button")


def expect_status(phone, text):
    expect(phone.get_by_role("status")).to_contain_text(text)


def vote(phone, letter):
    choices(phone).nth("ABC".index(letter)).tap()
    expect_status(phone, f"Your vote for {letter} is counted")


def expect_count(projector, count):
    expect(projector.locator(".ml-vote-count strong")).to_have_text(f"{count} voted")


def expect_tally(projector, *votes):
    """Each vote is a count for each choice."""
    counts = [str(count) for row in zip(*votes, strict=True) for count in row]
    expect(projector.locator(".ml-tally b")).to_have_text(counts)


def test_a_whole_round_of_peer_instruction(page, phones, server_url):
    ann, bob, eve = phones
    received = []
    ann.on("websocket", lambda socket: socket.on("framereceived", lambda one: received.append(one)))
    page.goto(f"{server_url}/stage/lecture#{LECTURE}")
    code = open_first_vote(page)
    expect(page.get_by_role("dialog")).to_contain_text("margin-lab --classroom")
    expect(page.locator(".ml-join-qr")).to_have_count(0)
    page.keyboard.press("PageDown")  # It puts the dialog away, and reveals nothing.

    for phone in (ann, bob):
        phone.goto(f"{server_url}/vote/{code}")
    eve.goto(f"{server_url}/vote")
    eve.get_by_role("textbox").fill(f"{code[:4]} {code[4:]} ".lower())
    press(eve, "Join")
    expect(eve.get_by_role("heading")).to_have_text(QUESTION)
    expect(eve.get_by_role("heading")).to_be_focused()
    expect(choices(eve).locator("span")).to_have_text(CHOICES)

    vote(ann, "B")
    vote(ann, "A")
    vote(bob, "A")
    bob.reload()
    expect_status(bob, "Your vote for A is counted")
    eve.context.set_offline(True)
    expect(eve.get_by_role("alert")).to_contain_text("No connection")
    choices(eve).nth(2).tap()
    expect_status(eve, "Sending C")
    expect_count(page, 2)
    eve.context.set_offline(False)
    expect_count(page, 3)
    page.reload()
    expect_count(page, 3)
    expect(page.locator(".ml-tally")).to_have_count(0)

    press(page, "Close the vote")
    expect(choices(ann).first).to_be_disabled()
    press(page, "Show the tally")
    expect_tally(page, [2, 0, 1])

    page.locator(".ml-vote").get_by_role("button", name="Ask again").dblclick()
    expect(page.locator(".ml-tally")).to_have_count(0)
    vote(ann, "C")
    vote(bob, "B")
    expect_status(eve, "Choose one")
    eve.context.set_offline(True)
    expect(eve.get_by_role("alert")).to_contain_text("No connection")
    choices(eve).first.tap()
    press(page, "Close the vote")
    expect_status(ann, "The vote is closed")
    eve.context.set_offline(False)
    expect_status(eve, "Your vote did not arrive in time")
    press(page, "Show the tally")
    expect_tally(page, [2, 0, 1], [0, 1, 1])

    assert len(received) > 5
    assert not [one for one in received if "answer" in one or "margins" in one]
    page.keyboard.press("PageDown")
    expect_status(ann, "✓ Right. The answer is C.")
    expect(bob.get_by_role("status")).to_have_text("The answer is C. You voted B.")
    link = ann.get_by_role("link", name="Open the picture").get_attribute("href")
    assert link.startswith(f"{server_url}/stage/margins?")
    assert "gamma=2" in link

    page.keyboard.press("PageDown")
    wait_until_ready(page)
    press(page, "Vote")
    expect(bob.get_by_role("heading")).to_contain_text("We raise α to 3")
    vote(bob, "A")
    expect_count(page, 1)

    press(page, "Room")
    _, content = downloaded(page, lambda: press(page, "Save the tallies as CSV"))
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert [row["votes"] for row in rows] == list("201011100")
    assert [rows[2][name] for name in ("text", "choice", "is_right")] == [
        f"'{QUESTION}",
        "'@rises",
        "true",
    ]
    page.once("dialog", lambda confirmation: confirmation.accept())
    press(page, "End the room")
    expect(bob.get_by_role("alert")).to_contain_text("No room")


def test_a_room_outlasts_its_server_and_its_tab(page, phones):
    ann, bob, eve = phones
    place = {"port": free_port(), "base_path": "course/lab"}
    # As under --classroom, with an address on the network that is this machine's too.
    page.context.route(
        "**/stage/address", lambda route: route.fulfill(json={"hosts": ["lab.test"]})
    )
    with serve(**place) as server:
        page.goto(f"{server.url}/stage/lecture#{LECTURE}")
        code = open_first_vote(page)
        qr_code = page.locator("dialog .ml-join-qr")
        joining = f"http://lab.test:{place['port']}/course/lab/vote/{code}"
        assert qr_code.get_attribute("src").endswith(urlencode({"text": joining}))
        assert qr_code.bounding_box()["height"] > 0.8 * page.viewport_size["height"]
        press(page, "Back to the question")
        for phone, letter in zip(phones, "ABB", strict=True):
            phone.goto(f"{server.url}/vote/{code}")
            vote(phone, letter)
        expect_count(page, 3)
        ann.goto("about:blank")  # This phone cannot send its vote again.
    expect(page.locator(".ml-vote-problem")).to_contain_text("No connection")
    choices(bob).nth(2).tap()

    with serve(**place) as server:
        expect_status(bob, "Your vote for C is counted")
        press(page, "Show the tally")
        expect_tally(page, [1, 1, 1])
        ann.goto(f"{server.url}/vote/{code}")
        expect_status(ann, "Your vote for A is counted")

        second_tab = page.context.new_page()
        second_tab.goto(page.url)
        press(second_tab, "Vote")
        expect(page.locator(".ml-vote")).to_be_hidden()
        vote(eve, "A")
        expect_tally(second_tab, [2, 0, 1])


def test_a_question_that_is_too_long_is_refused_and_the_room_goes_on(page, phones, server_url):
    too_long = [("step", "/margins"), ("question", "?" * 501), ("choice", "a"), ("choice", "b")]
    page.goto(f"{server_url}/stage/lecture#{urlencode(too_long)}&{LECTURE}")
    wait_until_ready(page)
    press(page, "Vote")
    expect(page.get_by_role("dialog")).to_contain_text("has 501 characters, and a vote allows 500")
    code = page.locator("dialog .ml-room-code").inner_text()
    phones[0].goto(f"{server_url}/vote/{code}")
    expect_status(phones[0], "You have joined")


@contextmanager
def asking(url, **question):
    """The address of a room in which this question is asked, by a lecturer with no browser."""
    key = codes.new_key()
    address = f"{url}/vote/{codes.code_of(key)}"
    with connect(f"ws{address.removeprefix('http')}/lecturer", proxy=None) as socket:
        socket.send(json.dumps({"key": key, "round": new_round(**question)}))
        socket.recv()
        yield address


def test_the_longest_question_needs_no_scrolling_and_one_request(phones, server_url):
    phone, requests = phones[0], []
    phone.on("request", lambda request: requests.append(request.url))
    words = "The excess risk of the histogram rule falls more slowly " * 10
    longest = [words[: limits.MAX_CHOICE_LENGTH]] * limits.MAX_CHOICES
    with asking(server_url, text=words[: limits.MAX_QUESTION_LENGTH], choices=longest) as address:
        phone.goto(address)
        vote(phone, "C")
        for width, height in ((390, 720), (320, 568), (720, 350)):
            phone.set_viewport_size({"width": width, "height": height})
            phone.wait_for_function(_FITS)
    assert [one for one in requests if not one.startswith("data:")] == [address]


def test_a_phone_keeps_formulas_and_nothing_else_of_a_room_s_markup(phones, server_url):
    phone = phones[0]
    formula = markup.html_with_math(r"Is $\frac{\alpha}{2}$ **less** than")
    unsafe = '<img src="x"><a href="/" style="color: red">it</a><b onclick="alert(1)">?</b>'
    with asking(server_url, html=f"{formula} n<sup>−1/2</sup>{unsafe}") as address:
        phone.goto(address)
        question = phone.get_by_role("heading")
        numerator, denominator = (
            question.locator("mfrac > *").nth(index).bounding_box() for index in (0, 1)
        )
    assert numerator["y"] < denominator["y"]
    assert question.inner_html().endswith("n<sup>−1/2</sup>it<b>?</b>")


def test_a_phone_without_local_storage_still_has_one_vote(phones, server_url):
    phone = phones[0]
    phone.add_init_script(
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('Denied'); } })"
    )
    with asking(server_url) as address:
        phone.goto(address)
        vote(phone, "B")
        phone.reload()
        expect_status(phone, "Your vote for B is counted")
