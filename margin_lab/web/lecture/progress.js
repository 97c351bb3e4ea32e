// What the lecturer has done in each step: moved its controls, or revealed its answer.
//
// It is no part of the lecture's link. It outlasts a reload, but a link that is opened again starts
// afresh, so that a rehearsal gives no answer away.
import { readStored, writeStored } from "../state/storage.js";

/** @typedef {{ query?: string, isRevealed?: boolean }} StepProgress */

export class Progress {
  /** @type {Record<number, StepProgress>} By the step's index. */
  #steps = {};
  #lecture;

  /**
   * @param {string} lecture Tells this lecture from others.
   * @param {{ resumes: boolean }} options Whether to go on from what this tab has stored for it.
   */
  constructor(lecture, { resumes }) {
    this.#lecture = lecture;
    const stored = readStored("progress");
    if (resumes && stored?.lecture === lecture) this.#steps = stored.steps;
    this.#store();
  }

  /** @param {number} index */
  of(index) {
    return this.#steps[index] ?? {};
  }

  /**
   * @param {number} index
   * @param {StepProgress} changes
   */
  change(index, changes) {
    this.#steps[index] = { ...this.of(index), ...changes };
    this.#store();
  }

  #store() {
    writeStored("progress", { lecture: this.#lecture, steps: this.#steps });
  }
}

/** Whether the page was reloaded or gone back to, and not opened by its link. */
export function isReturnVisit() {
  const [navigation] = performance.getEntriesByType("navigation");
  return navigation instanceof PerformanceNavigationTiming && navigation.type !== "navigate";
}
