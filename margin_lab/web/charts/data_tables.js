// What a chart shows, as tables of text. They are made from the figure alone, so they hold what is
// drawn and no more.
import { plainText } from "../common/dom.js";
import { roundedNumber } from "../common/numbers.js";
import { cellsOf, formatEntry } from "./hotspots.js";
import { axisTitles, hasRows, seriesOf, tracesOf } from "./series.js";

/** @import { Figure, Hotspot, Layout } from "../types.js" */

/** @typedef {Record<string, string>} Row Its entries, by the titles of their columns. */
/** @typedef {{ caption: string, rows: Row[] }} DataTable */

/**
 * Where a hotspot is: its coordinates on a map, or its own words on a drawing. The text of a point
 * of a curve says so itself.
 * @param {Layout} layout
 * @returns {(hotspot: Hotspot) => Row}
 */
export function placeReader(layout) {
  const { curves, readings } = layout.meta ?? {};
  const [xTitle, yTitle] = axisTitles(layout);
  /** @type {(low: number, high: number) => string} */
  const span = (low, high) =>
    readings ? roundedNumber((low + high) / 2) : [low, high].map(roundedNumber).join(" to ");
  return ({ box: [x0, x1, y0, y1], place }) => {
    if (place) return { node: place };
    return curves || !xTitle ? {} : { [xTitle]: span(x0, x1), [yTitle]: span(y0, y1) };
  };
}

/**
 * @param {Figure} figure
 * @returns {Row[]}
 */
function seriesRows(figure) {
  const [xTitle, yTitle] = axisTitles(figure.layout);
  const [atTitle, valueTitle] = hasRows(figure.layout) ? ["row", xTitle] : [xTitle, yTitle];
  return seriesOf(figure).flatMap(({ name, data }) =>
    data.map(({ at, text, more }) => ({
      series: name,
      [atTitle || "x"]: at,
      [valueTitle || "y"]: text,
      ...more,
    })),
  );
}

/**
 * @param {Layout} layout
 * @returns {Row[]}
 */
function cellRows(layout) {
  const grid = layout.meta?.grid ?? layout.meta?.readings;
  if (!grid) return [];
  const placeOf = placeReader(layout);
  const titles = grid.rows.map(([label]) => plainText(label));
  return cellsOf(grid).map((cell, index) => {
    const entries = grid.rows.map(([, values], k) => [titles[k], formatEntry(values[index])]);
    return { ...placeOf(cell), ...Object.fromEntries(entries) };
  });
}

/**
 * @param {Layout} layout
 * @returns {Row[]}
 */
function hotspotRows(layout) {
  const placeOf = placeReader(layout);
  const parts = (layout.meta?.spots ?? []).filter(({ label }) => !label);
  return parts.map((part) => ({ ...placeOf(part), details: part.text.replaceAll("\n", "; ") }));
}

/**
 * The texts that traces put on the chart, each with its trace's name and its tooltip.
 * @param {Figure} figure
 * @returns {Row[]}
 */
function textRows(figure) {
  return tracesOf(figure).flatMap(({ name = "", text, hovertext }) =>
    (Array.isArray(text) ? text : []).map((markup, index) => ({
      text: plainText(markup).trim(),
      kind: plainText(name),
      note: Array.isArray(hovertext) ? plainText(hovertext[index]) : "",
    })),
  );
}

/**
 * The chart's tables that have any rows.
 * @param {Figure} figure
 * @returns {DataTable[]}
 */
export function dataTables(figure) {
  const { layout } = figure;
  const tables = [
    { caption: "The values that are drawn", rows: seriesRows(figure) },
    {
      caption: layout.meta?.grid ? "Each cell" : "The map at a few points",
      rows: cellRows(layout),
    },
    { caption: "Each part that has a tooltip", rows: hotspotRows(layout) },
    {
      caption: "The texts on the chart",
      rows: textRows(figure).filter((row) => row.text || row.kind),
    },
  ];
  return tables.filter(({ rows }) => rows.length);
}
