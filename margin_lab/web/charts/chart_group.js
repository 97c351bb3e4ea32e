// The charts of a frame, side by side. They are redrawn when their size or the theme changes.
import { element, updateChildren } from "../common/dom.js";
import { Chart } from "./chart.js";
import { Tooltips } from "./tooltips.js";

/** @import { ChartData } from "../types.js" */

/** @type {Promise<unknown>} */
let plotlyLoaded = Promise.resolve();

/**
 * Make all drawing wait until Plotly has loaded. Controls and requests need not wait for it.
 * @param {Promise<unknown>} loaded
 */
export function drawChartsAfter(loaded) {
  plotlyLoaded = loaded;
}

/**
 * Decode the charts' images ahead, so that each replaces the last one with no blank in between.
 * @param {ChartData[]} charts
 */
function decodeImages(charts) {
  const images = charts.flatMap((chart) => chart.layout.images ?? []);
  return Promise.allSettled(images.map(({ source }) => element("img", { src: source }).decode()));
}

export class ChartGroup {
  node = element("div.ml-charts");
  /** @type {Chart[]} */
  #charts = [];
  /** @type {ChartData[]} What `draw` was given last. */
  #newest = [];
  /** @type {Promise<void>} The end of the queue of drawings, which must not overlap. */
  #queue = Promise.resolve();
  #resizeObserver = new ResizeObserver(() => this.draw(this.#newest));
  #darkTheme = matchMedia("(prefers-color-scheme: dark)");
  #onDrawn;

  /**
   * @param {object} [handlers]
   * @param {(value: string) => void} [handlers.onTap] Gets the value of a tapped hotspot.
   * @param {(charts: Chart[]) => void} [handlers.onDrawn]
   */
  constructor({ onTap, onDrawn } = {}) {
    this.tooltips = new Tooltips(this.node, onTap);
    this.#onDrawn = onDrawn;
    this.#resizeObserver.observe(this.node);
    this.#darkTheme.onchange = () => this.draw(this.#newest);
  }

  /**
   * Resolves once these charts are on screen, or have been skipped for newer ones.
   * @param {ChartData[]} charts
   */
  draw(charts) {
    this.#newest = charts;
    // A hidden tab may put off decoding until it is shown.
    const decoded = document.hidden ? null : decodeImages(charts);
    this.#queue = Promise.allSettled([this.#queue, decoded, plotlyLoaded]).then(async () => {
      if (charts === this.#newest) await this.#drawNow(charts);
    });
    return this.#queue;
  }

  close() {
    this.#resizeObserver.disconnect();
    this.#darkTheme.onchange = null;
    this.draw([]);
  }

  /** @param {ChartData[]} charts */
  async #drawNow(charts) {
    for (const surplus of this.#charts.splice(charts.length)) surplus.purge();
    while (this.#charts.length < charts.length) this.#charts.push(new Chart());
    this.node.dataset.count = String(charts.length);
    updateChildren(this.node, [...this.#charts.map((chart) => chart.node), this.tooltips.node]);
    const style = getComputedStyle(this.node);
    const theme = {
      textColour: style.color,
      fontFamily: style.fontFamily,
      background: "rgba(0,0,0,0)",
      scale: Number(style.getPropertyValue("--ml-chart-scale")) || 1,
    };
    await Promise.all(this.#charts.map((chart, index) => chart.draw(charts[index], theme)));
    const drawn = this.#charts.filter((chart) => chart.data);
    this.tooltips.attach(drawn);
    this.#onDrawn?.(drawn);
  }
}
