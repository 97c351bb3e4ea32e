// Finds the cell, leaf or tree node at a point of a chart, from the figure's `layout.meta`.
import { clamp } from "../common/numbers.js";

/** @import { Box, ChartMeta, Hotspot, Point, TooltipGrid } from "../types.js" */

const SIGNIFICANT_DIGITS = 3;

/** @param {number | string} value */
function formatEntry(value) {
  if (typeof value !== "number") return value;
  const rounded = Number.isInteger(value) ? value : Number(value.toPrecision(SIGNIFICANT_DIGITS));
  return String(rounded).replace("-", "−");
}

/**
 * The grid's cell that holds a point, or the nearest cell if the point is outside the grid.
 * @param {TooltipGrid} grid
 * @param {Point} point
 * @returns {Hotspot}
 */
function cellAt({ edges, rows }, point) {
  const cellsPerSide = edges.length - 1;
  const [i, j] = point.map((coordinate) => {
    const lowerEdge = edges.findLastIndex((edge) => edge <= coordinate);
    return clamp(lowerEdge, 0, cellsPerSide - 1);
  });
  const cell = i * cellsPerSide + j;
  const lines = rows.map(([label, values]) => `${label}: ${formatEntry(values[cell])}`);
  return { box: [edges[i], edges[i + 1], edges[j], edges[j + 1]], text: lines.join("\n") };
}

/** @param {Box} box */
function areaOf([x0, x1, y0, y1]) {
  return Math.abs((x1 - x0) * (y1 - y0));
}

/**
 * @param {Box} box Its ends may be in either order.
 * @param {Point} point
 */
function contains([x0, x1, y0, y1], [x, y]) {
  return (x - x0) * (x - x1) <= 0 && (y - y0) * (y - y1) <= 0;
}

/**
 * The smallest hotspot that holds a point, or else the grid's cell. Labelled buttons do not count.
 * @param {ChartMeta} meta
 * @param {Point} point In data coordinates.
 * @returns {Hotspot | undefined}
 */
export function hotspotAt({ spots = [], grid }, point) {
  const holding = spots.filter(({ box, label }) => !label && contains(box, point));
  holding.sort((a, b) => areaOf(a.box) - areaOf(b.box));
  return holding[0] ?? (grid && cellAt(grid, point));
}
