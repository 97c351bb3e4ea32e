"""Charts use the room that they have, and what belongs together is in sight together."""

from harness.browser import PROJECTOR, open_chart, visitor

GAPS = """() => [...document.querySelectorAll(".ml-plot")].map((plot) => {
  const labels = [...plot.querySelectorAll(".xtick text, .g-xtitle text")];
  const bottom = Math.max(...labels.map((one) => one.getBoundingClientRect().bottom));
  return plot.querySelector(".legend .bg").getBoundingClientRect().top - bottom;
})"""


def test_a_legend_neither_covers_the_labels_nor_wastes_room(browser, server_url):
    with visitor(browser, phone=True, viewport={"width": 320, "height": 720}) as page:
        page.add_init_script("""addEventListener("DOMContentLoaded", () => {
          document.body.style.fontFamily = "monospace";
        })""")
        for address in ("histogram?s=0.1", "rates?view=winners"):
            open_chart(page, f"{server_url}/stage/{address}")
            assert all(0 <= gap < 30 for gap in page.evaluate(GAPS))


def test_compared_trees_and_their_sentence_are_in_sight(page, server_url):
    open_chart(page, f"{server_url}/trees?a.gamma=2")
    assert page.locator(".ml-plot text", has_text="says +1").count() == 2
    page.get_by_role("button", name="The tree", exact=True).click()
    page.locator(".ml-plot text", has_text="+1 share").nth(1).wait_for()
    for part in page.locator(".ml-chart, .ml-sentence").all():
        box = part.bounding_box()
        assert box["y"] + box["height"] <= PROJECTOR["height"]


def test_a_dialog_s_boxes_can_be_ticked_and_its_link_followed(page, server_url):
    open_chart(page, f"{server_url}/histogram")
    page.get_by_role("button", name="Present").click()
    page.get_by_label("Hide the answer at first").check()
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Open the stage").click()
    opened.value.get_by_role("button", name="Think first").wait_for()
