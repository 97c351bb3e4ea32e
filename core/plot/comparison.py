"""Two figures of one kind, on shared axes."""

from typing import Any

import numpy as np

from . import style
from .style import Figure, Trace

_PALE = 0.35
_LEGEND_ROW = 21


def compare(first: Figure, second: Figure, names: tuple[str, str] = ("A", "B")) -> list[Figure]:
    """Figures that set two results of one plot call against each other.

    Curves give one figure, with ``first`` wide and pale under ``second``. Maps, bars and drawings
    give two, to stand side by side. Either way the axes are shared. ``names`` are plain text, for
    the titles or the legend.
    """
    (traces_a, a), (traces_b, b) = (_parts(figure) for figure in (first, second))
    labels = [style.plain(name) for name in names]
    alike = [name for name in a if name[1:5] == "axis" and _alike(a[name], b.get(name))]
    shared = {name: _spanning(a[name], b[name]) for name in alike}
    if _is_curves(traces_a, a) and _is_curves(traces_b, b) and _overlays(a, b):
        keys = [
            style.line_key(labels[0], style.GREY, width=8, opacity=_PALE),
            style.line_key(labels[1], style.GREY),
        ]
        margin = b["margin"] | {"b": b["margin"]["b"] + 2 * _LEGEND_ROW}
        results = [one for one in traces_a if one.get("name") or one.get("hoverinfo") != "skip"]
        traces = [*map(_pale, results), *traces_b, *keys]
        layout = b | shared | {"margin": margin, "showlegend": True}
        return [style.from_dict({"data": traces, "layout": layout})]
    return [
        style.from_dict({"data": traces, "layout": _titled(layout | shared, label)})
        for traces, layout, label in zip((traces_a, traces_b), (a, b), labels, strict=True)
    ]


def _parts(figure: Figure) -> tuple[list[Trace], dict[str, Any]]:
    parts = style.parts(figure)
    return parts["data"], parts["layout"]


def _is_curves(traces: list[Trace], layout: dict[str, Any]) -> bool:
    drawn = [trace for trace in traces if any(one is not None for one in trace.get("x", [0]))]
    pictorial = layout.get("images") or layout.get("meta") or not _name(layout["xaxis"])
    return not pictorial and all(trace["type"] == "scatter" for trace in drawn)


def _name(axis: dict[str, Any]) -> str:
    return str(axis.get("title", {}).get("text", ""))


def _overlays(a: dict[str, Any], b: dict[str, Any]) -> bool:
    return all(
        _alike(a[axis], b[axis]) and _name(a[axis]) == _name(b[axis]) for axis in ("xaxis", "yaxis")
    )


def _alike(a: dict[str, Any], b: dict[str, Any] | None) -> bool:
    """Whether two axes are scales of numbers of the same kind. Rows of names are not."""
    if b is None or a.get("type") != b.get("type") or a.get("visible") is False:
        return False
    return bool(_name(a) and _name(b)) and _name(a).partition(",")[0] == _name(b).partition(",")[0]


def _spanning(a: dict[str, Any], b: dict[str, Any]) -> dict[str, Any]:
    """The second axis, widened to hold the first's range too."""
    if "range" not in a or "range" not in b:
        return {name: part for name, part in b.items() if name != "range"}
    ends = [*a["range"], *b["range"]]
    span = [min(ends), max(ends)]
    if b.get("type") != "log":
        return b | {"range": span if b["range"][0] < b["range"][1] else span[::-1]}
    ticks = ("tickvals", "ticktext", "dtick", "exponentformat")
    fitting = style.log_axis("", 10.0 ** np.clip(span, -300, 300))
    kept = {name: part for name, part in b.items() if name not in ticks}
    return kept | {name: fitting[name] for name in ticks if name in fitting} | {"range": span}


def _pale(trace: Trace) -> Trace:
    stroke = trace.get("line", {})
    wider = stroke | {"width": stroke.get("width", 0) and stroke["width"] + 4}
    mode = trace.get("mode", "lines").replace("+text", "")
    return trace | {"opacity": _PALE, "showlegend": False, "line": wider, "mode": mode}


def _titled(layout: dict[str, Any], label: str) -> dict[str, Any]:
    return layout | {"title": layout.get("title", {}) | {"text": f"<b>{label}</b>"}}
