"""Two figures of one kind, on shared axes."""

from typing import Any

import numpy as np

from . import style
from .style import Axis, Figure, Trace
from .style.layout import LINE_HEIGHT

Layout = dict[str, Any]

_FADED_OPACITY = 0.35
_FADED_EXTRA_WIDTH = 4
_TICK_SETTINGS = ("tickvals", "ticktext", "dtick", "exponentformat")


def compare(first: Figure, second: Figure, names: tuple[str, str] = ("A", "B")) -> list[Figure]:
    """Set two figures of the same plot call against each other, on shared axes.

    Parameters
    ----------
    first, second : the figures.
    names : their names as plain text, for the legend or the titles.

    Returns
    -------
    For curves, one figure, with ``first`` wide and faded under ``second``. For maps, bars and
    drawings, two figures to place side by side.
    """
    parts_a, parts_b = style.parts(first), style.parts(second)
    traces_a, layout_a = parts_a["data"], parts_a["layout"]
    traces_b, layout_b = parts_b["data"], parts_b["layout"]
    labels = [style.escape(name) for name in names]
    shared_axes = {
        key: _spanning_both(axis, layout_b[key])
        for key, axis in layout_a.items()
        if key.startswith(("xaxis", "yaxis")) and _same_quantity(axis, layout_b.get(key))
    }
    are_curves = _has_only_curves(traces_a, layout_a) and _has_only_curves(traces_b, layout_b)
    if not (are_curves and _have_same_axes(layout_a, layout_b)):
        return [
            style.from_dict({"data": traces, "layout": _retitled(layout | shared_axes, label)})
            for traces, layout, label in zip(
                (traces_a, traces_b), (layout_a, layout_b), labels, strict=True
            )
        ]
    # Reference lines have neither a name nor a tooltip. Those of the second figure are enough.
    faded = [_faded(one) for one in traces_a if one.get("name") or one.get("hoverinfo") != "skip"]
    both = [
        *(_of_setting(one, labels[0]) for one in faded),
        *(_of_setting(one, labels[1]) for one in traces_b),
    ]
    legend = [
        style.legend_line(labels[0], style.GREY, width=8, opacity=_FADED_OPACITY),
        style.legend_line(labels[1], style.GREY),
    ]
    margin = layout_b["margin"] | {"b": layout_b["margin"]["b"] + len(legend) * LINE_HEIGHT}
    layout = layout_b | shared_axes | {"margin": margin, "showlegend": True}
    return [style.from_dict({"data": [*both, *legend], "layout": layout})]


def _has_only_curves(traces: list[Trace], layout: Layout) -> bool:
    """Whether a figure is a chart of lines and markers, and not a map, a drawing or bars."""
    has_parts_of_a_drawing = layout.get("meta") and not layout["meta"].get("curves")
    is_picture = layout.get("images") or has_parts_of_a_drawing or not _axis_title(layout["xaxis"])
    with_data = [trace for trace in traces if any(x is not None for x in trace.get("x", [0]))]
    return not is_picture and all(trace["type"] == "scatter" for trace in with_data)


def _axis_title(axis: Axis) -> str:
    return str(axis.get("title", {}).get("text", ""))


def _have_same_axes(a: Layout, b: Layout) -> bool:
    return all(
        _same_quantity(a[key], b[key]) and _axis_title(a[key]) == _axis_title(b[key])
        for key in ("xaxis", "yaxis")
    )


def _same_quantity(a: Axis, b: Axis | None) -> bool:
    """Whether two axes are visible scales of one type, whose titles agree up to the first comma."""
    if b is None or a.get("type") != b.get("type") or a.get("visible") is False:
        return False
    title_a, title_b = _axis_title(a), _axis_title(b)
    return bool(title_a and title_b) and title_a.partition(",")[0] == title_b.partition(",")[0]


def _spanning_both(a: Axis, b: Axis) -> Axis:
    """The axis ``b``, widened to hold the range of ``a`` too."""
    if "range" not in a or "range" not in b:
        return {key: value for key, value in b.items() if key != "range"}
    ends = [*a["range"], *b["range"]]
    span = [min(ends), max(ends)]
    if b.get("type") != "log":
        is_ascending = b["range"][0] < b["range"][1]
        return b | {"range": span if is_ascending else span[::-1]}
    wider = style.log_axis("", 10.0 ** np.clip(span, -300, 300))  # Within a float's range.
    ticks = {key: wider[key] for key in _TICK_SETTINGS if key in wider}
    without_ticks = {key: value for key, value in b.items() if key not in _TICK_SETTINGS}
    return without_ticks | ticks | {"range": span}


def _faded(trace: Trace) -> Trace:
    """A trace made wider and translucent, without its text and its legend entry."""
    line = trace.get("line", {})
    width = line["width"] + _FADED_EXTRA_WIDTH if line.get("width") else 0
    return trace | {
        "opacity": _FADED_OPACITY,
        "showlegend": False,
        "line": line | {"width": width},
        "mode": trace.get("mode", "lines").replace("+text", ""),
    }


def _of_setting(trace: Trace, label: str) -> Trace:
    """A trace whose name in the data table says which of the two figures it is from."""
    meta = trace.get("meta", {})
    if not isinstance(meta, dict) or not (name := meta.get("name", trace.get("name"))):
        return trace
    return style.tabulated(trace, f"{name} ({label})", clipped_at=meta.get("clipped_at"))


def _retitled(layout: Layout, label: str) -> Layout:
    return layout | {"title": layout.get("title", {}) | {"text": f"<b>{label}</b>"}}
