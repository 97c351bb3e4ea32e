// A widget for each kind of control: {node, sync}. It reports what the user did through `set`, and
// `sync` shows what `get` gives. It never supplies a value of its own.
import { button, el, say } from "./dom.js";

const TYPING_MS = 400;

function shownNumber(text) {
  const value = Number(text);
  if (Number.isInteger(value) && value >= 10_000) return value.toLocaleString("en");
  return text.replace(/^-/, "−");
}

/** A label that opens the control's help. */
function heading(control, ...beside) {
  const help = el("p.ml-help", { hidden: true }, control.help);
  const toggle = () => {
    help.hidden = !help.hidden;
    label.setAttribute("aria-expanded", !help.hidden);
  };
  const label = control.help
    ? button(".ml-label", control.label, toggle, { title: control.help, "aria-expanded": false })
    : el("span.ml-label", {}, control.label);
  return [el("div.ml-heading", {}, label, ...beside), help];
}

/** A box in which any number of the control's range can be typed. */
export function typedNumber(control, get, set, shown = shownNumber) {
  const { low, high, whole } = control;
  const problem = el("p.ml-problem", { role: "alert", hidden: true });
  const box = el("input.ml-value", {
    type: "text",
    inputMode: low < 0 ? "text" : "decimal",
    autocomplete: "off",
    "aria-label": `${control.label}, typed`,
    "data-value": control.name,
  });
  box.onchange = () => {
    const text = box.value.replace("−", "-").replaceAll(/\s/g, "");
    const grouped = whole && /^\d{1,3}(,\d{3})+$/.test(text);
    const value = Number((grouped ? text.replaceAll(",", "") : text.replace(",", ".")) || NaN);
    const fits = value >= low && value <= high && (!whole || Number.isInteger(value));
    const range = `${shownNumber(String(low))} to ${shownNumber(String(high))}`;
    say(problem, fits ? "" : `Type a ${whole ? "whole " : ""}number from ${range}.`);
    if (fits) set(String(value));
  };
  let last;
  const sync = () => {
    const text = shown(get());
    if (text === last) return;
    box.value = last = text;
    say(problem, "");
  };
  return { box, problem, sync };
}

/** A range input. While it is held, nothing but the hand moves it. */
export function track(control, oninput) {
  const input = el("input", {
    type: "range",
    name: control.name,
    autocomplete: "off",
    "aria-label": control.label,
    oninput: () => oninput(input.value),
  });
  const show = ({ min = 0, max, step = 1, value, text }) => {
    Object.assign(input, { min, max, step });
    if (!input.matches(":active")) input.value = value;
    input.setAttribute("aria-valuetext", text);
  };
  return { input, show };
}

export function slider(control, get, set) {
  const { rungs, low, high, step } = control;
  const typed = typedNumber(control, get, set);
  const range = track(control, (at) => set(String(rungs ? rungs[at] : Number(at))));
  const sync = () => {
    const [text, value] = [get(), Number(get())];
    typed.sync();
    if (!rungs) return range.show({ min: low, max: high, step, value, text });
    const gaps = rungs.map((rung) => Math.abs(rung - value));
    range.show({ max: rungs.length - 1, value: gaps.indexOf(Math.min(...gaps)), text });
  };
  const node = el("div.ml-control", {}, heading(control, typed.box), range.input, typed.problem);
  return { node, sync };
}

function penalty(control, get, set, lab) {
  const shown = (text) => (text === "cv" ? "" : String(Number(Number(text).toPrecision(3))));
  const typed = typedNumber(control, get, set, shown);
  typed.box.placeholder = "type";
  const range = track(control, (at) => set(String(lab.stops.values[at])));
  const note = el("span.ml-note");
  const validate = button(".ml-chip", "Cross-validate", () => set("cv"));
  const sync = () => {
    const { stops } = lab;
    const several = stops?.values.length > 1;
    range.input.disabled = !several;
    if (stops) {
      const asked = stops.values.indexOf(Number(get()));
      const value = asked < 0 ? stops.place : asked;
      range.show({ max: stops.values.length - 1, value, text: stops.labels[value] });
      note.textContent = several ? stops.labels[value] : "Every penalty gives one leaf.";
    }
    validate.setAttribute("aria-pressed", get() === "cv");
    typed.sync();
  };
  const foot = el("div.ml-heading", {}, note, validate);
  const parts = [heading(control, typed.box), range.input, foot, typed.problem];
  return { node: el("div.ml-control", {}, ...parts), sync };
}

function seed(control, get, set) {
  const typed = typedNumber(control, get, set, (text) => text);
  const next = () => set(String((Number(get()) + 1) % (control.high + 1)));
  const draw = button(".ml-wide", "New sample", next, { title: control.help });
  const row = el("div.ml-heading", {}, draw, el("label.ml-note", {}, "seed ", typed.box));
  return { node: el("div.ml-control", {}, row, typed.problem), sync: typed.sync };
}

function choice(control, get, set) {
  const options = control.options.map(([value, words]) => el("option", { value }, words));
  const properties = { name: control.name, autocomplete: "off", "aria-label": control.label };
  const select = el("select", { ...properties, onchange: () => set(select.value) }, options);
  const node = el("div.ml-control.ml-choice", {}, heading(control, select));
  return { node, sync: () => select.value !== get() && (select.value = get()) };
}

/** A tick box for each of the [value, words] options. `changed` gets the values ticked. */
export function ticks(name, options, changed) {
  const ticked = () => boxes.filter((box) => box.checked).map((box) => box.value);
  const onchange = () => changed(ticked());
  const boxes = options.map(([value]) => el("input", { type: "checkbox", name, value, onchange }));
  const labels = boxes.map((box, at) => el("label.ml-tick", {}, box, options[at][1]));
  const show = (values) => boxes.forEach((box) => (box.checked = values.includes(box.value)));
  return { node: el("div.ml-ticks", {}, labels), show, ticked };
}

function several(control, get, set) {
  const list = ticks(control.name, control.options, (values) => set(values.join(",") || "none"));
  const node = el("div.ml-control", {}, heading(control), list.node);
  return { node, sync: () => list.show(get().split(",")) };
}

function typedText(control, get, set) {
  let timer = null;
  const box = el("textarea.ml-typed", {
    name: control.name,
    rows: control.name === "eta" ? 3 : 2,
    maxLength: control.longest,
    spellcheck: false,
    autocapitalize: "off",
    "aria-label": control.label,
  });
  const send = () => {
    clearTimeout(timer);
    timer = null;
    set(box.value.trim());
  };
  box.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(send, TYPING_MS);
  };
  box.onchange = send;
  const sync = () => timer === null && box.value.trim() !== get() && (box.value = get());
  return { node: el("div.ml-control", {}, heading(control), box), sync };
}

export const WIDGETS = {
  Number: slider,
  Ladder: slider,
  TreePenalty: penalty,
  Seed: seed,
  Choice: choice,
  Several: several,
  Text: typedText,
};
