// The editor for noise regions and a curve's points: one of them at a time.
import { arrange, button, el, once } from "./dom.js";
import { spellRows } from "./settings.js";
import { cutAt, handlesOf, newRegion } from "./shapes.js";
import { slider, typedNumber } from "./widgets.js";

/** The map's handles set these, so they only get a box to type in. */
const ON_THE_MAP = { x1: "x₁", x2: "x₂", radius: "radius", x: "x₁", y: "x₂" };

export function rowsEditor(control, lab) {
  const { name, noun, parts, fewest, most } = control;
  const { settings } = lab;
  const rows = () => settings.rows(name);
  const place = () => Math.min(lab.places[name] ?? Infinity, rows().length - 1);
  const cut = (row) => (name === "noise" ? cutAt(settings, row) : {});
  const bind = (at) => [
    () => String(rows()[place()][at]),
    (text) => {
      const row = rows()[place()].with(at, Number(text));
      lab.change({ [name]: spellRows(rows().with(place(), row)), ...cut(row) });
    },
  ];
  const boxes = parts.flatMap((part, at) =>
    part.name in ON_THE_MAP ? [{ part, ...typedNumber(part, ...bind(at)) }] : [],
  );
  const sliders = parts.flatMap((part, at) =>
    part.name in ON_THE_MAP ? [] : [slider(part, ...bind(at))],
  );
  const typed = boxes.map(({ part, box }) => el("label.ml-note", {}, ON_THE_MAP[part.name], box));
  const editor = el(
    "div",
    {},
    sliders.map((one) => one.node),
    el("div.ml-boxes", {}, typed),
    boxes.map((one) => one.problem),
  );

  const adder = () => handlesOf(settings, ["boundary"]).find((handle) => handle.tap);
  const add = button(".ml-chip", "+ Add", () => {
    const count = rows().length;
    const point = name === "spline" && adder();
    lab.change(point ? point.tap() : newRegion(settings, 0.55 - 0.25 * count, -0.6));
    lab.select(name, point ? point.adds[1] : count);
  });
  const drop = () => lab.change({ [name]: spellRows(rows().toSpliced(place(), 1)) });
  const remove = button(".ml-chip", "Remove", once(drop));
  const tabs = Array.from({ length: most }, (_, at) => {
    const choose = () => {
      lab.change(cut(rows()[at]));
      lab.select(name, at);
    };
    return button(".ml-chip", String(at + 1), choose, { "aria-label": `${noun} ${at + 1}` });
  });
  const label = el("span.ml-label", { title: control.help }, control.label);
  const list = el("div.ml-chips");
  const hint = el("p.ml-note");
  const node = el("div.ml-control.ml-rows", { "data-rows": name }, list, hint, editor);

  const sync = () => {
    const count = rows().length;
    arrange(list, [label, add, ...(count > 1 ? tabs.slice(0, count) : []), remove]);
    tabs.forEach((tab, at) => tab.setAttribute("aria-pressed", at === place()));
    add.disabled = count >= most || (name === "spline" && !adder());
    remove.hidden = count <= fewest;
    hint.textContent = !count && lab.hands.canAdd ? "Or tap the map to put one there." : "";
    editor.hidden = !count;
    if (count) for (const one of [...boxes, ...sliders]) one.sync();
  };
  return { node, sync };
}
