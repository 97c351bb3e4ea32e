"""A report as the parts of a frame: charts, the sentence and details."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import orjson

import core
from core.plot import style

from ..model import captions, markup, words
from ..model.control_types import Settings
from ..model.view import View

Frame = dict[str, Any]

_LONGEST_LABEL = 34


def to_json(value: Any) -> bytes:
    """NaN becomes null, which Plotly takes as a gap."""
    return orjson.dumps(value, _as_list, orjson.OPT_SERIALIZE_NUMPY)


def _as_list(array: Any) -> Any:
    return np.asarray(array).tolist() if np.ndim(array) or hasattr(array, "item") else str(array)


def chart(figure: core.plot.Figure, **marks: Any) -> dict[str, Any]:
    """A figure's data, less the traces that only serve Plotly's own hover."""
    parts = style.parts(figure)
    data = [trace for trace in parts["data"] if trace.get("meta") != "hover"]
    return {"data": data, "layout": parts["layout"], **marks}


def drawn(view: View[Any], report: Any) -> Frame:
    frame = {
        "charts": [chart(plot(report), plot=place) for place, plot in enumerate(view.plots, 1)],
        "sentence": markup.html_with_math(view.says(report)),
        "formula": markup.formula(view.formula),
    }
    return frame | _extras(view, report)


def _extras(view: View[Any], report: Any) -> Frame:
    frame: Frame = {"tap_hint": view.tap_hint} if view.tap_hint else {}
    if view.details:
        frame["details"] = markup.html_with_math(view.details(report))
        frame["details_title"] = view.details_title
    if view.stops:
        frame["stops"] = asdict(view.stops(report))
    return frame


def compared(view: View[Any], reports: Sequence[Any], settings: Sequence[Settings]) -> Frame:
    """Settings A and B together. A chart that shows only one of them has its own ``settings``."""
    differences = [captions.differences(view, *pair) for pair in (settings, settings[::-1])]
    a, b = (label(name, values) for name, values in zip("AB", differences, strict=True))
    charts = []
    for place, plot in enumerate(view.plots, 1):
        first, second = map(plot, reports)
        title = style.parts(second)["layout"]["title"]["text"].partition(":")[0]  # Not B's numbers.
        pair = side_by_side(first, second, (a, b), plot=place, name=title)
        if len(pair) == 2:
            for alone, name, values in zip(pair, "AB", settings, strict=True):
                alone["settings"] = captions.one_of_two_in_words(view, name, values)
        charts += pair
    own = [f"**{name}.** {view.says(one)}" for name, one in zip("AB", reports, strict=True)]
    ratio = _ratio(view, reports, differences)
    frame = _extras(view, reports[1]) | {"charts": charts, "formula": markup.formula(view.formula)}
    frame["settings"] = captions.both_in_words(view, *settings)
    if view.details:
        frame["details_title"] = f"{view.details_title}, in setting B"
    if ratio:
        frame["details"] = markup.html_with_math("\n\n".join(own))
        frame["details_title"] = "Each setting on its own"
    return frame | {"sentence": markup.html_with_math(ratio or "\n\n".join(own))}


def side_by_side(
    first: core.plot.Figure, second: core.plot.Figure, labels: tuple[str, str], **marks: Any
) -> list[Frame]:
    """One chart or two. That of the first figure alone is marked as kept."""
    *kept, moving = core.plot.compare(first, second, labels)
    return [*(chart(one, kept=True, **marks) for one in kept), chart(moving, **marks)]


def label(name: str, values: list[str]) -> str:
    text = f"{name}: {', '.join(values)}" if values else name
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


def _ratio(view: View[Any], reports: Sequence[Any], differences: Sequence[list[str]]) -> str:
    if not any(differences):
        return "**A** is kept, and **B** is the same so far. Move a control to change B."
    values = [view.headline.value(one) for one in reports] if view.headline else []
    known = [one for one in values if one is not None and not np.isnan(one)]
    if view.headline is None or len(known) < 2:
        return ""
    a, b = known
    said = [", ".join(map(_as_text, one[:3])) + ", …" * (len(one) > 3) for one in differences]
    text = (
        f"{view.headline.name[:1].upper()}{view.headline.name[1:]}: **{words.figure(a)}** in A "
        f"({said[0]}) and **{words.figure(b)}** in B ({said[1]})."
    )
    if not (0 < a < np.inf and 0 < b < np.inf):
        return text
    if (times := words.figure(max(a / b, b / a))) == "1":
        return f"{text} They are the same to three digits."
    larger, smaller = "AB" if a > b else "BA"
    return f"{text} {larger}'s is **{times} times** {smaller}'s."


def _as_text(setting: str) -> str:
    """A typed formula must not be read as Markdown."""
    return words.as_code(setting) if set(setting) & set("*_`$<\\[&~\n") else setting
