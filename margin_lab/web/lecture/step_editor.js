// One step in the lecture's editor: its title, its place, and its question.
import { button, element, firstClickOnly } from "../common/dom.js";
import { changeStep, moveStep, removeStep } from "./draft.js";
import { choiceLetter } from "./link.js";

/** @import { Step } from "../types.js" */
/** @import { Entry } from "./draft.js" */

/**
 * Makes a change to the draft. With `focus`, the list is drawn again, and the element with that
 * label in this step gets the focus.
 * @typedef {(change: () => void, options?: { focus: string }) => void} Edit
 */

/** In characters. These fit on a projector, and on the phones of a vote. */
export const LONGEST = { title: 120, question: 500, choice: 120 };
const MOST_CHOICES = 8;
const LESSON_LINK = /^[^?]*\blessons\/?(\?|$)/;

/**
 * @param {string} label
 * @param {string} value
 * @param {number} maxLength
 * @param {(text: string) => void} onInput
 */
export function textBox(label, value, maxLength, onInput) {
  const box = element("input.ml-wide", {
    type: "text",
    value,
    maxLength,
    placeholder: label,
    autocomplete: "off",
    "aria-label": label,
  });
  box.oninput = () => onInput(box.value);
  return box;
}

/**
 * @param {Entry} entry
 * @param {Edit} edit
 */
function questionEditor({ key, step }, edit) {
  const choices = [...step.choices];
  /**
   * @param {Partial<Step>} changes
   * @param {{ focus: string }} [options]
   */
  const change = (changes, options) => edit(() => changeStep(key, changes), options);
  /**
   * @param {string} label
   * @param {() => void} action
   */
  const chip = (label, action) =>
    button(".ml-chip", label, firstClickOnly(action), { "aria-label": label });
  if (!step.question && !choices.length) {
    const add = () => change({ choices: ["", ""] }, { focus: "Question" });
    return [element("div.ml-chips", {}, chip("Add a question", add))];
  }

  /**
   * @param {number | null} answer
   * @param {string} label
   */
  const radio = (answer, label) =>
    element("input", {
      type: "radio",
      name: key,
      checked: answer === step.answer,
      title: label,
      "aria-label": label,
      onchange: () => change({ answer }),
    });
  const rows = choices.map((choice, index) => {
    const letter = choiceLetter(index);
    const box = textBox(`Choice ${letter}`, choice, LONGEST.choice, (text) => {
      choices[index] = text;
      change({ choices });
    });
    return element("div.ml-row", {}, radio(index, `${letter} is right`), letter, box);
  });
  const addChoice = () =>
    change({ choices: [...choices, ""] }, { focus: `Choice ${choiceLetter(choices.length)}` });
  const remove = () =>
    change({ question: "", choices: [], answer: null }, { focus: "Add a question" });
  return [
    textBox("Question", step.question, LONGEST.question, (question) => change({ question })),
    element("p.ml-note", {}, "Mark the right choice. A blank choice is left out."),
    ...rows,
    element("div.ml-chips", {}, [
      element("label.ml-checkbox.ml-wide", {}, radio(null, "None is right"), "None is right"),
      choices.length < MOST_CHOICES && chip("Add a choice", addChoice),
      chip("Remove the question", remove),
    ]),
  ];
}

/**
 * @param {Entry} entry
 * @param {{ isFirst: boolean, isLast: boolean }} position
 * @param {Edit} edit
 */
export function stepEditor(entry, { isFirst, isLast }, edit) {
  const { key, step } = entry;
  /**
   * @param {string} symbol
   * @param {string} label
   * @param {() => void} change
   * @param {boolean} [disabled]
   */
  const tool = (symbol, label, change, disabled = false) => {
    const onClick = firstClickOnly(() => edit(change, { focus: label }));
    return button("", symbol, onClick, { title: label, "aria-label": label, disabled });
  };
  /** @param {string} title */
  const setTitle = (title) => edit(() => changeStep(key, { title }));
  return element("li", { "data-key": key }, [
    element("div.ml-row", {}, [
      textBox("Title of the step", step.title, LONGEST.title, setTitle),
      tool("↑", "Move up", () => moveStep(key, -1), isFirst),
      tool("↓", "Move down", () => moveStep(key, 1), isLast),
      tool("✕", "Remove the step", () => removeStep(key)),
    ]),
    element("p.ml-note.ml-step-link", { title: step.link }, step.link),
    ...(LESSON_LINK.test(step.link) ? [] : questionEditor(entry, edit)),
  ]);
}
