// A map as plain SVG, which stands in for Plotly's drawing until Plotly has loaded.
//
// A map is images with a few lines over them, so little is needed to draw all of it. Plotly's rules
// for the sizes of the square and the legend are followed, so that the map does not move later.
import { plainText, svgElement } from "../common/dom.js";

/** @import { LayoutImage, MapFigure, MapTrace } from "../types.js" */
/** @typedef {{ x: number, y: number, width: number, height: number }} Area In pixels. */

// Plotly's measures of a legend, in pixels.
const SYMBOL_WIDTH = 30;
const ENTRY_GAP = 5;
const LEAST_TEXT_HEIGHT = 16;
const ROW_GAP = 3;
const WIDEST_LEGEND_LINE = 5;
const LARGEST_LEGEND_MARKER = 16;
/** The height of a line of text, and the distance from its top to its baseline, in font sizes. */
const LINE_HEIGHT = 1.3;
const BASELINE = 1;
/** Plotly's dashes and gaps, in multiples of a line's width or of `LEAST_DASH_UNIT`. */
const DASHES = new Map([
  ["solid", 0],
  ["dot", 1],
  ["dash", 3],
]);
const LEAST_DASH_UNIT = 3;
/** A legend's square for an area, and its hatchings by Plotly's names, around the origin. */
const SWATCH = "M-6 -6H6V6H-6z";
const HATCHINGS = new Map([
  ["", ""],
  ["/", "M-6 0L0 -6M-6 6L6 -6M0 6L6 0"],
  ["\\", "M6 0L0 -6M6 6L-6 -6M0 6L-6 0"],
  ["-", "M-6 -3H6M-6 3H6"],
  [".", [-4, 0, 4].map((y) => `M-5 ${y}h1.5m2.5 0h1.5m2.5 0h1.5`).join("")],
]);
const HATCHING_WIDTH = 1.5;
const MARKER_SYMBOLS = ["circle", "x", "x-thin"];
/** The marker "x": the width of its strokes, and how far they run along each axis, by its size. */
const THICK_CROSS = { width: 0.4, span: 0.85 };

/**
 * Whether everything in this figure can be drawn here. A map with a part missing could mislead.
 * @param {MapFigure} figure
 */
export function canPreview({ data, layout }) {
  /** @param {MapTrace} trace */
  const isKnown = ({ type, mode, x, fill, line, marker }) => {
    if (type === "bar") return x[0] === null && HATCHINGS.has(marker.pattern.shape);
    if (mode === "markers") return MARKER_SYMBOLS.includes(marker.symbol);
    return mode === "lines" && !fill && DASHES.has(line.dash);
  };
  return !layout.annotations?.length && !layout.shapes && data.every(isKnown);
}

/**
 * The pixels that the x labels and the legend take under the map.
 * @param {MapFigure} figure
 */
export function heightUnderMap(figure) {
  return LINE_HEIGHT * figure.layout.xaxis.tickfont.size + legendLayout(figure).height;
}

/**
 * Draw a map.
 * @param {MapFigure} figure With its size, as `styledFigure` gives it.
 * @returns {{ node: SVGElement, area: Area }} The area is that between the axes.
 */
export function previewMap(figure) {
  const { width, height, margin, font, title, xaxis, images } = figure.layout;
  const [left, right, top, bottom] = [margin.l, margin.r, margin.t, margin.b].map(Math.round);
  const room = width - left - right;
  const side = Math.max(0, Math.min(room, height - top - bottom));
  const area = { x: left + (room - side) / 2, y: top, width: side, height: side };
  // The frame's line, one pixel wide, lies just outside the square.
  const frame = { x: area.x - 0.5, y: area.y - 0.5, width: side + 1, height: side + 1 };
  const heading = text(title.text, {
    x: width / 2,
    y: title.pad.t + (2 / 3) * title.font.size, // Plotly aligns the top of the capitals.
    "font-size": title.font.size,
    "font-weight": title.font.weight,
  });
  const node = svgElement(
    "svg",
    { width, height, fill: font.color, "text-anchor": "middle" },
    heading,
    ...images.map((one) => image(one, area)),
    // An inner svg element clips the traces to the square.
    svgElement("svg", area, ...figure.data.flatMap((trace) => traceMarks(trace, side))),
    svgElement("rect", { ...frame, fill: "none", stroke: xaxis.linecolor }),
    ...tickLabels(figure, area),
    legend(figure),
  );
  return { node, area };
}

/**
 * @param {string} markup Plotly's.
 * @param {Record<string, string | number>} attributes
 */
function text(markup, attributes) {
  const weight = markup.startsWith("<b>") ? { "font-weight": "bold" } : null;
  return svgElement("text", { ...attributes, ...weight }, plainText(markup));
}

/**
 * @param {LayoutImage} image Its place is in data coordinates, or in shares of the axes' domain.
 * @param {Area} area
 */
function image({ source, xref, x, y, sizex, sizey }, area) {
  const low = xref === "x domain" ? 0 : -1;
  const pixelsPerUnit = area.width / (1 - low);
  return svgElement("image", {
    href: source,
    x: area.x + (x - low) * pixelsPerUnit,
    y: area.y + (1 - y) * pixelsPerUnit,
    width: sizex * pixelsPerUnit,
    height: sizey * pixelsPerUnit,
    preserveAspectRatio: "none",
  });
}

/**
 * A trace's line or markers, on a square with this side in pixels.
 * @param {MapTrace} trace
 * @param {number} side
 */
function traceMarks(trace, side) {
  const points = trace.x.map((x, index) => {
    const y = trace.y[index];
    return x === null || y === null ? null : `${((1 + x) * side) / 2} ${((1 - y) * side) / 2}`;
  });
  if (trace.mode === "markers") return points.flatMap((at) => (at ? marker(trace.marker, at) : []));
  const steps = points.map((at, index) => (at ? `${points[index - 1] ? "L" : "M"}${at}` : ""));
  return points.some(Boolean) ? stroke(trace.line, steps.join("")) : [];
}

/**
 * @param {MapTrace["line"]} line
 * @param {string} d The path.
 */
function stroke({ color, width, dash }, d) {
  const length = (DASHES.get(dash) ?? 0) * Math.max(width, LEAST_DASH_UNIT);
  const style = { fill: "none", stroke: color, "stroke-width": width, "stroke-dasharray": length };
  return svgElement("path", { d, ...style, "stroke-miterlimit": 2 });
}

/**
 * @param {MapTrace["marker"]} marker
 * @param {string} at Its centre's x and y.
 */
function marker({ symbol, color, size, line }, at) {
  if (symbol === "circle") {
    return svgElement("circle", { r: size / 2, fill: color, transform: `translate(${at})` });
  }
  const width = symbol === "x" ? THICK_CROSS.width * size : line.width;
  const span = symbol === "x" ? THICK_CROSS.span * size : size;
  const cross = `M${at}m${-span / 2} ${-span / 2}l${span} ${span}m0 ${-span}l${-span} ${span}`;
  return stroke({ color, width, dash: "solid" }, cross);
}

/**
 * @param {MapFigure} figure
 * @param {Area} area
 */
function tickLabels({ layout: { xaxis, yaxis } }, area) {
  const { size } = xaxis.tickfont;
  const across = xaxis.tickvals.map((value, index) =>
    text(xaxis.ticktext[index], {
      x: area.x + ((1 + value) * area.width) / 2,
      y: area.y + area.height + BASELINE * size + 1,
      "font-size": size,
    }),
  );
  const down = yaxis.tickvals.map((value, index) =>
    text(yaxis.ticktext[index], {
      x: area.x - 1,
      y: area.y + ((1 - value) * area.height) / 2,
      "font-size": size,
      "text-anchor": "end",
      "dominant-baseline": "central",
    }),
  );
  return [...across, ...down];
}

/**
 * The legend's size, and where each entry starts. The entries take one row if they fit between the
 * margins, and otherwise columns of equal width.
 * @param {MapFigure} figure
 */
function legendLayout({ data, layout }) {
  const { font, indentation } = layout.legend;
  const traces = data.filter((trace) => trace.name && trace.showlegend !== false);
  const ruler = /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d")
  );
  ruler.font = `${font.size}px ${layout.font.family}`;
  const textOffset = indentation + SYMBOL_WIDTH + 2 * ENTRY_GAP;
  const widths = traces.map(({ name }) => textOffset + ruler.measureText(plainText(name)).width);
  const room = layout.width - layout.margin.l - layout.margin.r;
  const isOneRow = widths.reduce((sum, width) => sum + ENTRY_GAP + width, -ENTRY_GAP) < room;
  const rowHeight = Math.max(LINE_HEIGHT * font.size, LEAST_TEXT_HEIGHT) + ROW_GAP;

  let [x, row, width] = [0, 0, 0];
  const entries = traces.map((trace, index) => {
    const columnWidth = isOneRow ? widths[index] : Math.max(...widths);
    if (x > 0 && x + columnWidth >= room) [x, row] = [0, row + 1];
    const entry = { trace, x, y: ENTRY_GAP + (row + 0.5) * rowHeight };
    width = Math.max(width, x + widths[index] + ENTRY_GAP);
    x += columnWidth + ENTRY_GAP;
    return entry;
  });
  return { entries, textOffset, width, height: (row + 1) * rowHeight + 2 * ENTRY_GAP };
}

/** @param {MapFigure} figure */
function legend(figure) {
  const { layout } = figure;
  const { font, bgcolor } = layout.legend;
  const { entries, textOffset, width, height } = legendLayout(figure);
  const symbolCentre = textOffset - ENTRY_GAP - SYMBOL_WIDTH / 2;
  const label = { x: textOffset - symbolCentre, "dominant-baseline": "central" };
  const rows = entries.map(({ trace, x, y }) =>
    svgElement(
      "g",
      { transform: `translate(${x + symbolCentre} ${y})` },
      ...legendSymbol(trace),
      text(trace.name, label),
    ),
  );
  const transform = `translate(${(layout.width - width) / 2} ${layout.height - height})`;
  const style = { fill: font.color, "font-size": font.size, "text-anchor": "start" };
  const background = svgElement("rect", { width, height, fill: bgcolor });
  return svgElement("g", { transform, ...style }, background, ...rows);
}

/**
 * What stands before a trace's name in the legend, around the origin.
 * @param {MapTrace} trace
 */
function legendSymbol(trace) {
  if (trace.mode === "markers") {
    const size = Math.min(trace.marker.size, LARGEST_LEGEND_MARKER);
    return [marker({ ...trace.marker, size }, "0 0")];
  }
  if (trace.mode === "lines") {
    const width = Math.min(trace.line.width, WIDEST_LEGEND_LINE);
    return [stroke({ ...trace.line, width }, `M${-SYMBOL_WIDTH / 2} 0h${SYMBOL_WIDTH}`)];
  }
  const { color, line, pattern } = trace.marker;
  const hatching = { color: pattern.fgcolor, width: HATCHING_WIDTH, dash: "solid" };
  return [
    svgElement("path", { d: SWATCH, fill: color, stroke: line.color }),
    stroke(hatching, HATCHINGS.get(pattern.shape) ?? ""),
  ];
}
