"""Words over a figure, for figures that stand side by side and must be told apart."""

from typing import Any

from . import style
from .style import Figure


def captioned(*lines: str) -> dict[str, Any]:
    return {"title": "<br>".join(lines)}


def with_caption(figure: Figure, *lines: str) -> Figure:
    return figure.update_layout(title_text="<br>".join(lines))
