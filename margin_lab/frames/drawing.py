"""Turns a view's reports into the parts of a frame: charts, the sentence and details."""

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
from . import covering

Frame = dict[str, Any]
Chart = dict[str, Any]
"""A figure's ``data`` and ``layout`` for Plotly, with any further keys for the browser's script."""

_MAX_LABEL_LENGTH = 34
"""A longer label is cut, so that it fits over one of two maps."""
_MAX_DIFFERENCES = 3
"""The sentence of a comparison lists this many of the settings that differ."""
_MARKDOWN_CHARACTERS = frozenset("*_`$<\\[&~\n")


def to_json(value: Any) -> bytes:
    """JSON, with NumPy's arrays as lists. NaN becomes null, which Plotly takes as a gap."""
    return orjson.dumps(value, default=_serialisable, option=orjson.OPT_SERIALIZE_NUMPY)


def _serialisable(value: Any) -> Any:
    """What orjson cannot write itself: other arrays and scalars as Python's, the rest as text."""
    is_array_or_scalar = np.ndim(value) or hasattr(value, "item")
    return np.asarray(value).tolist() if is_array_or_scalar else str(value)


def chart(figure: core.plot.Figure, **extra_keys: Any) -> Chart:
    """The figure without the traces that only serve Plotly's own hover."""
    parts = style.parts(figure)
    data = [trace for trace in parts["data"] if trace.get("meta") != "hover"]
    return {"data": data, "layout": parts["layout"], **extra_keys}


def _with_cover(view: View[Any], chart: Chart, *, keeps_title: bool = False) -> Chart:
    """The chart of one of a view's plots, with what replaces it while the answer is hidden."""
    layout = chart["layout"]
    if view.given_plots is None:
        is_given = "map" in layout.get("meta", {})
    else:
        is_given = view.plots[chart["plot"] - 1] in view.given_plots
    return chart | {"cover": covering.cover(layout, is_given=is_given, keeps_title=keeps_title)}


def drawn(view: View[Any], report: Any) -> Frame:
    """The frame of one report."""
    plots = enumerate(view.plots, start=1)
    frame = {
        "charts": [_with_cover(view, chart(plot(report), plot=number)) for number, plot in plots],
        "sentence": markup.html_with_math(view.sentence(report)),
        "formula": markup.formula(view.formula),
    }
    return frame | _optional_parts(view, report)


def _optional_parts(view: View[Any], report: Any) -> Frame:
    parts: Frame = {}
    if view.tap_hint:
        parts["tap_hint"] = view.tap_hint
    if view.details:
        parts["details"] = markup.html_with_math(view.details(report))
        parts["details_title"] = view.details_title
    if view.stops:
        parts["stops"] = asdict(view.stops(report))
    return parts


def compared(view: View[Any], reports: Sequence[Any], settings: Sequence[Settings]) -> Frame:
    """The frame of a comparison. ``reports`` and ``settings`` each hold A's and then B's."""
    report_a, report_b = reports
    a, b = settings
    differences = (captions.differences(view, a, b), captions.differences(view, b, a))
    labels = (label("A", differences[0]), label("B", differences[1]))
    charts = []
    for number, plot in enumerate(view.plots, start=1):
        figure_a, figure_b = plot(report_a), plot(report_b)
        title = covering.without_result(style.parts(figure_b)["layout"]["title"]["text"])
        pair = side_by_side(figure_a, figure_b, labels, plot=number, name=title)
        if len(pair) == 2:  # Each chart shows one setting, so it gets a caption of its own.
            pair[0]["settings"] = captions.one_of_two_in_words(view, "A", a)
            pair[1]["settings"] = captions.one_of_two_in_words(view, "B", b)
        # The titles of a pair name its settings.
        charts += [_with_cover(view, one, keeps_title=len(pair) == 2) for one in pair]

    frame = _optional_parts(view, report_b)
    frame["charts"] = charts
    frame["formula"] = markup.formula(view.formula)
    frame["settings"] = captions.both_in_words(view, a, b)
    if view.details:
        frame["details_title"] = f"{view.details_title}, in setting B"
    both_sentences = f"**A.** {view.sentence(report_a)}\n\n**B.** {view.sentence(report_b)}"
    comparison = _comparison_sentence(view, reports, differences)
    if comparison:
        frame["details"] = markup.html_with_math(both_sentences)
        frame["details_title"] = "Each setting on its own"
    return frame | {"sentence": markup.html_with_math(comparison or both_sentences)}


def side_by_side(
    first: core.plot.Figure, second: core.plot.Figure, labels: tuple[str, str], **extra_keys: Any
) -> list[Chart]:
    """One chart if the figures can share axes. Otherwise two, and the first is marked ``kept``."""
    *first_alone, last = core.plot.compare(first, second, labels)
    kept = [chart(figure, kept=True, **extra_keys) for figure in first_alone]
    return [*kept, chart(last, **extra_keys)]


def label(name: str, differences: list[str]) -> str:
    """The label of one side of a comparison, such as "A: γ = 2"."""
    text = f"{name}: {', '.join(differences)}" if differences else name
    return text if len(text) <= _MAX_LABEL_LENGTH else text[: _MAX_LABEL_LENGTH - 1] + "…"


def _comparison_sentence(
    view: View[Any], reports: Sequence[Any], differences: Sequence[list[str]]
) -> str:
    """The view's headline number in A and B, and their ratio. Empty if either is unknown."""
    if not any(differences):
        return "**A** is kept, and **B** is the same so far. Move a control to change B."
    if view.headline is None:
        return ""
    a, b = map(view.headline.value, reports)
    if a is None or b is None or np.isnan(a) or np.isnan(b):
        return ""
    name = view.headline.name
    in_a, in_b = map(_listed, differences)
    sentence = (
        f"{name[:1].upper()}{name[1:]}: **{words.figure(a)}** in A ({in_a}) "
        f"and **{words.figure(b)}** in B ({in_b})."
    )
    if not (0 < a < np.inf and 0 < b < np.inf):
        return sentence
    ratio = words.figure(max(a / b, b / a))
    if ratio == "1":
        return f"{sentence} They are the same to three digits."
    larger, smaller = ("A", "B") if a > b else ("B", "A")
    return f"{sentence} {larger}'s is **{ratio} times** {smaller}'s."


def _listed(differences: list[str]) -> str:
    """The first few, with commas. A typed formula goes in a code span, so that it stays text."""
    shown = [
        words.as_code(phrase) if _MARKDOWN_CHARACTERS & set(phrase) else phrase
        for phrase in differences[:_MAX_DIFFERENCES]
    ]
    if len(differences) > _MAX_DIFFERENCES:
        shown.append("…")
    return ", ".join(shown)
