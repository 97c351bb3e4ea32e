// The tab's session storage. A browser may refuse it, above all inside another site's iframe, and
// the script then does without.
/** @import { StepProgress } from "../lecture/progress.js" */
/** @import { Attempt } from "../lessons/exercise.js" */
/** @import { Values } from "../types.js" */

/**
 * @typedef {object} Stored
 * @property {{ chosen: Values, kept: Values | null, views: Record<string, string> }} settings
 * @property {Record<string, string | null>} guesses The answer given in each lesson, by its key.
 * @property {{ lecture: string, steps: Record<number, StepProgress> }} progress
 * @property {Record<string, Attempt>} attempts At each exercise, by its lesson and index.
 * @property {string} ticket The name by which the server knows this tab in a study.
 * @property {boolean} runsVote Whether this tab runs the browser's room for votes.
 */

const PREFIX = "margin-lab:";

/**
 * @template {keyof Stored} Key
 * @param {Key} key
 * @returns {Stored[Key] | null}
 */
export function readStored(key) {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @template {keyof Stored} Key
 * @param {Key} key
 * @param {Stored[Key]} value
 */
export function writeStored(key, value) {
  try {
    sessionStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // The address bar still holds this page's settings.
  }
}
