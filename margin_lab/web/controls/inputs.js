// The form elements from which widgets and dialogs are made.
import { element, showText } from "../common/dom.js";
import { formatNumber, parseNumber } from "../common/numbers.js";
/** @import { NumericControl, Option } from "../types.js" */

/**
 * How a widget reads its value, and reports what the user did. Values are text, as in a link.
 * @typedef {{ get: () => string, set: (value: string) => void }} Binding
 */

/**
 * A box in which any number of a control's range can be typed.
 * @param {NumericControl} control
 * @param {Binding} binding
 * @param {(value: string) => string} [format]
 * @returns The box, the element that explains a refused entry, and a function to show the value.
 */
export function numberBox(control, { get, set }, format = formatNumber) {
  const { low, high, whole } = control;
  const problem = element("p.ml-problem", { role: "alert", hidden: true });
  const input = element("input.ml-value", {
    type: "text",
    inputMode: low < 0 ? "text" : "decimal", // A phone's decimal keypad may have no minus sign.
    autocomplete: "off",
    "aria-label": `${control.label}, typed`,
    "data-value": control.name,
  });
  input.onchange = () => {
    const value = parseNumber(control, input.value);
    const range = `${formatNumber(String(low))} to ${formatNumber(String(high))}`;
    showText(problem, value === null ? `Type a ${whole ? "whole " : ""}number from ${range}.` : "");
    if (value !== null) set(String(value));
  };
  /** @type {string | undefined} */
  let shown;
  /** What is being typed is overwritten only if the value itself has changed. */
  const sync = () => {
    const text = format(get());
    if (text === shown) return;
    shown = text;
    input.value = text;
    showText(problem, "");
  };
  return { input, problem, sync };
}

/**
 * A range input. While the user holds it, `show` does not move it.
 * @param {{ name: string, label: string }} control
 * @param {(position: number) => void} onInput
 */
export function rangeInput({ name, label }, onInput) {
  const input = element("input", { type: "range", name, autocomplete: "off", "aria-label": label });
  input.oninput = () => onInput(Number(input.value));
  /**
   * @param {{ min?: number, max: number, step?: number, position: number, text: string }} state
   *   `text` is what a screen reader says in place of the position.
   */
  const show = ({ min = 0, max, step = 1, position, text }) => {
    Object.assign(input, { min, max, step });
    if (!input.matches(":active")) input.value = String(position);
    input.setAttribute("aria-valuetext", text);
  };
  return { input, show };
}

/**
 * A checkbox for each option.
 * @param {string} name
 * @param {Option[]} options
 * @param {(checked: string[]) => void} [onChange]
 */
export function checkboxes(name, options, onChange) {
  const boxes = options.map(([value]) =>
    element("input", { type: "checkbox", name, value, onchange: () => onChange?.(checked()) }),
  );
  /** @returns {string[]} */
  const checked = () => boxes.filter((box) => box.checked).map((box) => box.value);
  /** @param {string[]} values */
  const check = (values) => {
    for (const box of boxes) box.checked = values.includes(box.value);
  };
  const labels = options.map(([, label], index) =>
    element("label.ml-checkbox", {}, boxes[index], label),
  );
  return { node: element("div.ml-checkboxes", {}, labels), checked, check };
}

/**
 * The children of a `select`.
 * @param {Option[]} options
 */
export function optionElements(options) {
  return options.map(([value, label]) => element("option", { value }, label));
}
