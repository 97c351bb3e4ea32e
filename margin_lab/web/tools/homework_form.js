// The part of the lessons' Export dialog that makes homework. The server checks every field.
import { button, element, showText } from "../common/dom.js";
import { encodeQuery } from "../common/query.js";
import { checkboxes } from "../controls/inputs.js";
import { request, transfer } from "../requests/http.js";
import { downloadButton, explainFailure } from "./downloads.js";
import { isLocal } from "./links.js";

/** @import { Option, Properties } from "../types.js" */

/** @typedef {{ exercises: Option[], max_students: number }} Offer Each exercise's name and title. */

const DEFAULT_STUDENTS = "30";

/**
 * @param {string} label
 * @param {Properties<HTMLInputElement>} properties
 */
function textField(label, properties) {
  const input = element("input", { type: "text", autocomplete: "off", ...properties });
  return { input, node: element("label.ml-row", {}, element("span", {}, label), input) };
}

/**
 * @param {URL} root
 * @param {Offer} offer
 */
function form(root, offer) {
  const problem = element("p.ml-problem", { role: "alert", hidden: true });
  const names = offer.exercises.map(([name]) => name);
  const count = element("span");
  const exercises = checkboxes("exercises", offer.exercises, (checked) => choose(checked));
  /** @param {string[]} chosen */
  const choose = (chosen) => {
    exercises.check(chosen);
    count.textContent = `Exercises: ${chosen.length} of ${names.length}`;
  };
  choose(names);
  const students = textField(`Students, up to ${offer.max_students}`, {
    value: DEFAULT_STUDENTS,
    inputMode: "numeric",
  });
  const seed = textField("Seed, to repeat a set", {
    placeholder: "a new secret one",
    inputMode: "numeric",
  });
  const labAddress = textField("The lab's public address", {
    value: isLocal(root) ? "" : root.href,
    placeholder: "none, so no links",
    inputMode: "url",
  });
  const query = () =>
    encodeQuery({
      exercises: exercises.checked().join(","),
      students: students.input.value,
      seed: seed.input.value,
      lab_address: labAddress.input.value,
    });
  /**
   * @param {string} label
   * @param {"moodle" | "sheets"} format
   * @param {string} ending
   */
  const save = (label, format, ending) =>
    downloadButton({
      label,
      address: () => new URL(`take/homework/${format}?${query()}`, root),
      fileName: `margin-lab-homework.${ending}`,
      problem,
    });
  const note =
    "The key and the XML hold the seed, so keep them to yourself. Students can also export " +
    "solved variants here, so this suits practice and not an examination.";
  return [
    element("div.ml-row", {}, [
      count,
      button("", "All", () => choose(names)),
      button("", "None", () => choose([])),
    ]),
    exercises.node,
    students.node,
    seed.node,
    labAddress.node,
    element("div.ml-chips", {}, [
      save("Moodle XML", "moodle", "xml"),
      save("Sheets and key", "sheets", "zip"),
    ]),
    problem,
    element("p.ml-note", {}, note),
  ];
}

/**
 * It fills itself once the server has listed the exercises.
 * @param {URL} root The server's base address.
 */
export function homeworkSection(root) {
  const status = element("p", { role: "status" }, "Fetching the exercises…");
  request(new URL("take/homework/exercises", root))
    .then((response) => transfer(response.json()))
    .then((offer) => status.replaceWith(...form(root, offer)))
    .catch((error) => showText(status, explainFailure(error)));
  const heading = element("h3", {}, "Homework for each student");
  return element("section.ml-homework", {}, heading, status);
}
