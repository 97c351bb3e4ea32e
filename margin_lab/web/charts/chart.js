// One Plotly chart, which is redrawn in place, with an overlay for handles and tooltips.
import { element } from "../common/dom.js";
import { clamp } from "../common/numbers.js";
import { canPreview, heightUnderMap, previewMap } from "./map_preview.js";
import { styledFigure } from "./styling.js";
import { TextAlternative, titleOf } from "./text_alternative.js";

/** @import { Box, ChartData, ChartMeta, Figure, MapFigure, Point } from "../types.js" */
/** @import { Area } from "./map_preview.js" */
/** @import { Theme } from "./styling.js" */

const LEGEND_ROW_PX = 24;
const LEGEND_GAP_PX = 4;
/** A chart narrower than this ignores the theme's scale, since larger type would not fit. */
const NARROW_CHART_PX = 430;
/** Below this width the type shrinks in proportion. */
const FULL_SIZE_TYPE_PX = 340;
/** A map has few words, which fit at this scale even on half of a phone's width. */
const LEAST_MAP_SCALE = 0.75;
/** Below this width, times the scale, a map's legend takes one more row. */
const NARROW_MAP_PX = 450;
/** Plotly's rectangle over the area between the axes. */
const PLOT_AREA = ".nsewdrag";
const PLOTLY_CONFIG = {
  displayModeBar: false,
  doubleClick: false,
  showAxisDragHandles: false,
  showTips: false,
};

/** @param {Element} node */
function bottomOf(node) {
  return node.getBoundingClientRect().bottom;
}

export class Chart {
  #plot = element("div.ml-plot", { role: "img" });
  /** Stands in for the plot until Plotly has loaded. */
  #preview = element("div.ml-preview");
  /** Lies exactly over the area between the axes. */
  overlay = element("div.ml-overlay");
  #alternative = new TextAlternative();
  node = element("div.ml-chart", {}, this.#plot, this.#alternative.nodes, this.overlay);
  /** @type {ChartData | null} What is on screen. */
  data = null;
  /** All that the drawing depends on, as JSON, by which an unchanged chart is skipped. */
  #drawingKey = "";
  /** The kind of the axes, as JSON. */
  #axesKey = "";
  /** The bottom margin in pixels, and as JSON the conditions under which it was measured. */
  #bottomMargin = { key: "", pixels: 0 };

  /** @returns {ChartMeta} */
  get meta() {
    return this.data?.layout.meta ?? {};
  }

  /** Whether it shows setting A of a comparison. */
  get isKept() {
    return Boolean(this.data?.kept);
  }

  /**
   * @param {ChartData} data
   * @param {Theme} theme
   */
  async draw(data, theme) {
    const size = { width: this.node.clientWidth, height: this.node.clientHeight };
    const drawingKey = JSON.stringify([data, theme, size]);
    if (drawingKey === this.#drawingKey || !size.width) return;
    this.#drawingKey = ""; // In case the drawing fails halfway.
    await this.#drawWithFittedMargin(this.#prepare(data, theme, size));
    // Firefox would otherwise give a screen reader each tick's label, although they are in an image.
    this.#plot.firstElementChild?.setAttribute("aria-hidden", "true");
    this.#preview.remove();
    this.#drawingKey = drawingKey;
    this.data = data;
    const area = this.#plot.querySelector(PLOT_AREA);
    /** @param {string} name */
    const read = (name) => Number(area?.getAttribute(name));
    this.#placeOverlay(
      area && { x: read("x"), y: read("y"), width: read("width"), height: read("height") },
    );
  }

  /**
   * Do without Plotly, while it loads. A map is drawn, and any other chart says that it is to come.
   * @param {ChartData} data
   * @param {Theme} theme
   */
  preview(data, theme) {
    const size = { width: this.node.clientWidth, height: this.node.clientHeight };
    const figure = /** @type {MapFigure} */ (this.#prepare(data, theme, size));
    this.#plot.after(this.#preview);
    if (!data.layout.meta?.map || !canPreview(figure)) {
      this.#preview.replaceChildren(element("div.ml-placeholder", {}, "Loading the chart…"));
      this.data = null;
      this.#placeOverlay(null);
      return;
    }
    this.#fitBottomMargin(heightUnderMap(figure) + LEGEND_GAP_PX, { canShrink: false });
    figure.layout.margin.b = this.#bottomMargin.pixels;
    const { node, area } = previewMap(figure);
    node.setAttribute("aria-hidden", "true");
    this.#preview.replaceChildren(node);
    this.data = data;
    this.#placeOverlay(area);
  }

  /** Release what Plotly holds for this chart. */
  purge() {
    if ("layout" in this.#plot) Plotly.purge(this.#plot);
  }

  /**
   * The data coordinates under a pointer.
   * @param {MouseEvent} event
   * @returns {Point}
   */
  dataPointAt({ clientX, clientY }) {
    const area = this.overlay.getBoundingClientRect();
    const [left, right, bottom, top] = this.#visibleBox();
    const x = left + ((clientX - area.left) / area.width) * (right - left);
    const y = bottom + ((area.bottom - clientY) / area.height) * (top - bottom);
    return [x, y];
  }

  /**
   * The style that puts a child of the overlay over a box of the data. An axis may be reversed.
   * @param {Box} box
   */
  styleCovering([x0, x1, y0, y1]) {
    const [left, right, bottom, top] = this.#visibleBox();
    const across = [x0, x1].map((x) => (100 * (x - left)) / (right - left));
    const down = [y0, y1].map((y) => (100 * (top - y)) / (top - bottom));
    return {
      left: `${Math.min(...across)}%`,
      top: `${Math.min(...down)}%`,
      width: `${Math.abs(across[1] - across[0])}%`,
      height: `${Math.abs(down[1] - down[0])}%`,
    };
  }

  /** @returns {Box} The ranges of the axes, which Plotly writes on the element that it draws in. */
  #visibleBox() {
    /** @type {Record<"xaxis" | "yaxis", { range: [number, number] }>} */
    const { xaxis, yaxis } = Reflect.get(this.#plot, "layout") ?? this.data?.layout ?? {};
    return [...xaxis.range, ...yaxis.range];
  }

  /**
   * Get ready to show other data, and give their figure in this theme and size.
   * @param {ChartData} data
   * @param {Theme} theme
   * @param {{ width: number, height: number }} size
   */
  #prepare(data, theme, size) {
    this.node.classList.toggle("ml-kept", Boolean(data.kept));
    const title = titleOf(data);
    this.#plot.setAttribute("aria-label", title);
    this.#alternative.show(data, title);

    const isNarrow = size.width < NARROW_CHART_PX;
    const leastScale = data.layout.meta?.map ? LEAST_MAP_SCALE : 0;
    const scale = isNarrow ? clamp(size.width / FULL_SIZE_TYPE_PX, leastScale, 1) : theme.scale;
    const figure = styledFigure(data, { ...theme, scale }, size);
    const { margin, xaxis, yaxis } = figure.layout;
    if (data.layout.meta?.map && size.width < NARROW_MAP_PX * scale) {
      margin.b += LEGEND_ROW_PX * scale;
    }
    // With other axes the chart starts afresh, or Plotly may leave a title where it was before.
    const axesKey = JSON.stringify([xaxis?.type, yaxis?.type, yaxis?.title?.text]);
    if (axesKey !== this.#axesKey) this.purge();
    this.#axesKey = axesKey;
    // The bottom margin is kept while this key stays the same, so a drag draws each frame once.
    const key = JSON.stringify([axesKey, theme, size, margin.b]);
    if (key !== this.#bottomMargin.key) this.#bottomMargin = { key, pixels: margin.b };
    return figure;
  }

  /**
   * Draw, and draw again if the labels and the legend need another bottom margin in this font and
   * width. A map's margin only grows, since the map would otherwise change its size during a drag.
   * @param {Figure} figure
   */
  async #drawWithFittedMargin({ data, layout }) {
    const draw = () => {
      const margin = { ...layout.margin, b: this.#bottomMargin.pixels };
      return Plotly.react(this.#plot, data, { ...layout, margin }, PLOTLY_CONFIG);
    };
    await draw();

    const needed = layout.margin.autoexpand === false ? this.#neededBottomMargin() : null;
    const canShrink = !layout.yaxis?.scaleanchor;
    if (needed !== null && this.#fitBottomMargin(needed, { canShrink })) await draw();
  }

  /**
   * Take this bottom margin, unless the present one is near enough.
   * @param {number} needed
   * @param {{ canShrink: boolean }} options
   * @returns {boolean} Whether the margin has changed.
   */
  #fitBottomMargin(needed, { canShrink }) {
    const spare = this.#bottomMargin.pixels - needed;
    const mustChange = spare < -LEGEND_GAP_PX || (canShrink && spare >= LEGEND_ROW_PX);
    if (mustChange) this.#bottomMargin.pixels = Math.round(needed);
    return mustChange;
  }

  /** The pixels that the x labels and the legend take under the plot, or null with no legend. */
  #neededBottomMargin() {
    const legend = this.#plot.querySelector(".legend .bg");
    const area = this.#plot.querySelector(PLOT_AREA);
    if (!legend || !area) return null;
    const labels = this.#plot.querySelectorAll(".xtick text, .g-xtitle text");
    const labelHeight = Math.max(...[area, ...labels].map(bottomOf)) - bottomOf(area);
    return labelHeight + Number(legend.getAttribute("height")) + LEGEND_GAP_PX;
  }

  /**
   * Without handles or tooltips the overlay is hidden, so that Plotly's own hover works.
   * @param {Area | null} area The one between the axes, if there is one.
   */
  #placeOverlay(area) {
    const { map, spots, grid } = this.meta;
    this.overlay.hidden = !area || !(map || spots || grid);
    if (!area || this.overlay.hidden) return;
    const [left, top, width, height] = [area.x, area.y, area.width, area.height].map(
      (pixels) => `${pixels}px`,
    );
    Object.assign(this.overlay.style, { left, top, width, height });
  }
}
