"""What the live regions give a screen reader to say, and how often."""

from playwright.sync_api import expect

from harness.browser import open_chart, wait_until_ready
from tests.margin_lab.web.driving import press, sentence, slider

_LISTEN = """() => {
    window.heard = [];
    new MutationObserver((changes) => {
        for (const { target, addedNodes } of changes)
            if (addedNodes.length && target.closest?.("[aria-live], [role=status]"))
                heard.push(target.textContent.replace(/\\s+/g, " ").trim());
    }).observe(document.querySelector(".ml"), { childList: true, subtree: true });
}"""


def heard_until(page, text):
    """All that was said since the last call, once it includes this text."""
    page.wait_for_function("text => heard.some((one) => one.includes(text))", arg=text)
    return page.evaluate("heard.splice(0)")


def test_a_sentence_is_said_when_revealed_after_a_move_and_after_play(page, server_url):
    open_chart(page, f"{server_url}/stage/histogram?answers=hide")
    page.evaluate(_LISTEN)
    slider(page, "s").press("ArrowLeft")
    wait_until_ready(page)
    expect(page.locator("[aria-live]")).to_be_empty()
    page.locator(".ml-cover").press("Enter")
    assert heard_until(page, sentence(page)) == [sentence(page)]

    slider(page, "n").press("ArrowLeft")
    assert heard_until(page, sentence(page)) == [sentence(page)]

    play = page.locator("[data-play=n]")
    play.press("Enter")
    expect(play).to_have_attribute("aria-pressed", "false")
    assert heard_until(page, sentence(page)) == [sentence(page)]


def test_an_exponent_is_said_as_one(page, server_url):
    page.goto(f"{server_url}/stage/variables?view=counting&count_p=300&leaves=6")
    expect(page.locator("[aria-live]")).to_contain_text("300^5")


def test_a_study_says_its_states_and_its_last_sentence_and_keeps_the_focus(page, server_url):
    page.goto(f"{server_url}/stage/curves?view=race&seed=911&repeats=20&race_n=16000")
    wait_until_ready(page)
    page.evaluate(_LISTEN)
    press(page, "Run")
    said = heard_until(page, "Running")
    expect(page.locator(".ml-sentence")).to_be_visible()
    expect(page.locator(":focus")).to_have_text("Run")
    press(page, "Stop")
    expect(page.locator(".ml-study")).to_have_attribute("data-study", "stopped")
    said += heard_until(page, sentence(page))
    assert [text for text in said if not text.startswith(("Press", "Waiting", "Stop"))] == [
        "Running",
        sentence(page),
    ]
    expect(page.locator(":focus")).to_have_text("Stop")


def test_an_exercise_is_read_and_its_verdict_is_said_once(page, server_url):
    open_chart(page, f"{server_url}/stage/lessons?lesson=gamma")
    page.locator(".ml-lettered").first.press("Enter")
    expect(page.locator(".ml-verdict")).to_be_focused()
    assert page.locator(".ml-verdict").get_attribute("role") is None  # Orca says only "statusbar".
    exercise = page.locator(".ml-exercise").first
    question, solution = (exercise.locator(".ml-prose > :first-child").nth(i) for i in (0, 1))
    answer = exercise.get_by_label("Your answer")
    expect(answer).to_be_enabled()
    press(page, "To the exercise")
    expect(question).to_be_focused()
    expect(exercise.get_by_role("status")).to_have_count(2)  # They are there before their texts.
    page.evaluate(_LISTEN)
    answer.fill("-7")
    answer.press("Enter")
    press(page, "Show the solution")
    expect(solution).to_be_focused()
    assert heard_until(page, "Not quite.") == ["Not quite."]
    press(page, "New numbers")
    expect(question).to_be_focused()
