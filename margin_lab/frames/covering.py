"""What a chart looks like while the answer is hidden, as it is by ``answers=hide``.

A curve gives its best point away even without a label. So a chart is either given, and stays, or
it is emptied down to its title and axes. `View.given_plots` says which.
"""

import re
from typing import Any

from core.plot import style

_KEPT_LAYOUT = ("title", "margin", "font", "template", "dragmode")
_QUESTION_MARK = {
    "text": "?", "font": {"size": 4 * style.FONT_SIZE, "color": style.GREY}, "showarrow": False,
    "xref": "paper", "x": 0.5, "yref": "paper", "y": 0.5,
}  # fmt: skip


def without_result(title: str) -> str:
    """A chart's title up to its colon. What follows one is a result, such as a count of errors."""
    return title.partition(":")[0]


def cover(layout: dict[str, Any], *, is_given: bool, keeps_title: bool) -> dict[str, Any]:
    """What replaces parts of a chart with this layout: its ``data``, and entries of its ``layout``.

    An entry of None removes one. All are removed that are not known to be harmless.
    """
    title = layout.get("title", {}).get("text", "")
    if not keeps_title:
        title = without_result(title)
        if not is_given and re.search("[0-9]", title):  # Such as "All 8 classes".
            title = ""
    retitled = {"title": layout.get("title", {}) | {"text": title}}
    if is_given:
        return {"layout": retitled}
    x_axis, y_axis = layout.get("xaxis", {}), layout.get("yaxis", {})
    if "xaxis2" in layout or "title" not in x_axis:  # Several panels, or a drawing.
        x_axis = y_axis = {"visible": False}
    emptied = {
        "xaxis": x_axis,
        # The y axis is fitted to the results, or lists them in their order.
        "yaxis": y_axis | {"showticklabels": False, "showgrid": False, "ticktext": None},
        "annotations": [_QUESTION_MARK],
        "meta": {"is_covered": True},
        "plot_bgcolor": style.translucent(style.GREY, opacity=0.1),
    }
    removed = {key: None for key in layout if key not in _KEPT_LAYOUT}
    return {"data": [], "layout": removed | emptied | retitled}
