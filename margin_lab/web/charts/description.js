// A chart in a few sentences, for those who cannot see it. It is computed from the figure alone.
import { plainText } from "../common/dom.js";
import { roundedNumber } from "../common/numbers.js";
import { axisTitles, hasRows, seriesOf, tracesOf } from "./series.js";

/** @import { ChartMeta, Figure, Layout, TooltipGrid } from "../types.js" */
/** @import { Datum, Series } from "./series.js" */

/** A series of up to this many points is read out in full. */
const MOST_POINTS_LISTED = 3;

/** @param {Layout} layout */
function describeAxes(layout) {
  const axes = [layout.xaxis, layout.yaxis];
  const phrases = axisTitles(layout).flatMap((title, index) => {
    const isUnsaid = axes[index]?.type === "log" && !title.includes("log scale");
    const scale = isUnsaid ? ", on a logarithmic scale" : "";
    return title ? `${index ? "Vertical" : "Horizontal"} axis: ${title}${scale}` : [];
  });
  return layout.yaxis?.scaleanchor ? [`A map over ${axisTitles(layout).join(" and ")}`] : phrases;
}

/** @param {Datum} datum */
function describePoint({ at, text }) {
  return [text, at && `at ${at}`].filter(Boolean).join(" ");
}

/**
 * A long series by its ends, and by its extremes if those lie between them.
 * @param {Series} series
 */
function describeSeries({ name, data }) {
  if (data.length <= MOST_POINTS_LISTED) return `${name}: ${data.map(describePoint).join(", ")}`;
  const [first, last] = [data[0], data[data.length - 1]];
  const phrases = [`starts with ${describePoint(first)}`, `ends with ${describePoint(last)}`];
  if (first.value !== undefined) {
    const sorted = data.toSorted((a, b) => Number(a.value) - Number(b.value));
    const extremes = { lowest: sorted[0], highest: sorted[sorted.length - 1] };
    for (const [word, extreme] of Object.entries(extremes)) {
      const isNew = extreme.text !== first.text && extreme.text !== last.text;
      if (isNew) phrases.push(`is ${word} with ${describePoint(extreme)}`);
    }
  }
  return `${name}: ${phrases.join(", ")}`;
}

/**
 * Each row of a chart of rows, with the value of each series in it.
 * @param {Series[]} allSeries
 */
function describeRows(allSeries) {
  /** @type {Map<string, string[]>} */
  const rows = new Map();
  for (const { name, data } of allSeries) {
    for (const { at, text } of data) rows.set(at, [...(rows.get(at) ?? []), `${name} ${text}`]);
  }
  return [...rows].map(([label, values]) => [label, values.join(", ")].filter(Boolean).join(": "));
}

/** @param {Series[]} regions The cells of each of a chart's heatmaps. */
function describeRegions(regions) {
  const total = regions.reduce((sum, { data }) => sum + data.length, 0);
  return regions.map(({ name, data }) => `${name}: ${data.length} of ${total} cells`);
}

/**
 * The range of a grid's numbers, or how often each of its words occurs.
 * @param {TooltipGrid["rows"][number]} row
 */
function describeEntries([label, values]) {
  const name = plainText(label);
  /** @param {unknown} entry */
  const count = (entry) => values.filter((value) => value === entry).length;
  if (typeof values[0] === "boolean") return `${name}: ${count(true)} of them`;
  if (typeof values[0] === "string") {
    const counts = [...new Set(values)].map((entry) => `${entry} in ${count(entry)}`);
    return `${name}: ${counts.join(", ")}`;
  }
  const sorted = Float64Array.from(values, Number).sort();
  const [least, greatest] = [sorted[0], sorted[sorted.length - 1]].map(roundedNumber);
  return `${name}: ${least === greatest ? least : `from ${least} to ${greatest}`}`;
}

/** @param {ChartMeta} meta */
function describeParts({ grid, readings, spots = [] }) {
  const cells = grid ?? readings;
  if (cells) {
    const side = cells.edges.length - 1;
    const size = grid ? `It has ${side} by ${side} cells` : `It is read at ${side ** 2} points`;
    return [size, ...cells.rows.map(describeEntries)];
  }
  const parts = spots.filter(({ label }) => !label);
  if (!parts.length) return [];
  const [{ place, text }] = parts;
  const size = `It has ${parts.length === 1 ? "one part" : `${parts.length} parts`} to read`;
  return place ? [size, `The node ${place}: ${text.split("\n")[0]}`] : [size];
}

/**
 * The texts of each kind of mark on a drawing, such as a list of the assumptions that hold.
 * @param {Figure} figure
 */
function describeMarks(figure) {
  return tracesOf(figure).flatMap(({ name, text }) => {
    const texts = [...new Set(Array.isArray(text) ? text : [])].filter(Boolean).map(plainText);
    return name && texts.length ? `${plainText(name)}: ${texts.join("; ")}` : [];
  });
}

/** @param {Figure} figure */
export function describe(figure) {
  const { layout } = figure;
  const sentences = describeAxes(layout);
  if (layout.meta?.is_covered) return [...sentences, "The answer is hidden."].join(". ");

  const traces = tracesOf(figure);
  const allSeries = seriesOf(figure);
  const heatmaps = traces.filter(({ type }) => type === "heatmap");
  const regions = seriesOf({ layout, data: heatmaps });
  const others = allSeries.filter(({ name }) => !regions.some((region) => region.name === name));
  sentences.push(...describeRegions(regions));
  sentences.push(...(hasRows(layout) ? describeRows(others) : others.map(describeSeries)));
  if (!allSeries.length) sentences.push(...describeMarks(figure));
  sentences.push(...describeParts(layout.meta ?? {}));

  /** @param {string} text */
  const isSaid = (text) => sentences.some((sentence) => sentence.startsWith(`${text}:`));
  const labels = (layout.annotations ?? []).map(({ text }) => text);
  const legend = allSeries.length ? [] : traces.map(({ name }) => name);
  for (const [heading, markups] of Object.entries({ Labels: labels, Legend: legend })) {
    const texts = new Set(markups.map((markup) => plainText(markup ?? "")));
    const unsaid = [...texts].filter((text) => text && !isSaid(text));
    if (unsaid.length) sentences.push(`${heading}: ${unsaid.join("; ")}`);
  }
  return sentences.map((sentence) => sentence.replace(/\.?$/, ".")).join(" ");
}
