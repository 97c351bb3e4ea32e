// The widget for noise regions or a spline's points. It edits one of them, a row, at a time.
import { button, element, firstClickOnly, showPressed, updateChildren } from "../common/dom.js";
import { boundaryHandles } from "../handles/boundaries.js";
import { addRegion, crossSectionThrough } from "../handles/noise_regions.js";
import { removeRow } from "../handles/values.js";
import { formatRows } from "../state/settings.js";
import { numberBox } from "./inputs.js";
import { slider } from "./widgets.js";

/** @import { RowsControl, SettingsOwner } from "../types.js" */
/** @import { Binding } from "./inputs.js" */
/** @import { Widget } from "./widgets.js" */

/** @type {Record<string, string>} The parts that handles set. They get a box, and no slider. */
const BOX_LABELS = { x1: "x₁", x2: "x₂", radius: "radius", x: "x₁", y: "x₂" };
/** "+ Add" lines regions up from right to left, so that none hides another. */
const ADDED_REGIONS = { firstX: 0.55, spacing: 0.25, y: -0.6 };

/**
 * @param {RowsControl} control
 * @param {SettingsOwner} lab
 * @returns {Widget}
 */
export function rowsEditor(control, lab) {
  const { name, noun, parts, fewest, most } = control;
  const { settings } = lab;
  const rows = () => settings.rows(name);
  /** The row that was selected last, or else the last row. */
  const editedIndex = () => Math.min(lab.editedRows[name] ?? Infinity, rows().length - 1);
  /** @param {number[]} row */
  const crossSection = (row) => (name === "noise" ? crossSectionThrough(settings, row) : {});

  /** @type {ReturnType<typeof numberBox>[]} */
  const boxes = [];
  /** @type {HTMLElement[]} */
  const labelledBoxes = [];
  /** @type {Widget[]} */
  const sliders = [];
  for (const [column, part] of parts.entries()) {
    /** @type {Binding} */
    const binding = {
      get: () => String(rows()[editedIndex()][column]),
      set: (text) => {
        const edited = rows();
        const row = edited[editedIndex()];
        row[column] = Number(text);
        lab.change({ [name]: formatRows(edited), ...crossSection(row) });
      },
    };
    if (part.name in BOX_LABELS) {
      const box = numberBox(part, binding);
      boxes.push(box);
      labelledBoxes.push(element("label.ml-note", {}, BOX_LABELS[part.name], box.input));
    } else {
      sliders.push(slider(part, binding));
    }
  }
  const fields = element("div", {}, [
    ...sliders.map((widget) => widget.node),
    element("div.ml-boxes", {}, labelledBoxes),
    ...boxes.map((box) => box.problem),
  ]);

  /** The first "+" on the spline, if it has room for another point. */
  const firstAddHandle = () => boundaryHandles(settings).find((handle) => handle.add);
  const addPoint = () => {
    const handle = firstAddHandle();
    if (!handle?.add || !handle.row) return;
    lab.change(handle.add());
    lab.selectRow(handle.row);
  };
  const addNoiseRegion = () => {
    const index = rows().length;
    const { firstX, spacing, y } = ADDED_REGIONS;
    lab.change(addRegion(settings, [firstX - spacing * index, y]));
    lab.selectRow({ name, index });
  };
  const add = button(".ml-chip", "+ Add", name === "spline" ? addPoint : addNoiseRegion);
  const removeEdited = () => lab.change(removeRow(settings, { name, index: editedIndex() }));
  const remove = button(".ml-chip", "Remove", firstClickOnly(removeEdited));
  const rowButtons = Array.from({ length: most }, (_, index) => {
    const select = () => {
      lab.change(crossSection(rows()[index]));
      lab.selectRow({ name, index });
    };
    return button(".ml-chip", String(index + 1), select, { "aria-label": `${noun} ${index + 1}` });
  });
  const label = element("span.ml-label", { title: control.help }, control.label);
  const header = element("div.ml-chips");
  const hint = element("p.ml-note");
  const node = element("div.ml-control.ml-rows", { "data-rows": name }, header, hint, fields);

  const sync = () => {
    const count = rows().length;
    updateChildren(header, [label, add, ...(count > 1 ? rowButtons.slice(0, count) : []), remove]);
    for (const [index, rowButton] of rowButtons.entries()) {
      showPressed(rowButton, index === editedIndex());
    }
    add.disabled = count >= most || (name === "spline" && !firstAddHandle());
    remove.hidden = count <= fewest;
    const invitesTap = count === 0 && lab.handles.tapAddsRegion;
    hint.textContent = invitesTap ? "Or tap the map to put one there." : "";
    fields.hidden = count === 0;
    if (count > 0) for (const field of [...boxes, ...sliders]) field.sync();
  };
  return { node, sync };
}
