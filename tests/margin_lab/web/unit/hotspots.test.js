import assert from "node:assert/strict";
import { test } from "node:test";
import { hotspotAt } from "#web/charts/hotspots.js";
import { forSeeds } from "./random.js";

/** @import { Hotspot, TooltipGrid } from "#web/types.js" */

test("a grid's tooltip is that of the cell under the point", () =>
  forSeeds(100, (random) => {
    const edges = [-1, -0.2, 0.6, 1];
    const lowerEdges = edges.slice(0, -1);
    const corners = lowerEdges.flatMap((x) => lowerEdges.map((y) => `${x} ${y}`));
    /** @type {TooltipGrid} */
    const grid = { edges, rows: [["corner", corners]] };
    const [x, y] = [0, 1].map(() => random.choice([random.uniform(-1, 1), -1, 1]));
    const cell = hotspotAt({ grid }, [x, y]);
    assert.ok(cell);
    const [x0, x1, y0, y1] = cell.box;
    assert.ok(x0 <= x && x <= x1 && y0 <= y && y <= y1);
    assert.equal(cell.text, `corner: ${x0} ${y0}`);
  }));

test("the smallest hotspot wins, and a labelled button never does", () => {
  /** @type {Hotspot[]} */
  const spots = [
    { box: [0, 4, 0, 4], text: "outer" },
    { box: [2, 1, 2, 1], text: "inner" },
    { box: [1.4, 1.6, 1.4, 1.6], text: "button", label: "Up" },
  ];
  assert.equal(hotspotAt({ spots }, [1.5, 1.5])?.text, "inner");
  assert.equal(hotspotAt({ spots }, [3, 3])?.text, "outer");
  assert.equal(hotspotAt({ spots }, [5, 3]), undefined);
});
