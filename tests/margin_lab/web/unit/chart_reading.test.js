import assert from "node:assert/strict";
import { test } from "node:test";
import { forSeeds } from "./random.js";

/** @import { Hotspot } from "#web/types.js" */

/** The texts of these figures hold no markup. */
class PlainParser {
  /** @param {string} textContent */
  parseFromString(textContent) {
    return { body: { textContent } };
  }
}
Object.assign(globalThis, { window: globalThis, DOMParser: PlainParser });
const { dataTables } = await import("#web/charts/data_tables.js");
const { describe } = await import("#web/charts/description.js");
const { indexAfter, inReadingOrder } = await import("#web/charts/keyboard_cursor.js");

/** @param {object[]} data */
function figureOf(...data) {
  const margin = { l: 0, r: 0, t: 0, b: 0 };
  return {
    data,
    layout: { margin, xaxis: { title: { text: "n" } }, yaxis: { title: { text: "risk" } } },
  };
}

test("a band is read by its edges, and a clipped edge is not given as a value", () => {
  const meta = { name: "band", clipped_at: 0.01 };
  const band = { fill: "toself", x: [1, 2, 2, 1], y: [0.12345, 0.01, 0.3, 0.4], meta };
  const guide = { mode: "lines", x: [1, 2], y: [1, 0.5], hoverinfo: "skip" };
  assert.deepEqual(dataTables(figureOf(band, guide))[0].rows, [
    { series: "band", n: "1", risk: "0.123 to 0.4" },
    { series: "band", n: "2", risk: "at most 0.01 to 0.3" },
  ]);
});

test("a description has a curve's least value, and passes over its gaps", () =>
  forSeeds(50, (random) => {
    const y = Array.from({ length: 9 }, () => Math.round(random.uniform(1, 99)));
    const x = [...y.keys(), 9];
    const text = describe(figureOf({ name: "curve", mode: "lines", x, y: [...y, null] }));
    assert.ok(text.includes(`with ${Math.min(...y)} at `), text);
    assert.ok(text.includes(`ends with ${y[8]} at 8`), text);
  }));

test("up and down keep to a column of a grid, and stop at its ends", () => {
  const parts = inReadingOrder({ grid: { edges: [-1, -0.9, 0.6, 1], rows: [] } });
  for (const index of parts.keys()) {
    assert.equal(indexAfter(parts, index, "ArrowUp"), index < 3 ? index : index - 3);
    assert.equal(indexAfter(parts, index, "ArrowDown"), index > 5 ? index : index + 3);
  }
});

test("down leads from a leaf to the one under it", () => {
  /** @type {Hotspot[]} */
  const spots = [
    { box: [-1, 0, -1, -0.8], text: "under the tall one" },
    { box: [-1, 0, -0.8, 1], text: "tall" },
    { box: [0, 1, 0.9, 1], text: "flat" },
    { box: [0, 1, -1, 0.9], text: "under the flat one" },
  ];
  const parts = inReadingOrder({ spots });
  for (const index of [0, 1]) {
    const below = parts[Number(indexAfter(parts, index, "ArrowDown"))];
    assert.equal(below.text, `under the ${parts[index].text} one`);
  }
});
