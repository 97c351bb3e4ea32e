// Turns coordinates on the map into values that the controls allow.
import { clamp } from "../common/numbers.js";
import { formatRows } from "../state/settings.js";

/** @import { Settings } from "../state/settings.js" */
/** @import { NumberControl, RowsControl, Values } from "../types.js" */
/** @import { RowId } from "./handle_geometry.js" */

/** Rounding to this many decimals turns 0.30000000000000004 into 0.3. */
const DECIMALS = 6;

/**
 * The nearest value that is on a control's steps and within its range.
 * @param {Pick<NumberControl, "low" | "high" | "step">} control
 * @param {number} value
 */
export function snap({ low, high, step }, value) {
  const multiple = Math.round(clamp(value, low, high) / step) * step;
  return Number(multiple.toFixed(DECIMALS)) + 0; // Adding 0 turns −0 into 0.
}

/**
 * @param {Settings} settings
 * @param {Record<string, number>} numbers New values of sliders, by name.
 * @returns {Values}
 */
export function snappedValues(settings, numbers) {
  const entries = Object.entries(numbers).map(([name, value]) => {
    const control = /** @type {NumberControl} */ (settings.spec.controls[name]);
    return [name, String(snap(control, value))];
  });
  return Object.fromEntries(entries);
}

/**
 * @param {Settings} settings
 * @param {"noise" | "spline"} name
 */
export function rowsControl(settings, name) {
  return /** @type {RowsControl} */ (settings.spec.controls[name]);
}

/**
 * The values that remove one noise region or spline point.
 * @param {Settings} settings
 * @param {RowId} row
 * @returns {Values}
 */
export function removeRow(settings, { name, index }) {
  return { [name]: formatRows(settings.rows(name).filter((_, other) => other !== index)) };
}
