"""Words over a figure, for figures that stand side by side and must be told apart."""

from typing import Any

from . import style
from .style import Figure


def captioned(*lines: str) -> dict[str, Any]:
    """The part of a layout that puts these lines over the plot, the first in bold."""
    title = {
        "text": "<br>".join([f"<b>{lines[0]}</b>", *lines[1:]]),
        "font": {"size": style.FONT_SIZE + 2, "weight": 400},
        "x": 0.5, "xanchor": "center", "y": 1, "yanchor": "top",
        "pad": {"t": 8 + 12 * (len(lines) > 1)},
    }  # fmt: skip
    return {"title": title, "margin": {"l": 8, "r": 8, "t": 10 + 22 * len(lines), "b": 8, "pad": 0}}


def with_caption(figure: Figure, *lines: str) -> Figure:
    """A copy with these lines over it."""
    parts = figure.to_dict()
    layout, caption = parts["layout"], captioned(*lines)
    margin = layout["margin"] | {"t": caption["margin"]["t"]}
    return style.from_dict(parts | {"layout": layout | caption | {"margin": margin}})
