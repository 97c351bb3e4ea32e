// Highlights the hotspot under the pointer or the keyboard's cursor, shows its tooltip, and
// passes on taps.
import { button, element, firstClickOnly, showText, updateChildren } from "../common/dom.js";
import { clamp } from "../common/numbers.js";
import { hotspotAt } from "./hotspots.js";
import { KeyboardCursor } from "./keyboard_cursor.js";

/** @import { ChartData, Hotspot } from "../types.js" */
/** @import { Chart } from "./chart.js" */

/** The distance between a highlight and its tooltip. */
const GAP_PX = 6;

export class Tooltips {
  node = element("div.ml-tooltip", { role: "tooltip", hidden: true });
  /** @type {Chart[]} */
  #charts = [];
  /** @type {(ChartData | null)[]} What each chart showed when it was attached. */
  #attachedData = [];
  /** @type {HTMLElement[]} */
  #highlights = [];
  /** @type {WeakMap<Chart, HTMLElement>} The parent of each chart's buttons. */
  #buttonLayers = new WeakMap();
  /** @type {WeakMap<Chart, KeyboardCursor>} */
  #cursors = new WeakMap();
  /** @param {KeyboardEvent} event */
  #hideOnEscape = ({ key }) => {
    if (key === "Escape") this.#hide();
  };
  #container;
  #onTap;

  /**
   * @param {HTMLElement} container The element that holds the charts and the tooltip.
   * @param {(value: string) => void} [onTap] Without it, no hotspot can be tapped.
   */
  constructor(container, onTap) {
    this.#container = container;
    this.#onTap = onTap;
  }

  /** Whether a part of a figure answers a tap. Labelled buttons speak for themselves. */
  get canTap() {
    return this.#charts.some((chart) => this.#tappable(chart).some(({ label }) => !label));
  }

  /**
   * Serve these charts. If they show what they did before, an open tooltip stays open.
   * @param {Chart[]} charts
   */
  attach(charts) {
    const isUnchanged =
      charts.length === this.#charts.length &&
      charts.every((chart, index) => chart.data === this.#attachedData[index]);
    if (isUnchanged) return;
    this.#charts = charts;
    this.#attachedData = charts.map((chart) => chart.data);
    this.#hide();
    for (const chart of charts) {
      /** @param {PointerEvent} event */
      const followPointer = (event) => {
        const isOnHandle = /** @type {Element} */ (event.target).closest("[data-handle]");
        if (isOnHandle) this.#hide();
        else this.#show(chart, hotspotAt(chart.meta, chart.dataPointAt(event)));
      };
      chart.overlay.onpointermove = followPointer;
      chart.overlay.onpointerdown = followPointer;
      chart.overlay.onpointerleave = (event) => {
        // A finger leaves as soon as it lifts, before the tooltip has been read.
        if (event.pointerType === "mouse") this.#hide();
      };
      this.#cursorOf(chart).update();
      this.#placeButtons(chart);
    }
  }

  /** @param {Chart} chart */
  #cursorOf(chart) {
    const existing = this.#cursors.get(chart);
    if (existing) return existing;
    const cursor = new KeyboardCursor(chart, {
      onMove: (part) => this.#show(chart, part),
      actionOf: (part) =>
        this.#tappable(chart).includes(part) ? () => this.#onTap?.(part.value ?? "") : null,
    });
    this.#cursors.set(chart, cursor);
    chart.overlay.prepend(cursor.node);
    return cursor;
  }

  /** @param {Chart} chart */
  #tappable(chart) {
    if (!this.#onTap || chart.isKept) return [];
    return (chart.meta.spots ?? []).filter((hotspot) => hotspot.value !== undefined);
  }

  /**
   * Put a button over each hotspot that can be tapped. Only a labelled one is a tab stop, since
   * the keyboard's cursor reaches the others.
   * @param {Chart} chart
   */
  #placeButtons(chart) {
    const layer =
      this.#buttonLayers.get(chart) ?? chart.overlay.appendChild(element("div.ml-hotspots"));
    this.#buttonLayers.set(chart, layer);
    const existing = layer.querySelectorAll("button");
    const buttons = this.#tappable(chart).map((hotspot, index) => {
      const node = existing[index] ?? button(".ml-hotspot", "");
      node.textContent = hotspot.label ?? "";
      node.tabIndex = hotspot.label ? 0 : -1;
      node.onclick = firstClickOnly(() => this.#onTap?.(hotspot.value ?? ""));
      node.onfocus = () => this.#show(chart, hotspot);
      node.onblur = () => this.#hide();
      node.setAttribute("aria-label", [hotspot.label, hotspot.text].filter(Boolean).join(": "));
      Object.assign(node.style, chart.styleCovering(hotspot.box));
      return node;
    });
    updateChildren(layer, buttons);
  }

  #hide() {
    for (const highlight of this.#highlights.splice(0)) highlight.remove();
    showText(this.node, "");
    removeEventListener("keydown", this.#hideOnEscape);
  }

  /**
   * Highlight a hotspot, and those with its key in all charts of the same setting.
   * @param {Chart} chart
   * @param {Hotspot | undefined} hotspot
   */
  #show(chart, hotspot) {
    this.#hide();
    if (!hotspot) return;
    const highlight = this.#highlight(chart, hotspot);
    for (const other of this.#charts.filter(({ isKept }) => isKept === chart.isKept)) {
      for (const linked of other.meta.spots ?? []) {
        if (linked !== hotspot && linked.key === hotspot.key) this.#highlight(other, linked);
      }
    }
    showText(this.node, hotspot.text);
    this.#moveBeside(highlight);
    addEventListener("keydown", this.#hideOnEscape);
  }

  /**
   * @param {Chart} chart
   * @param {Hotspot} hotspot
   */
  #highlight(chart, { box }) {
    const highlight = chart.overlay.appendChild(element("div.ml-highlight"));
    Object.assign(highlight.style, chart.styleCovering(box));
    this.#highlights.push(highlight);
    return highlight;
  }

  /**
   * Centre the tooltip above a highlight, or below it if there is no room, within the container.
   * @param {HTMLElement} highlight
   */
  #moveBeside(highlight) {
    const target = highlight.getBoundingClientRect();
    const bounds = (this.node.offsetParent ?? this.#container).getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = this.node;
    const centred = target.left + (target.width - width) / 2 - bounds.left;
    const above = target.top - bounds.top - height - GAP_PX;
    const below = Math.min(target.bottom - bounds.top + GAP_PX, bounds.height - height);
    this.node.style.left = `${clamp(centred, 0, bounds.width - width)}px`;
    this.node.style.top = `${above > 0 ? above : below}px`;
  }
}
