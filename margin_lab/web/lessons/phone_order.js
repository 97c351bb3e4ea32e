// On a phone, a lesson of format 2 is one column, in which each picture stands where the text has
// placed it. The elements stay where they are, and the style sheet reads their order from here.

/** @import { ChartData } from "../types.js" */

/** Each stretch of text has this many places: its own, and those of the picture after it. */
const PLACES = { text: 0, picture: 1, pictureBefore: 2, count: 3 };
/** As in lessons.css, where the controls and the question come just before this. */
const AFTER_QUESTION = 1000;

/**
 * @param {Element} node
 * @param {number} order
 */
function setOrder(node, order) {
  if (node instanceof HTMLElement) node.style.setProperty("--ml-order", String(order));
}

/**
 * @param {HTMLElement} prose The text, in which an `hr` marks the place of a picture.
 * @param {{ node: HTMLElement, data: ChartData }[]} charts
 */
export function orderForPhone(prose, charts) {
  /** @type {Map<number, number>} Where the stretch of text before each picture starts. */
  const starts = new Map();
  for (const block of prose.children) {
    const start = starts.size * PLACES.count;
    setOrder(block, start + PLACES.text);
    if (block instanceof HTMLHRElement) starts.set(Number(block.dataset.picture), start);
  }
  if (!starts.size) starts.set(1, 0);
  for (const chart of charts) {
    const start = starts.get(chart.data.picture ?? 0) ?? AFTER_QUESTION;
    setOrder(chart.node, start + (chart.data.kept ? PLACES.pictureBefore : PLACES.picture));
  }
}
