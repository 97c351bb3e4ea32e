// The charts of a frame, side by side. They are redrawn when their size or the theme changes.
import { element, updateChildren } from "../common/dom.js";
import { Chart } from "./chart.js";
import { Tooltips } from "./tooltips.js";

/** @import { ChartData } from "../types.js" */

/** @type {() => Promise<unknown>} */
let loadPlotly;

/**
 * Say how Plotly is loaded. It is by far the largest file, so it is asked for only once a frame has
 * arrived. Until then, the script and that frame have a slow link to themselves.
 * @param {() => Promise<unknown>} load It may be called many times.
 */
export function loadPlotlyBy(load) {
  loadPlotly = load;
}

export function isPlotlyLoaded() {
  return typeof Plotly !== "undefined";
}

/**
 * Decode the charts' images ahead, so that each replaces the last one with no blank in between.
 * @param {ChartData[]} charts
 */
function decodeImages(charts) {
  const images = charts.flatMap((chart) => chart.layout.images ?? []);
  return Promise.allSettled(images.map(({ source }) => element("img", { src: source }).decode()));
}

/**
 * In pixels, however far the page is scrolled.
 * @param {HTMLElement} node
 * @returns {number}
 */
function distanceFromPageTop({ offsetTop, offsetParent }) {
  return offsetTop + (offsetParent instanceof HTMLElement ? distanceFromPageTop(offsetParent) : 0);
}

export class ChartGroup {
  node = element("div.ml-charts");
  /** @type {Chart[]} */
  #charts = [];
  /** @type {ChartData[] | null} What `draw` was given last. */
  #newest = null;
  /** @type {Promise<void>} The end of the queue of drawings, which must not overlap. */
  #queue = Promise.resolve();
  #redraw = () => this.#newest && this.draw(this.#newest);
  #resizeObserver = new ResizeObserver(this.#redraw);
  #darkTheme = matchMedia("(prefers-color-scheme: dark)");
  #onDrawn;
  #onPlaced;

  /**
   * @param {object} [handlers]
   * @param {(value: string) => void} [handlers.onTap] Gets the value of a tapped hotspot.
   * @param {(charts: Chart[]) => void} [handlers.onDrawn]
   * @param {(charts: { node: HTMLElement, data: ChartData }[]) => void} [handlers.onPlaced] Gets
   *   each chart's element before it is previewed or drawn.
   */
  constructor({ onTap, onDrawn, onPlaced } = {}) {
    this.tooltips = new Tooltips(this.node, onTap);
    this.#onDrawn = onDrawn;
    this.#onPlaced = onPlaced;
    this.#resizeObserver.observe(this.node);
    this.#darkTheme.onchange = this.#redraw;
  }

  /**
   * Resolves once Plotly has drawn these charts, or they have been skipped for newer ones. While
   * Plotly loads, they are previewed.
   * @param {ChartData[]} charts
   */
  draw(charts) {
    this.#newest = charts;
    // A hidden tab may put off decoding until it is shown.
    const decoded = document.hidden ? null : decodeImages(charts);
    /** @param {"draw" | "preview"} method */
    const showIfNewest = async (method) => {
      if (charts === this.#newest) await this.#showNow(charts, method);
    };
    const ready = Promise.resolve(decoded)
      .then(() => (isPlotlyLoaded() ? undefined : showIfNewest("preview")))
      .catch(reportError)
      .then(loadPlotly); // Even from the cache, Plotly would hold up the preview while it is parsed.
    this.#queue = Promise.allSettled([this.#queue, ready]).then(() => showIfNewest("draw"));
    return this.#queue;
  }

  close() {
    this.#resizeObserver.disconnect();
    this.#darkTheme.onchange = null;
    if (this.#newest) this.draw([]);
  }

  /**
   * @param {ChartData[]} charts
   * @param {"draw" | "preview"} method
   */
  async #showNow(charts, method) {
    for (const surplus of this.#charts.splice(charts.length)) surplus.purge();
    while (this.#charts.length < charts.length) this.#charts.push(new Chart());
    this.node.dataset.count = String(charts.length);
    updateChildren(this.node, [...this.#charts.map((chart) => chart.node), this.tooltips.node]);
    this.#onPlaced?.(this.#charts.map(({ node }, index) => ({ node, data: charts[index] })));
    // On a phone, the style sheet fits the main picture into what is left of the first screen.
    const body = /** @type {HTMLElement | null} */ (this.node.closest(".ml-fitted"));
    body?.style.setProperty("--ml-top", `${distanceFromPageTop(this.node)}px`);
    const style = getComputedStyle(this.node);
    const theme = {
      textColour: style.color,
      fontFamily: style.fontFamily,
      background: "rgba(0,0,0,0)",
      scale: Number(style.getPropertyValue("--ml-chart-scale")) || 1,
    };
    await Promise.all(this.#charts.map((chart, index) => chart[method](charts[index], theme)));
    const drawn = this.#charts.filter((chart) => chart.data);
    this.tooltips.attach(drawn);
    this.#onDrawn?.(drawn);
  }
}
