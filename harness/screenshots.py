"""Retakes the pictures in the docs: `python -m harness.screenshots`.

With a folder as its argument, it saves every view and lesson there instead: light and dark, on a
projector and on a phone.
"""

import argparse
import io
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import Browser, Page

from margin_lab.lessons import library
from margin_lab.views.catalogue import TOPICS

from .browser import chromium, open_chart, visitor, wait_until_idle, wait_until_ready
from .server import ROOT, serve

_FRAME_MS = 110
_STEPS = 12


def _drag(page: Page, selector: str, path: list[tuple[float, float]]) -> list[Image.Image]:
    """Drag an element through these offsets in pixels, and give a picture of each step."""
    box = page.locator(selector).bounding_box()
    assert box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    pictures = []
    for across, down in np.concatenate([np.linspace(*leg, _STEPS) for leg in pairwise(path)]):
        page.mouse.move(x + across, y + down)
        wait_until_ready(page)
        pictures.append(Image.open(io.BytesIO(page.screenshot())).resize((960, 540)))
    page.mouse.up()
    return pictures


def _animation(browser: Browser, url: str, path: Path) -> None:
    with visitor(browser) as page:
        open_chart(page, f"{url}/margins?boundary=wave&n=300&noise=-0.55,0.62,0.35,1,4")
        pictures = [
            *_drag(page, '[data-handle="noise-1"]', [(0, 0), (190, 215), (0, 0)]),
            *_drag(page, '[data-handle="wave"]', [(0, 0), (70, -45), (0, 0)]),
        ]
    palette = pictures[0].convert("RGB").quantize(128)
    first, *rest = (
        one.convert("RGB").quantize(palette=palette, dither=Image.Dither.NONE) for one in pictures
    )
    first.save(path, save_all=True, append_images=rest, duration=_FRAME_MS, loop=0)


def _all_addresses() -> dict[str, str]:
    views = {
        f"{topic.slug or 'home'}-{view.key}": f"{topic.slug}?view={view.key}"
        for topic in TOPICS
        for view in topic.views
    }
    lessons = {
        f"lesson-{one.key}": f"lessons?lesson={one.key}" for one in library.current().lessons
    }
    return views | lessons | {topic.slug: topic.slug for topic in TOPICS if not topic.views}


def _screenshot(page: Page, url: str, path: Path) -> None:
    page.goto(url)
    page.locator(".st-key-menu").wait_for()
    wait_until_idle(page)
    if not url.endswith("glossary"):
        wait_until_ready(page)
    page.screenshot(path=path)
    page.evaluate("sessionStorage.clear()")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    folder = parser.parse_args().folder
    target = folder or ROOT / "docs" / "images"
    target.mkdir(parents=True, exist_ok=True)
    with serve() as server, chromium() as browser:
        if not folder:
            _animation(browser, server.url, target / "drag.gif")
            with visitor(browser) as page:
                _screenshot(page, f"{server.url}/lessons?lesson=critical", target / "lesson.png")
            return
        for suffix, tab in {
            "": visitor(browser),
            "-dark": visitor(browser, color_scheme="dark"),
            "-phone": visitor(browser, phone=True, viewport={"width": 360, "height": 1500}),
        }.items():
            with tab as page:
                for name, address in _all_addresses().items():
                    _screenshot(page, f"{server.url}/{address}", target / f"{name}{suffix}.png")


if __name__ == "__main__":
    main()
