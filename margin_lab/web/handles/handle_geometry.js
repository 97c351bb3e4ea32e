// Where the handles of a setting lie on the map, and which values moving each one gives.
//
// All coordinates are the data's, in which the map is the square [−1, 1]². Nothing here touches
// the page or changes the settings: each action returns the new values, for the caller to apply.
import { boundaryHandles } from "./boundaries.js";
import { regionHandles } from "./noise_regions.js";
import { trackHandle } from "./tracks.js";
import { snappedValues } from "./values.js";

/** @import { Settings } from "../state/settings.js" */
/** @import { Point, Track, Values } from "../types.js" */

/** @typedef {{ name: string, index: number }} RowId One noise region or one spline point. */

/**
 * A handle has either `move` or `add`.
 * @typedef {object} Handle
 * @property {string} id Stays the same while the handle moves.
 * @property {string} label For screen readers and the tooltip.
 * @property {string} [text] What is written on it.
 * @property {number} x
 * @property {number} y
 * @property {(x: number, y: number) => Values} [move] Moves it to a point, as far as is allowed.
 * @property {(direction: Point, count: number) => Values} [step] For the arrow keys, in place of
 *   `move`: changes its control by that many of the control's steps.
 * @property {() => Values} [add] Inserts a spline point at the handle.
 * @property {() => Values} [remove] Removes its row.
 * @property {RowId} [row] The row to which it belongs, or that it adds.
 * @property {{ x: number, y: number, radius: number }} [circle] A circle that can be dragged too.
 * @property {boolean} [hasVerticalLine] Whether the vertical line through it can be dragged too.
 */

/** The cross-section's handle lies near the map's lower edge, clear of the others. */
const CROSS_SECTION_HANDLE_Y = -0.92;

/**
 * All handles of a setting. Later ones are drawn on top.
 * @param {Settings} settings
 * @param {string[]} offered The controls that the user may change.
 * @param {Record<string, Track>} [tracks] Those of the map.
 * @returns {Handle[]}
 */
export function handlesOf(settings, offered, tracks = {}) {
  /** @param {string} name */
  const isUsable = (name) => offered.includes(name) && settings.applies(name);
  /** @type {Handle[]} */
  const handles = [];
  if (isUsable("cut")) {
    handles.push({
      id: "cut",
      label: "Move the cross-section",
      text: "↔\uFE0E", // U+FE0E keeps an iPhone from drawing a symbol as an emoji.
      x: Number(settings.value("cut")),
      y: CROSS_SECTION_HANDLE_Y,
      hasVerticalLine: true,
      move: (x) => snappedValues(settings, { cut: x }),
    });
  }
  if (isUsable("boundary")) handles.push(...boundaryHandles(settings));
  if (isUsable("noise")) handles.push(...regionHandles(settings));
  for (const [name, track] of Object.entries(tracks)) {
    if (isUsable(name)) handles.push(trackHandle(settings, name, track));
  }
  return handles;
}
