// Reads the series of a chart with axes out of its Plotly traces: curves, points, bars and bands.
import { plainText } from "../common/dom.js";
import { roundedNumber } from "../common/numbers.js";

/** @import { Axis, Figure, Layout, Trace } from "../types.js" */

/**
 * @typedef {object} Datum
 * @property {string} at Its place along the chart, or "" on a level line, which has none.
 * @property {string} text Its value in words, or "" on a line that only marks a place.
 * @property {number} [value] Set if it is one number.
 * @property {Record<string, string>} [more] Further columns of its row in a table.
 */

/** @typedef {{ name: string, data: Datum[] }} Series */

/**
 * The titles of the x and y axes, or "" for one that has none. Panels share theirs.
 * @param {Layout} layout
 */
export function axisTitles(layout) {
  const titles = ["xaxis", "yaxis"].map((prefix) => {
    const keys = Object.keys(layout).filter((key) => key.startsWith(prefix));
    const texts = keys.map((key) => /** @type {Axis | null} */ (layout[key])?.title?.text);
    return plainText(texts.find(Boolean) ?? "");
  });
  // A map names its axes by their middle ticks.
  return layout.yaxis?.scaleanchor && !titles[0] ? ["x₁", "x₂"] : titles;
}

/**
 * Whether the chart is a list of labelled rows, whose values run along the x axis.
 * @param {Layout} layout
 */
export function hasRows(layout) {
  const [xTitle, yTitle] = axisTitles(layout);
  return Boolean(xTitle) && !yTitle;
}

/** @param {Figure} figure */
export function tracesOf(figure) {
  return /** @type {Trace[]} */ (figure.data);
}

/**
 * The label of the row at height y: its tick, or else the annotation or the text that stands there.
 * @param {Figure} figure
 * @param {number} y
 */
function rowLabel(figure, y) {
  const { yaxis, annotations } = figure.layout;
  const texts = tracesOf(figure).filter(({ mode }) => mode === "text");
  const candidates = [
    yaxis?.ticktext?.[yaxis.tickvals?.indexOf(y) ?? -1],
    annotations?.find((annotation) => annotation.y === y)?.text,
    ...texts.map((trace) => trace.text?.[trace.y?.indexOf(y) ?? -1]),
  ];
  return plainText(candidates.find(Boolean) ?? "").trim();
}

/**
 * @param {Trace} trace
 * @param {number} value
 */
function valueText({ meta }, value) {
  const isClipped = typeof meta?.clipped_at === "number" && value <= meta.clipped_at;
  return `${isClipped ? "at most " : ""}${roundedNumber(value)}`;
}

/**
 * What a point's error bar and tooltip add to its coordinates.
 * @param {Trace} trace
 * @param {number} index
 * @param {number} value
 */
function furtherColumns(trace, index, value) {
  /** @type {Record<string, string>} */
  const more = {};
  const bars = trace.error_x ?? trace.error_y;
  if (bars?.array[index]) {
    const ends = [value - (bars.arrayminus ?? bars.array)[index], value + bars.array[index]];
    more["error bar"] = ends.map(roundedNumber).join(" to ");
  }
  const parameter = trace.hovertemplate?.match(/(\w+) = %\{customdata:/)?.[1];
  const setting = trace.customdata?.[index];
  if (parameter && typeof setting === "number") more[parameter] = roundedNumber(setting);
  if (Array.isArray(trace.hovertext)) more.note = plainText(trace.hovertext[index]);
  return more;
}

/**
 * A band's outline runs along its lower edge, and back along its upper one. Any other polygon
 * shades a part of the chart, and has no data.
 * @param {Trace} trace
 * @returns {Datum[]}
 */
function bandData(trace) {
  const { x = [], y = [] } = trace;
  if (x.length % 2 || !x.every((at, index) => at === x.at(-1 - index))) return [];
  const data = x.slice(0, x.length / 2).flatMap((at, index) => {
    const [low, high] = [y[index], y[y.length - 1 - index]];
    if (at === null || low === null || high === null) return [];
    return { at: roundedNumber(at), text: `${valueText(trace, low)} to ${valueText(trace, high)}` };
  });
  const isRectangle = data.length === 2 && data[0].text === data[1].text;
  return isRectangle ? [{ at: `${data[0].at} to ${data[1].at}`, text: data[0].text }] : data;
}

/**
 * The cells of a heatmap. Its x and y hold their centres, or else their edges.
 * @param {Trace} trace
 * @returns {Datum[]}
 */
function heatmapData({ x = [], y = [], z = [], hovertemplate, colorbar }) {
  /** @type {(places: (number | null)[], count: number, index: number) => string} */
  const centre = (places, count, index) =>
    roundedNumber((Number(places[index]) + Number(places[index + places.length - count])) / 2);
  const showsZ = hovertemplate?.includes("%{z") ?? true;
  return z.flatMap((row, j) =>
    row.flatMap((height, i) => {
      if (height === null) return [];
      const more = showsZ ? { [colorbar?.title?.text ?? "value"]: roundedNumber(height) } : {};
      return { at: centre(x, row.length, i), text: centre(y, z.length, j), more };
    }),
  );
}

/**
 * @param {Figure} figure
 * @param {Trace} trace
 * @returns {Datum[]}
 */
function dataOf(figure, trace) {
  if (trace.type === "heatmap") return heatmapData(trace);
  if (trace.fill) return bandData(trace);
  const { x = [], y = [], mode } = trace;
  const isByRow = hasRows(figure.layout);
  // A tooltip that gives only x belongs to a mark whose height means nothing.
  const marksPlaces = !isByRow && /^%\{x[^}]*\}$/.test(trace.hovertemplate ?? "");
  const data = x.flatMap((across, index) => {
    const up = y[index];
    if (across === null || up === null) return [];
    if (marksPlaces) return { at: roundedNumber(across), text: "" };
    const value = isByRow ? across : up;
    const at = isByRow ? rowLabel(figure, up) : roundedNumber(across);
    return { at, text: valueText(trace, value), value, more: furtherColumns(trace, index, value) };
  });
  if (mode !== "lines" || x.length !== 2 || data.length !== 2) return data;
  // A straight line across the chart marks one level or one place. Its ends mean nothing.
  const [places, values] = isByRow ? [y, x] : [x, y];
  if (places[0] !== places[1] && values[0] === values[1]) return [{ ...data[0], at: "" }];
  return !isByRow && places[0] === places[1] ? [{ at: data[0].at, text: "" }] : data;
}

/**
 * The series that have data. A trace with neither a name nor a tooltip is a mere guide.
 * @param {Figure} figure
 * @returns {Series[]}
 */
export function seriesOf(figure) {
  const { xaxis, yaxis, images } = figure.layout;
  if (xaxis?.visible === false || yaxis?.scaleanchor || images) return []; // A drawing or a map.
  return tracesOf(figure).flatMap((trace, index) => {
    const fallback = trace.hoverinfo === "skip" ? "" : `series ${index + 1}`;
    const name = plainText(trace.meta?.name ?? (trace.name || fallback));
    const data = name ? dataOf(figure, trace) : [];
    return data.length ? { name, data } : [];
  });
}
