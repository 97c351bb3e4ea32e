// A widget for each kind of control. A widget reports what the user did through its binding, and
// shows the binding's value when `sync` is called. It never supplies a value of its own.
import { button, element, showPressed } from "../common/dom.js";
import { checkboxes, numberBox, optionElements, rangeInput } from "./inputs.js";

/** @import * as types from "../types.js" */
/** @import { Binding } from "./inputs.js" */

/** @typedef {{ node: HTMLElement, sync: () => void }} Widget */

/** A formula is sent once the user has not typed for this long. */
const TYPING_DEBOUNCE_MS = 400;
const PENALTY_DIGITS = 3;
/** The penalty's value when cross-validation chooses it. */
const CROSS_VALIDATED = "cv";

/**
 * A control's label, with the help text that a click on the label opens.
 * @param {types.Control} control
 * @param {HTMLElement} [beside] What goes on the label's line.
 */
function heading(control, beside) {
  const help = element("p.ml-help", { hidden: true }, control.help);
  const toggleHelp = () => {
    help.hidden = !help.hidden;
    label.setAttribute("aria-expanded", String(!help.hidden));
  };
  const label = control.help
    ? button(".ml-label", control.label, toggleHelp, {
        title: control.help,
        "aria-expanded": false,
      })
    : element("span.ml-label", {}, control.label);
  return [element("div.ml-heading", {}, label, beside), help];
}

/**
 * A slider with a box to type in. Over a list of values, it shows the one nearest to the setting.
 * @param {types.NumberControl | types.GridControl} control
 * @param {Binding} binding
 * @returns {Widget}
 */
export function slider(control, binding) {
  const box = numberBox(control, binding);
  const range = rangeInput(control, (position) => {
    binding.set(String(control.kind === "Number" ? position : control.grid[position]));
  });
  const sync = () => {
    const text = binding.get();
    const value = Number(text);
    box.sync();
    if (control.kind === "Number") {
      const { low: min, high: max, step } = control;
      range.show({ min, max, step, position: value, text });
    } else {
      const distances = control.grid.map((listed) => Math.abs(listed - value));
      const nearest = distances.indexOf(Math.min(...distances));
      range.show({ max: control.grid.length - 1, position: nearest, text });
    }
  };
  const node = element("div.ml-control", {}, heading(control, box.input), range.input, box.problem);
  return { node, sync };
}

/**
 * A slider along a tree's pruning sequence, with a button that leaves it to cross-validation.
 * @param {types.PenaltyControl} control
 * @param {Binding} binding
 * @param {() => types.PenaltyStops | null} getStops Null until the first frame has arrived.
 * @returns {Widget}
 */
function penaltySlider(control, binding, getStops) {
  const box = numberBox(control, binding, (text) =>
    text === CROSS_VALIDATED ? "" : String(Number(Number(text).toPrecision(PENALTY_DIGITS))),
  );
  box.input.placeholder = "type";
  const range = rangeInput(control, (position) => {
    const stops = getStops();
    if (stops) binding.set(String(stops.values[position]));
  });
  const note = element("span.ml-note");
  const crossValidate = button(".ml-chip", "Cross-validate", () => binding.set(CROSS_VALIDATED));
  const sync = () => {
    const stops = getStops();
    range.input.disabled = !stops || stops.values.length < 2;
    if (stops) {
      const chosen = stops.values.indexOf(Number(binding.get()));
      const position = chosen < 0 ? stops.place : chosen;
      const text = stops.labels[position];
      range.show({ max: stops.values.length - 1, position, text });
      note.textContent = range.input.disabled ? "Every penalty gives one leaf." : text;
    }
    showPressed(crossValidate, binding.get() === CROSS_VALIDATED);
    box.sync();
  };
  const footer = element("div.ml-heading", {}, note, crossValidate);
  const parts = [...heading(control, box.input), range.input, footer, box.problem];
  return { node: element("div.ml-control", {}, parts), sync };
}

/**
 * @param {types.SeedControl} control
 * @param {Binding} binding
 * @returns {Widget}
 */
function seedButton(control, binding) {
  const box = numberBox(control, binding, (text) => text);
  const nextSeed = () => binding.set(String((Number(binding.get()) + 1) % (control.high + 1)));
  const newSample = button(".ml-wide", "New sample", nextSeed, { title: control.help });
  const label = element("label.ml-note", {}, "seed ", box.input);
  const row = element("div.ml-heading", {}, newSample, label);
  return { node: element("div.ml-control", {}, row, box.problem), sync: box.sync };
}

/**
 * @param {types.OptionsControl} control
 * @param {Binding} binding
 * @returns {Widget}
 */
function menu(control, { get, set }) {
  const select = element(
    "select",
    { name: control.name, autocomplete: "off", "aria-label": control.label },
    optionElements(control.options),
  );
  select.onchange = () => set(select.value);
  const sync = () => {
    if (select.value !== get()) select.value = get();
  };
  return { node: element("div.ml-control.ml-choice", {}, heading(control, select)), sync };
}

/**
 * @param {types.OptionsControl} control
 * @param {Binding} binding
 * @returns {Widget}
 */
function multipleChoice(control, { get, set }) {
  const list = checkboxes(control.name, control.options, (values) => {
    set(values.join(",") || "none");
  });
  const node = element("div.ml-control", {}, heading(control), list.node);
  return { node, sync: () => list.check(get().split(",")) };
}

/**
 * @param {types.TextControl} control
 * @param {Binding} binding
 * @returns {Widget}
 */
function formulaBox(control, { get, set }) {
  /** @type {ReturnType<typeof setTimeout> | undefined} Set while typed text waits to be sent. */
  let debounce;
  const box = element("textarea.ml-typed", {
    name: control.name,
    rows: control.name === "eta" ? 3 : 2,
    maxLength: control.longest,
    spellcheck: false,
    autocapitalize: "off",
    autocorrect: false,
    "aria-label": control.label,
  });
  const send = () => {
    clearTimeout(debounce);
    debounce = undefined;
    set(box.value.trim());
  };
  box.oninput = () => {
    clearTimeout(debounce);
    debounce = setTimeout(send, TYPING_DEBOUNCE_MS);
  };
  box.onchange = send;
  const sync = () => {
    if (debounce === undefined && box.value.trim() !== get()) box.value = get();
  };
  return { node: element("div.ml-control", {}, heading(control), box), sync };
}

/**
 * @param {Exclude<types.Control, types.RowsControl>} control
 * @param {Binding} binding
 * @param {() => types.PenaltyStops | null} getStops
 * @returns {Widget}
 */
export function createWidget(control, binding, getStops) {
  switch (control.kind) {
    case "Number":
    case "GridNumber":
      return slider(control, binding);
    case "TreePenalty":
      return penaltySlider(control, binding, getStops);
    case "Seed":
      return seedButton(control, binding);
    case "Choice":
      return menu(control, binding);
    case "Several":
      return multipleChoice(control, binding);
    case "Text":
      return formulaBox(control, binding);
    default:
      throw new Error(`There is no widget for ${JSON.stringify(control)}.`);
  }
}
