"""While the answer is hidden, no chart of any view gives it away."""

import re

import orjson
import pytest

from margin_lab.frames import drawing
from tests.margin_lab.views.every import every_view, frame_key_of, report_of

NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
TEXT_KEYS = {"text", "name", "ticktext"}


def covered(chart):
    """The chart as the browser draws it. The tooltips of a map open only on request."""
    chart = orjson.loads(drawing.to_json(chart))
    layout = chart["layout"] | chart["cover"]["layout"] | {"meta": None}
    return {"data": chart["cover"].get("data", chart["data"]), "layout": layout}


def texts(part, key=""):
    """Every text that Plotly would draw for this part of a figure, except the ticks of x."""
    if isinstance(part, dict):
        shown = {name: item for name, item in part.items() if (key, name) != ("xaxis", "ticktext")}
        return [text for name, item in shown.items() for text in texts(item, name)]
    if isinstance(part, list):
        return [text for item in part for text in texts(item, key)]
    return [part] if key in TEXT_KEYS and isinstance(part, str) else []


@every_view
def test_no_number_of_the_sentence_stays_on_a_chart(address):
    key = frame_key_of(address)
    report = report_of(address)
    settings = {f"{value:,}" for _, value in key.values if isinstance(value, int | float)}
    in_labels = {"0", "1", "2"}  # As in "y = +1" and "|2η − 1|".
    sentence = re.sub(r"\(\d+\)", "", key.view.sentence(report))  # Without equations' numbers.
    answers = set(NUMBER.findall(sentence)) - settings - in_labels
    for chart in drawing.drawn(key.view, report)["charts"]:
        hidden = covered(chart)
        if hidden["data"]:
            assert key.view.given_plots or chart["layout"]["meta"]["map"]
        else:
            assert not any(hidden["layout"].get(part) for part in ("images", "shapes", "legend"))
            assert [note["text"] for note in hidden["layout"]["annotations"]] == ["?"]
        assert not answers & set(NUMBER.findall(" ".join(texts(hidden))))


@pytest.mark.parametrize(
    ("address", "stays"),
    [
        ("/histogram", [True, False]),
        ("/margins", [True, True]),
        ("/rates?view=ranking", [False, False]),
        ("/theorems?view=assumptions", [False, False]),
        ("/histogram?gamma=2&a.gamma=1", [True, True, False]),
    ],
)
def test_the_scene_stays_and_the_results_go(address, stays):
    charts = frame_key_of(address).frame()["charts"]
    assert [bool(covered(chart)["data"]) for chart in charts] == stays


def test_the_maps_of_a_comparison_still_name_their_settings():
    first, second, _ = frame_key_of("/histogram?gamma=2&a.gamma=1").frame()["charts"]
    assert "A: γ = 1" in covered(first)["layout"]["title"]["text"]
    assert "B: γ = 2" in covered(second)["layout"]["title"]["text"]
