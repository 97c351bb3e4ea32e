// One tab stop over a chart, within which the arrow keys move among its cells, leaves or points.
import { element } from "../common/dom.js";
import { placeReader } from "./data_tables.js";
import { cellsOf } from "./hotspots.js";

/** @import { Box, ChartMeta, Hotspot } from "../types.js" */
/** @import { Chart } from "./chart.js" */

/** Up and down prefer a part in the same column: a step aside counts this many times. */
const SIDEWAYS_WEIGHT = 2;
let cursorsMade = 0;

/**
 * The parts row by row from the top, and from left to right in a row.
 * @param {ChartMeta} meta
 */
export function inReadingOrder({ grid, readings, spots = [] }) {
  const cells = grid ?? readings;
  const parts = cells ? cellsOf(cells) : spots.filter(({ label }) => !label);
  return parts.sort((a, b) => b.box[3] - a.box[3] || a.box[0] - b.box[0]);
}

/**
 * The part to which a key leads. Left and right follow the reading order, and so reach every part.
 * @param {Hotspot[]} parts In reading order.
 * @param {number} index Of the present part.
 * @param {string} key
 * @returns {number | null} Its index, or null if the key does not move the cursor.
 */
export function indexAfter(parts, index, key) {
  const last = parts.length - 1;
  if (key === "Home") return 0;
  if (key === "End") return last;
  if (key === "ArrowLeft") return Math.max(index - 1, 0);
  if (key === "ArrowRight") return Math.min(index + 1, last);
  if (key !== "ArrowUp" && key !== "ArrowDown") return null;
  /** @param {Box} box */
  const middle = ([x0, x1]) => (x0 + x1) / 2;
  const from = parts[index].box;
  let [nearest, leastDistance] = [index, Infinity];
  for (const [other, { box }] of parts.entries()) {
    const rise = key === "ArrowUp" ? box[3] - from[3] : from[3] - box[3];
    const distance = rise + SIDEWAYS_WEIGHT * Math.abs(middle(box) - middle(from));
    if (rise > 0 && distance < leastDistance) [nearest, leastDistance] = [other, distance];
  }
  return nearest;
}

export class KeyboardCursor {
  /** In a list box, a screen reader passes the arrow keys on. Orca keeps them in an application. */
  node = element("div.ml-cursor-area", {
    role: "listbox",
    tabIndex: 0,
    "aria-label": "The parts of the chart. The arrow keys move among them.",
  });
  /** They take turns, since a screen reader speaks when the active descendant is another element. */
  #options = [1, 2].map(() => element("div", { id: `ml-cursor-${++cursorsMade}`, role: "option" }));
  /** @type {Hotspot[]} They are listed only while the chart has the focus. */
  #parts = [];
  #index = 0;
  #chart;
  #handlers;

  /**
   * @param {Chart} chart
   * @param {object} handlers
   * @param {(part?: Hotspot) => void} handlers.onMove Gets nothing when the focus leaves.
   * @param {(part: Hotspot) => (() => void) | null} handlers.actionOf What Enter does on a part.
   */
  constructor(chart, handlers) {
    this.#chart = chart;
    this.#handlers = handlers;
    this.node.onfocus = () => this.update();
    this.node.onblur = () => {
      this.node.removeAttribute("aria-activedescendant");
      this.node.replaceChildren();
      handlers.onMove();
    };
    this.node.onkeydown = (event) => this.#press(event);
  }

  /** Follow the chart, which has been drawn anew. */
  update() {
    const { grid, readings, spots = [] } = this.#chart.meta;
    const hasParts = grid || readings || spots.some(({ label }) => !label);
    // Several maps in one figure have no one area for the cursor to move in.
    this.node.hidden = !hasParts || Boolean(this.#chart.data?.layout.xaxis2);
    if (this.node.hidden || document.activeElement !== this.node) return;
    this.#parts = inReadingOrder(this.#chart.meta);
    this.#moveTo(Math.min(this.#index, this.#parts.length - 1));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter") this.#handlers.actionOf(this.#parts[this.#index])?.();
    const index = indexAfter(this.#parts, this.#index, event.key);
    if (index === null) return;
    event.preventDefault();
    this.#moveTo(index);
  }

  /** @param {number} index */
  #moveTo(index) {
    const layout = this.#chart.data?.layout;
    if (!layout) return;
    this.#index = index;
    const part = this.#parts[index];
    const place = Object.entries(placeReader(layout)(part)).map((entry) => entry.join(" "));
    const action = this.#handlers.actionOf(part) ? ["Enter chooses it"] : [];
    const [cursor, last] = this.#options.reverse();
    cursor.ariaLabel = [...place, ...part.text.split("\n"), ...action].join(", ");
    cursor.ariaPosInSet = String(index + 1);
    cursor.ariaSetSize = last.ariaSetSize = String(this.#parts.length);
    [cursor.ariaSelected, last.ariaSelected] = ["true", "false"];
    last.ariaLabel ??= cursor.ariaLabel;
    if (!this.node.hasChildNodes()) this.node.append(cursor, last);
    this.node.setAttribute("aria-activedescendant", cursor.id);
    this.#handlers.onMove(part);
  }
}
