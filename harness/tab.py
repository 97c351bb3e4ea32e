"""A tab that is driven by the W3C's WebDriver, in a browser that Playwright cannot drive here."""

import json
import time
from abc import ABC, abstractmethod
from typing import Any

TIMEOUT_SECONDS = 120
_POLL_SECONDS = 0.05

# An error counts as a result, since the element that a script asks for may not be there yet.
_RESULT_AS_JSON = """(async () => ({script}))()
    .then((value) => ({{ value }}), (error) => ({{ error: String(error) }}))
    .then(JSON.stringify)"""
_CENTRE_ONCE_CLICKABLE = """(async () => {{
    const nodes = [...document.querySelectorAll({selector!r})];
    const node = nodes.find((one) => one.textContent.includes({text!r}));
    const centre = () => {{
        const {{ x, y, width, height }} = node.getBoundingClientRect();
        return [Math.floor(x + width / 2), Math.floor(y + height / 2)];
    }};
    const point = centre();
    if (!node.contains(document.elementFromPoint(...point)))
        return node.scrollIntoView({{ block: "center" }});
    for (const _ of Array(2)) await new Promise(requestAnimationFrame);
    return String(centre()) === String(point) && !node.matches(":disabled") && point;
}})()"""


class Tab(ABC):
    """What a user does in a tab. A browser supplies the abstract methods."""

    def __init__(self) -> None:
        self._errors: list[str] = []

    @abstractmethod
    def open(self, url: str) -> None: ...

    @abstractmethod
    def reload(self) -> None: ...

    @abstractmethod
    def _resize(self, width: int, height: int) -> None: ...

    @abstractmethod
    def _evaluate(self, script: str) -> str:
        """The text to which an expression's promise resolves."""

    @abstractmethod
    def _perform(self, source: dict[str, Any]) -> None:
        """Perform the actions of one of WebDriver's input sources."""

    def take_errors(self) -> list[str]:
        """What the pages' scripts have thrown and not caught, since the last call."""
        self.value("true")  # The browser reports errors along with its answers.
        errors, self._errors = self._errors, []
        return errors

    def resize(self, width: int, height: int) -> None:
        """Set the size of the viewport."""
        self._resize(width, height)
        self.value(f"innerWidth === {width} && innerHeight === {height}")

    def value(self, script: str) -> Any:
        """An expression's value, once it is truthy."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while True:
            result = json.loads(self._evaluate(_RESULT_AS_JSON.format(script=script)))
            if result.get("value"):
                return result["value"]
            if time.monotonic() > deadline:
                raise TimeoutError(f"{script} gives {result}. The page's errors: {self._errors}")
            time.sleep(_POLL_SECONDS)

    def hold(self, selector: str, text: str = "", move_by: int = 0) -> None:
        """Press the mouse on the first element with this text, and move it to the right."""
        x, y = self.value(_CENTRE_ONCE_CLICKABLE.format(selector=selector, text=text))
        start = {"type": "pointerMove", "x": x, "y": y}
        end = {"type": "pointerMove", "x": x + move_by, "y": y}
        self._act("pointer", [start, {"type": "pointerDown", "button": 0}, end])

    def release(self) -> None:
        self._act("pointer", [{"type": "pointerUp", "button": 0}])

    def click(self, selector: str, text: str = "") -> None:
        self.hold(selector, text)
        self.release()

    def press(self, keys: str) -> None:
        """Type characters, or members of Selenium's `Keys`."""
        kinds = ("keyDown", "keyUp")
        self._act("key", [{"type": kind, "value": key} for key in keys for kind in kinds])

    def _act(self, device: str, actions: list[dict[str, Any]]) -> None:
        self._perform({"type": device, "id": device, "actions": actions})
