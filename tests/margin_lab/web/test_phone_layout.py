"""What the first screen of a phone holds, in every view, upright and on its side.

Plotly is kept from loading, which saves most of the time. The layout does not depend on it, and
test_first_visit.py shows that a map is in the same place without it.
"""

import itertools

import pytest

from harness.browser import PHONE
from margin_lab.views.catalogue import TOPICS
from tests.margin_lab.web.driving import checked_visitor

ON_ITS_SIDE = {"width": 720, "height": 390}
LEAST_MAP_SIDE = {"alone": 180, "compared": 130}
COMPARISONS = {
    "histogram": "view=cells&pin=1&a.s=0.5",  # Two maps, and then shared curves.
    "trees": "view=leaves&pin=1&a.n=100",  # Two pairs, with buttons to choose between them.
    "variables": "view=greedy&pin=1&a.n=100",
}

_OPEN = """query => {
    for (const node of document.querySelectorAll(".ml-preview > *, .ml-panel"))
        node.classList.add("of-last-view");
    history.pushState(null, "", `?${query}`);
    dispatchEvent(new PopStateEvent("popstate"));
}"""
_IS_SHOWN = """() => !document.querySelector(".of-last-view")
    && document.querySelector(".ml-preview > *, .ml-view > .ml-placeholder:not([hidden])")
    && !document.querySelector(".ml-sentence").textContent.trim().endsWith("…")"""
"""Whether the new view is on screen. The sentence of a draft ends with an ellipsis."""
MEASURE = """async () => {
    for (const _ of Array(3)) await new Promise(requestAnimationFrame);
    const boxes = (selector) => [...document.querySelectorAll(selector)]
        .filter((node) => node.checkVisibility())
        .map((node) => node.getBoundingClientRect().toJSON());
    return {
        charts: boxes(".ml-chart, .ml-view > .ml-placeholder"),
        kept: boxes(".ml-kept"),
        maps: boxes(".ml-preview > svg > rect"),
        numbers: boxes(".ml-sentence strong"),
        sentence: boxes(".ml-sentence"),
        sliders: boxes(".ml-panel input[type=range]"),
        panel: boxes(".ml-panel"),
        tab: boxes("[role=tab][aria-selected=true]"),
        width: document.documentElement.scrollWidth,
    };
}"""


def overlap(a, b):
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
    return across > 1 and down > 1


def faults(found, size):
    """What is wrong with a layout, in words."""

    def is_on_screen(box):
        return min(box["left"], box["top"]) >= 0 and (
            box["right"] <= size["width"] and box["bottom"] <= size["height"]
        )

    def is_in_view(box):
        return is_on_screen(box) and not any(overlap(box, panel) for panel in found["panel"])

    main = found["charts"][: 2 if found["kept"] else 1]
    maps = [square for square in found["maps"] if any(overlap(square, chart) for chart in main)]
    least_side = LEAST_MAP_SIDE["compared" if found["kept"] else "alone"]
    pairs = itertools.combinations(found["charts"] + found["sentence"], 2)
    checks = {
        "the main picture is cut off": all(map(is_in_view, main)),
        "a map is too small": all(square["width"] >= least_side for square in maps),
        "A and B differ in size": len({round(square["width"]) for square in maps}) <= 1,
        "a bold number is cut off": all(map(is_in_view, found["numbers"])),
        "no slider is in view": any(map(is_on_screen, found["sliders"])),
        "the open tab is cut off": size != PHONE or all(map(is_in_view, found["tab"])),
        "two parts overlap": not any(overlap(a, b) for a, b in pairs),
        "the page is too wide": found["width"] <= size["width"],
    }
    return [fault for fault, is_met in checks.items() if not is_met]


@pytest.mark.parametrize("place", ["", "stage/"], ids=["lab", "stage"])
def test_the_picture_its_numbers_and_a_slider_are_in_view_together(browser, server_url, place):
    problems = []
    with checked_visitor(browser, phone=True) as page:
        page.route("**/assets/plotly.*.js", lambda route: None)
        for topic in (topic for topic in TOPICS if topic.views):
            queries = [f"view={view.key}" for view in topic.views]
            queries += [COMPARISONS[topic.slug]] if topic.slug in COMPARISONS else []
            path = place + (topic.slug or ("home" if place else ""))
            for query in queries:
                page.set_viewport_size(PHONE)
                if query is queries[0]:
                    page.goto(f"{server_url}/{path}?{query}", wait_until="commit")
                else:
                    page.evaluate(_OPEN, query)
                page.wait_for_function(_IS_SHOWN, polling=20)
                for size in (PHONE, ON_ITS_SIDE):
                    page.set_viewport_size(size)
                    found = page.evaluate(MEASURE)
                    assert bool(found["kept"]) == ("pin=1" in query)
                    problems += [f"{path}?{query}, {size}: {one}" for one in faults(found, size)]
            page.evaluate("sessionStorage.clear()")
    assert not problems, "\n".join(problems)


def test_a_step_of_a_lecture_fits_too(browser, server_url):
    with checked_visitor(browser, phone=True) as page:
        page.route("**/assets/plotly.*.js", lambda route: None)
        page.goto(f"{server_url}/stage/lecture#step=%2Fnear_far", wait_until="commit")
        page.wait_for_function(_IS_SHOWN, polling=20)
        for size in (PHONE, ON_ITS_SIDE):
            page.set_viewport_size(size)
            assert not faults(page.evaluate(MEASURE), size)


def test_at_400_percent_zoom_nothing_covers_the_page_or_sticks_out(page, server_url):
    page.route("**/assets/plotly.*.js", lambda route: None)
    page.set_viewport_size({"width": 320, "height": 256})
    page.goto(server_url, wait_until="commit")
    page.wait_for_function(_IS_SHOWN, polling=20)
    found = page.evaluate(MEASURE)
    assert found["panel"][0]["top"] > found["charts"][-1]["bottom"]
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") == 320

    page.goto(f"{server_url}/glossary")
    search, title = page.get_by_role("searchbox").bounding_box(), page.locator("h1").bounding_box()
    assert title["y"] + title["height"] <= search["y"]
