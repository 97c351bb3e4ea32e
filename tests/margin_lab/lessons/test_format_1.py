"""Format 1 shows what it showed in the last release that had no other format."""

import json

import numpy as np
import pytest

from margin_lab.frames.lesson_keys import LessonKey
from margin_lab.lessons import lesson
from tests.paths import ROOT

FOLDER = ROOT / "tests" / "lessons"
FILES = [FOLDER / "format_1.toml", *sorted(FOLDER.glob("format_1_course/*.toml"))]


def outline(path):
    """A frame's words and the names in its charts, and the sum of each series that is drawn."""
    frame = json.loads(LessonKey(lesson.read("own", path.read_bytes())).build())
    words, sums = frame | {"terms": list(frame["terms"])}, []
    for scene in ("before", "after"):
        words[scene] = [
            [chart["layout"]["title"]["text"], *(trace.get("name") for trace in chart["data"])]
            for chart in frame[scene]
        ]
        for trace in (trace for chart in frame[scene] for trace in chart["data"]):
            values = [*trace.get("x", []), *trace.get("y", [])]
            sums.append(float(np.sum([one for one in values if isinstance(one, int | float)])))
    return words, sums


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_format_1_shows_what_it_always_did(path):
    recorded = json.loads((FOLDER / "format_1_frames.json").read_text(encoding="utf-8"))
    words, sums = outline(path)
    assert words == recorded[path.stem][0]
    assert sums == pytest.approx(recorded[path.stem][1], rel=1e-6, abs=1e-9)
