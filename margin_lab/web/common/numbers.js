// Numbers as the user reads and types them.
/** @import { NumericControl } from "../types.js" */

/** Whole numbers from here up are shown with commas between the thousands. */
const SMALLEST_GROUPED = 10_000;
const SIGNIFICANT_DIGITS = 3;

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/**
 * A number from a link, for display: with a true minus sign, and commas in a large whole number.
 * @param {string} text
 */
export function formatNumber(text) {
  const value = Number(text);
  if (Number.isInteger(value) && value >= SMALLEST_GROUPED) return value.toLocaleString("en");
  return text.replace(/^-/, "−");
}

/**
 * A computed number, for display: whole, or else to three significant digits.
 * @param {number} value
 */
export function roundedNumber(value) {
  const isWhole = Number.isSafeInteger(value);
  const rounded = isWhole ? value : Number(value.toPrecision(SIGNIFICANT_DIGITS));
  return formatNumber(String(rounded)).replace(/e\+?/, "×10^").replace("-", "−");
}

/**
 * Read what the user typed. A comma is a decimal point, unless it groups the thousands of a whole
 * number.
 * @param {Pick<NumericControl, "low" | "high" | "whole">} control
 * @param {string} typed
 * @returns {number | null} Null if it is not a number that the control allows.
 */
export function parseNumber({ low, high, whole }, typed) {
  const text = typed.replace("−", "-").replaceAll(/\s/g, "");
  if (!text) return null;
  const isGrouped = whole && /^\d{1,3}(,\d{3})+$/.test(text);
  const value = Number(isGrouped ? text.replaceAll(",", "") : text.replace(",", "."));
  const isAllowed = value >= low && value <= high && (!whole || Number.isInteger(value));
  return isAllowed ? value : null;
}
