"""Changes to a whole figure: a sweep that plays in the browser, and larger type."""

from collections.abc import Sequence
from typing import Any

from . import style
from .style import Figure

_FRAME_MILLISECONDS = 280


def sweep(figures: Sequence[Figure], labels: Sequence[str]) -> Figure:
    """Play these maps in turn. Their traces are the first's; images and titles change."""
    stills = [one.to_dict() for one in figures]
    drawn = [[trace for trace in still["data"] if trace["type"] != "heatmap"] for still in stills]
    frames = [
        {
            "name": str(place),
            "data": traces if len(traces) == len(drawn[0]) else drawn[0],
            "layout": {"images": still["layout"]["images"], "title": {"text": label}},
        }
        for place, (still, traces, label) in enumerate(zip(stills, drawn, labels, strict=True))
    ]
    now = {"mode": "immediate", "transition": {"duration": 0}}
    still_frame = now | {"frame": {"duration": 0, "redraw": True}}
    playing = now | {"frame": {"duration": _FRAME_MILLISECONDS, "redraw": True}}
    buttons = [
        {"label": "▶ Play", "method": "animate", "args": [None, playing]},
        {"label": "Pause", "method": "animate", "args": [[None], still_frame]},
    ]
    steps = [
        {"label": "", "method": "animate", "args": [[frame["name"]], still_frame]}
        for frame in frames
    ]
    menu = {"type": "buttons", "direction": "left", "showactive": False, "buttons": buttons}
    look = {"bgcolor": "#eef1f6", "font": {"color": style.INK}}
    above = {"y": 1.02, "yanchor": "bottom"}
    track = {"steps": steps, "x": 0, "pad": {"l": 150}, "currentvalue": {"visible": False}}
    ticks = {"ticklen": 0, "minorticklen": 0, "font": {"size": 1}}
    title = {"text": labels[0], "x": 0.5, "xanchor": "center", "y": 0.98, "font": {"size": 18}}
    layout = stills[0]["layout"] | {
        "title": title,
        "datarevision": None,
        "margin": stills[0]["layout"]["margin"] | {"t": 84},
        "updatemenus": [menu | look | above | {"x": 0, "xanchor": "left"}],
        "sliders": [track | ticks | above],
    }
    return style.from_dict({"data": drawn[0], "layout": layout, "frames": frames})


def enlarged(figure: Figure, factor: float) -> Figure:
    """A copy with its type and margins this many times as large."""

    def visit(part: Any, in_font: bool = False) -> Any:
        if isinstance(part, list):
            return [visit(item) for item in part]
        if not isinstance(part, dict):
            return part
        return {
            name: item * factor
            if in_font and name == "size"
            else visit(item, name.endswith("font"))
            for name, item in part.items()
        }

    larger = visit(figure.to_dict())
    layout = larger["layout"]
    layout["margin"] |= {side: layout["margin"][side] * factor for side in "lrtb"}
    return style.from_dict(larger)
