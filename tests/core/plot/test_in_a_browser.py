"""Plotly itself draws the maps the right way up, and its export keeps their images."""

import json
from importlib.resources import files

import numpy as np
import pytest

import core
from core.plot import style
from tests.core.plot.pixels import colour_at, rgb

EXPORTED = """async ([{ data, layout }, format, places]) => {
  const size = { width: 470, height: 440 };
  const chart = await Plotly.newPlot(document.createElement("div"), data, { ...layout, ...size });
  const plot = chart.querySelector(".nsewdrag");
  const area = ["x", "y", "width", "height"].map((name) => 3 * plot.getAttribute(name));
  const image = new Image();
  image.src = await Plotly.toImage({ data, layout }, { format, ...size, scale: 3 });
  await image.decode();
  const canvas = new OffscreenCanvas(1410, 1320).getContext("2d");
  canvas.drawImage(image, 0, 0, 1410, 1320);
  const [left, top, width, height] = area;
  const at = ([x1, x2]) => [left + (width * (1 + x1)) / 2, top + (height * (1 - x2)) / 2];
  const colour = (place) => [...canvas.getImageData(...at(place), 1, 1).data.slice(0, 3)];
  return [area, places.map(colour)];
}"""


def test_exported_maps_show_their_colours_and_points_in_place(page, tmp_path):
    script = files("plotly") / "package_data" / "plotly.min.js"
    (tmp_path / "page.html").write_text(f'<meta charset="utf-8"><script src="{script}"></script>')
    page.goto((tmp_path / "page.html").as_uri())
    P = core.MarginDistribution(core.Line(0.5, 0.3))
    X, y, bare = [[0.7, 0.2], [-0.5, 0.8]], [-1, 1], [0.8, -0.6]
    areas = []
    for figure in (core.plot.eta(P, X, y), core.plot.rule(P, core.PrunedTree(0).fit(X, y), X, y)):
        expected = [rgb(style.NEGATIVE_POINT), rgb(style.POSITIVE_POINT), colour_at(figure, *bare)]
        for form in ("svg", "png"):
            area, seen = page.evaluate(EXPORTED, [json.loads(figure.to_json()), form, [*X, bare]])
            assert np.abs(np.subtract(seen, expected)).max() <= 6
            areas.append(area)
    assert all(area == areas[0] for area in areas)
    assert areas[0][2] == pytest.approx(areas[0][3])
