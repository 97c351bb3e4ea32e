// The cells, leaves and tree nodes of a chart, from the figure's `layout.meta`.
import { clamp, roundedNumber } from "../common/numbers.js";

/** @import { Box, ChartMeta, Hotspot, Point, TooltipGrid } from "../types.js" */

/** @param {number | string | boolean} value An entry of a grid. */
export function formatEntry(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "number" ? roundedNumber(value) : value;
}

/**
 * @param {TooltipGrid} grid
 * @param {number} index As in the grid's rows.
 * @returns {Hotspot}
 */
function cell({ edges, rows }, index) {
  const cellsPerSide = edges.length - 1;
  const [i, j] = [Math.floor(index / cellsPerSide), index % cellsPerSide];
  const lines = rows.map(([label, values]) => `${label}: ${formatEntry(values[index])}`);
  return { box: [edges[i], edges[i + 1], edges[j], edges[j + 1]], text: lines.join("\n") };
}

/**
 * All of a grid's cells, in the order of its rows' entries.
 * @param {TooltipGrid} grid
 */
export function cellsOf(grid) {
  return Array.from({ length: (grid.edges.length - 1) ** 2 }, (_, index) => cell(grid, index));
}

/**
 * The grid's cell that holds a point, or the nearest cell if the point is outside the grid.
 * @param {TooltipGrid} grid
 * @param {Point} point
 */
function cellAt(grid, point) {
  const cellsPerSide = grid.edges.length - 1;
  const [i, j] = point.map((coordinate) => {
    const lowerEdge = grid.edges.findLastIndex((edge) => edge <= coordinate);
    return clamp(lowerEdge, 0, cellsPerSide - 1);
  });
  return cell(grid, i * cellsPerSide + j);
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
