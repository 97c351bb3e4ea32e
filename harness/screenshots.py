"""Retakes the pictures in the docs: `python -m harness.screenshots`.

With a folder as its argument, it saves every view and lesson there instead: light and dark, on a
projector and on a phone.
"""

import argparse
from pathlib import Path
from typing import Literal

from playwright.sync_api import Browser, ViewportSize

from ui.lessons.course import LESSONS
from ui.topics import TOPICS

from .browser import LECTURE_HALL, PATIENCE_MS, chromium, wait_until_idle
from .server import ROOT, serve

PHONE: ViewportSize = {"width": 390, "height": 1900}
FOR_THE_DOCS = {
    "histogram": "histogram?boundary=wave&n=1000&s=0.2",
    "lesson": "lessons?lesson=critical",
}
_PAINT_MS = 1500


def take(
    browser: Browser,
    url: str,
    path: Path,
    viewport: ViewportSize = LECTURE_HALL,
    scheme: Literal["light", "dark"] = "light",
) -> None:
    with browser.new_context(viewport=viewport, color_scheme=scheme) as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.goto(url)
        page.locator(".st-key-menu").wait_for()
        wait_until_idle(page)
        page.get_by_test_id("stSkeleton").first.wait_for(state="detached")
        page.wait_for_timeout(_PAINT_MS)
        page.screenshot(path=path)


def _everything() -> dict[str, str]:
    views = {
        f"{topic.slug or 'home'}-{view.key}": f"{topic.slug}?view={view.key}"
        for topic in TOPICS
        for view in topic.views
    }
    lessons = {f"lesson-{lesson.key}": f"lessons?lesson={lesson.key}" for lesson in LESSONS}
    return views | lessons | {topic.slug: topic.slug for topic in TOPICS if not topic.views}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    folder = parser.parse_args().folder
    target = folder or ROOT / "docs" / "images"
    target.mkdir(parents=True, exist_ok=True)
    with serve() as server, chromium() as browser:
        for name, address in (_everything() if folder else FOR_THE_DOCS).items():
            url = f"{server.url}/{address}"
            take(browser, url, target / f"{name}.png")
            if folder:
                take(browser, url, target / f"{name}-dark.png", scheme="dark")
                take(browser, url, target / f"{name}-phone.png", PHONE)


if __name__ == "__main__":
    main()
