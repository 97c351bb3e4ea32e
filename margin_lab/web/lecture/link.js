// Writes lecture format 1. Only the server reads it: see margin_lab/lessons/lecture.py.
import { joinQueries } from "../common/query.js";

/** @import { Field, LectureHeading, Step } from "../types.js" */

const POSITION = "at";

/** @param {number} index Of a choice, from 0. */
export function choiceLetter(index) {
  return String.fromCharCode("A".charCodeAt(0) + index);
}

/**
 * A choice that is still blank is left out, and so is an answer that points at one.
 * @param {Step} step
 * @returns {Field[]}
 */
function stepFields({ link, title, question, choices, answer, unused }) {
  const filled = [...choices.keys()].filter((index) => choices[index].trim());
  const right = answer === null ? -1 : filled.indexOf(answer);
  /** @type {Field[]} */
  const optional = [
    ["title", title],
    ["question", question],
    ...filled.map((index) => /** @type {Field} */ (["choice", choices[index]])),
    ["answer", right < 0 ? "" : choiceLetter(right)],
  ];
  return [["step", link], ...optional.filter(([, value]) => value), ...unused];
}

/**
 * The part of a lecture's link after the #.
 * @param {LectureHeading} heading
 * @param {Step[]} steps
 */
export function lectureFragment({ title, unused }, steps) {
  const fields = [...(title ? [["title", title]] : []), ...unused, ...steps.flatMap(stepFields)];
  // A + for each space is shorter, but not every reader of a fragment takes it for one.
  return String(new URLSearchParams(fields)).replaceAll("+", "%20");
}

/**
 * A fragment that opens on a given step.
 * @param {string} fragment
 * @param {number} index
 */
export function atStep(fragment, index) {
  return joinQueries(fragment, index > 0 ? `${POSITION}=${index + 1}` : "");
}

/** The index of the step that the page's address names, which may be past the last one. */
export function stepInAddress() {
  const number = Number(new URLSearchParams(location.hash.slice(1)).getAll(POSITION).at(-1));
  return Number.isInteger(number) && number > 0 ? number - 1 : 0;
}
