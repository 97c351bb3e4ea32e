// The lecture that is being put together, in the browser's local storage.
//
// All tabs share that storage, with no lock. So each step has an entry of its own, and no tab ever
// writes a list that another may have added to.
import { lectureFragment } from "./link.js";

/** @import { LectureHeading, Step } from "../types.js" */
/** @typedef {{ key: string, place: number, step: Step }} Entry Steps are ordered by `place`. */

const HEADING_KEY = "margin-lab:lecture-heading";
const STEP_PREFIX = "margin-lab:lecture-step:";
/** As in margin_lab/lessons/lecture.py. */
const MOST_STEPS = 100;

/** The draft could not be changed. The message says why, for the user. */
export class DraftError extends Error {}

/**
 * @param {string} key
 * @returns {any} Null if there is no such entry, or the browser refuses to give it.
 */
function read(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {object} value
 */
function write(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch (cause) {
    const message = "This browser will not store the lecture. Allow this site to store data.";
    throw new DraftError(message, { cause });
  }
}

function stepKeys() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(STEP_PREFIX));
  } catch {
    return [];
  }
}

/** @returns {Entry[]} In the lecture's order. Two that were added at once are ordered by key. */
export function draftEntries() {
  const entries = stepKeys()
    .sort()
    .map((key) => ({ key, ...read(key) }));
  return entries.filter(({ step }) => step).sort((a, b) => a.place - b.place);
}

/** @returns {LectureHeading} */
export function draftHeading() {
  return read(HEADING_KEY) ?? { title: "", unused: [] };
}

/** The draft as the part of a link after the #. */
export function draftFragment() {
  const steps = draftEntries().map(({ step }) => step);
  return lectureFragment(draftHeading(), steps);
}

/** @param {LectureHeading} heading */
export function setHeading({ title, unused }) {
  write(HEADING_KEY, { title, unused });
}

/**
 * Add steps at the end.
 * @param {Step[]} steps
 * @returns {number} How many the draft then has.
 */
export function addSteps(steps) {
  const entries = draftEntries();
  if (entries.length + steps.length > MOST_STEPS) {
    throw new DraftError(`A lecture can have ${MOST_STEPS} steps. Remove some first.`);
  }
  const first = (entries.at(-1)?.place ?? 0) + 1;
  for (const [index, step] of steps.entries()) {
    const name = crypto.getRandomValues(new Uint32Array(2)).join("-");
    write(STEP_PREFIX + name, { place: first + index, step });
  }
  return entries.length + steps.length;
}

/**
 * Change a step as it is now stored, unless another tab has removed it.
 * @param {string} key
 * @param {Partial<Step>} changes
 */
export function changeStep(key, changes) {
  const stored = read(key);
  if (stored) write(key, { ...stored, step: { ...stored.step, ...changes } });
}

/**
 * @param {string} key
 * @param {-1 | 1} direction Towards the start, or the end.
 */
export function moveStep(key, direction) {
  const entries = draftEntries();
  const from = entries.findIndex((entry) => entry.key === key);
  if (from < 0 || !entries[from + direction]) return;
  entries.splice(from + direction, 0, ...entries.splice(from, 1));
  for (const [place, entry] of entries.entries()) {
    if (entry.place !== place) write(entry.key, { place, step: entry.step });
  }
}

/** @param {string} key */
export function removeStep(key) {
  localStorage.removeItem(key);
}

export function clearDraft() {
  for (const key of stepKeys()) removeStep(key);
  setHeading({ title: "", unused: [] });
}

/** @param {string} key Of an entry in local storage. */
export function isDraftKey(key) {
  return key === HEADING_KEY || key.startsWith(STEP_PREFIX);
}
