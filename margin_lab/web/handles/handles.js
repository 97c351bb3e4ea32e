// The handles over the map, which are moved by mouse, touch or keyboard. They follow the settings
// at once, and the picture under them follows with the next frame.
import { button, element, firstClickOnly, svgElement, updateChildren } from "../common/dom.js";
import { clamp } from "../common/numbers.js";
import { handlesOf } from "./handle_geometry.js";
import { addRegion, canAddRegion, crossSectionThrough } from "./noise_regions.js";

/** @import { Chart } from "../charts/chart.js" */
/** @import { Point, SettingsOwner } from "../types.js" */
/** @import { Handle } from "./handle_geometry.js" */

/**
 * A handle's elements. They outlast each move, which replaces only `handle`.
 * @typedef {object} HandleView
 * @property {Handle} handle
 * @property {HTMLButtonElement} knob
 * @property {SVGElement} [line] Its circle or vertical line.
 */

/** @type {Record<string, Point | undefined>} */
const ARROW_DIRECTIONS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
/** How far an arrow key moves a handle, in data coordinates, and how many times as far with Shift. */
const KEY_STEP = 0.02;
const STEPS_WITH_SHIFT = 5;
/** A pointer that moves less than this is a tap, and leaves the handle where it is. */
const DRAG_THRESHOLD_PX = 3;
/** Beyond this x, the ✕ goes to the left of its handle, so that it stays on the map. */
const FLIP_REMOVE_BUTTON_X = 0.8;

/**
 * Put an element on a handle's point, or on the map's edge if the point is beyond it.
 * @param {HTMLElement} node
 * @param {Handle} handle
 */
function moveTo(node, { x, y }) {
  node.style.left = `${50 * (1 + clamp(x, -1, 1))}%`;
  node.style.top = `${50 * (1 - clamp(y, -1, 1))}%`;
}

/**
 * The SVG path of a handle's circle, as two arcs, or of its vertical line. SVG's y points down.
 * @param {Handle} handle
 */
function linePath({ x, circle }) {
  if (!circle) return `M${x} -1V1`;
  const r = circle.radius;
  return `M${circle.x - r} ${-circle.y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
}

/**
 * @param {Element} node
 * @param {"touchstart" | "touchmove"} type
 */
function preventTouchDefault(node, type) {
  node.addEventListener(type, (event) => event.preventDefault(), { passive: false });
}

export class Handles {
  #node = element("div.ml-handles", { onclick: firstClickOnly((event) => this.#tapMap(event)) });
  #lines = svgElement("svg", { viewBox: "-1 -1 2 2", preserveAspectRatio: "none" });
  #removeButton = button(".ml-handle.ml-remove", "✕", null, { "data-handle": "remove" });
  /** @type {Map<string, HandleView>} By the handle's id. */
  #views = new Map();
  /** @type {Chart | undefined} */
  #map;
  #lab;

  /** @param {SettingsOwner} lab */
  constructor(lab) {
    this.#lab = lab;
  }

  /** Whether a tap on the map adds a noise region. */
  get tapAddsRegion() {
    const { settings, handledControls } = this.#lab;
    const isOffered = this.#map?.meta.map === "eta" && handledControls.includes("noise");
    return isOffered && canAddRegion(settings);
  }

  /**
   * Move onto the first map among these charts. In a comparison, that is the first of setting B.
   * @param {Chart[]} charts
   */
  attach(charts) {
    this.#map = charts.find((chart) => chart.meta.map && !chart.isKept);
    if (!this.#map) this.#node.remove();
    else if (this.#node.parentNode !== this.#map.overlay) this.#map.overlay.append(this.#node);
    this.sync();
  }

  /** Show the handles of the present settings. */
  sync() {
    if (!this.#map) return;
    const { settings, handledControls } = this.#lab;
    const handles = handlesOf(settings, handledControls, this.#map.meta.tracks);
    const views = handles.map((handle) => this.#updatedView(handle));
    this.#views = new Map(views.map((view) => [view.handle.id, view]));
    this.#placeRemoveButton(handles);
    const lines = views.flatMap((view) => view.line ?? []);
    const knobs = views.map((view) => view.knob);
    updateChildren(this.#lines, lines);
    updateChildren(this.#node, [this.#lines, ...knobs, this.#removeButton]);
    this.#node.classList.toggle("ml-can-add", this.tapAddsRegion);
  }

  /** @param {Handle} handle */
  #updatedView(handle) {
    const view = this.#views.get(handle.id) ?? this.#createView(handle);
    view.handle = handle;
    moveTo(view.knob, handle);
    if (!handle.add) {
      const [x, y] = [handle.x, handle.y].map((value) => Number(clamp(value, -1, 1).toFixed(2)));
      // Only the text is spoken, and only when the number changes.
      view.knob.setAttribute("aria-valuenow", String((x + y) / 2));
      view.knob.setAttribute("aria-valuetext", `x₁ ${x}, x₂ ${y}`.replaceAll("-", "−"));
    }
    for (const path of view.line?.children ?? []) path.setAttribute("d", linePath(handle));
    return view;
  }

  /**
   * @param {Handle} handle
   * @returns {HandleView}
   */
  #createView(handle) {
    const { id, label, text = "", circle, hasVerticalLine, add } = handle;
    const knob = button(add ? ".ml-handle.ml-add" : ".ml-handle", text, null, {
      title: label,
      "aria-label": add ? label : `${label}, with the arrow keys or by dragging`,
      "data-handle": id,
    });
    /** @type {HandleView} */
    const view = { handle, knob };
    if (add) {
      knob.onclick = firstClickOnly(() => this.#add(view.handle));
      return view;
    }
    // On a button, a screen reader would keep the arrow keys for itself.
    Object.assign(knob, { role: "slider", ariaValueMin: "-1", ariaValueMax: "1" });
    knob.onkeydown = (event) => this.#pressKey(event, view.handle);
    knob.onpointerdown = (event) => this.#startDrag(event, view, knob);
    // Otherwise a quick drag ends in an unseen fling, and the next tap only stops that.
    preventTouchDefault(knob, "touchmove");
    if (circle || hasVerticalLine) {
      const line = svgElement("g", { "data-handle": `${id}-line` });
      line.append(svgElement("path", { class: "ml-hit-area" }));
      if (circle) line.append(svgElement("path", { class: "ml-rim" }));
      // Inside an SVG, touch-action does not keep a finger from scrolling the page.
      preventTouchDefault(line, "touchstart");
      line.onpointerdown = (event) => this.#startDrag(event, view, line);
      view.line = line;
    }
    return view;
  }

  /**
   * Put the ✕ beside the selected region or point, if that can be removed.
   * @param {Handle[]} handles
   */
  #placeRemoveButton(handles) {
    const selected = this.#lab.selectedRow;
    const handle = handles.find(
      ({ remove, row }) => remove && row?.name === selected?.name && row?.index === selected?.index,
    );
    this.#removeButton.hidden = !handle;
    if (!handle) return;
    this.#removeButton.onclick = () => this.#remove(handle);
    this.#removeButton.setAttribute("aria-label", handle.label.replace("Move", "Remove"));
    this.#removeButton.classList.toggle("ml-flipped", handle.x > FLIP_REMOVE_BUTTON_X);
    moveTo(this.#removeButton, handle);
  }

  /** @param {MouseEvent} event */
  #tapMap(event) {
    if (event.target !== this.#node || !this.#map || !this.tapAddsRegion) return;
    const { settings } = this.#lab;
    const index = settings.rows("noise").length;
    this.#lab.change(addRegion(settings, this.#map.dataPointAt(event)));
    this.#lab.selectRow({ name: "noise", index });
  }

  /** @param {Handle} handle */
  #add({ add, row }) {
    if (!add || !row) return;
    this.#lab.change(add());
    this.#lab.selectRow(row);
  }

  /** @param {Handle} handle */
  #remove({ remove }) {
    if (!remove) return;
    this.#lab.change(remove());
    this.#lab.selectRow(null);
  }

  /**
   * @param {KeyboardEvent} event
   * @param {Handle} handle
   */
  #pressKey(event, handle) {
    const direction = ARROW_DIRECTIONS[event.key];
    if (direction && handle.move) {
      event.preventDefault();
      const count = event.shiftKey ? STEPS_WITH_SHIFT : 1;
      const [dx, dy] = direction.map((sign) => sign * count * KEY_STEP);
      this.#lab.change(
        handle.step?.(direction, count) ?? handle.move(handle.x + dx, handle.y + dy),
      );
      if (handle.row) this.#lab.selectRow(handle.row);
    } else if (["Delete", "Backspace"].includes(event.key) && handle.remove) {
      event.preventDefault();
      this.#remove(handle);
    }
  }

  /**
   * @param {PointerEvent} down
   * @param {HandleView} view
   * @param {HTMLElement | SVGElement} grabbed The handle's knob or its line.
   */
  #startDrag(down, view, grabbed) {
    const isMainButton = down.button === 0;
    if (!isMainButton || !this.#map) return;
    // A knob keeps the offset at which it was grabbed, so that it does not jump to the finger.
    const [startX, startY] = this.#map.dataPointAt(down);
    const offsetX = grabbed === view.knob ? view.handle.x - startX : 0;
    const offsetY = grabbed === view.knob ? view.handle.y - startY : 0;
    let isDragging = false;
    grabbed.setPointerCapture(down.pointerId);
    grabbed.onpointermove = (event) => {
      const distance = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY);
      isDragging ||= distance > DRAG_THRESHOLD_PX;
      if (!isDragging || !this.#map || !view.handle.move) return;
      const [x, y] = this.#map.dataPointAt(event);
      this.#lab.change(view.handle.move(clamp(x + offsetX, -1, 1), clamp(y + offsetY, -1, 1)));
    };
    grabbed.onlostpointercapture = () => {
      grabbed.onpointermove = null;
    };
    this.#select(view.handle);
  }

  /**
   * Select a handle's row. Selecting a noise region also moves the cross-section through it.
   * @param {Handle} handle
   */
  #select({ row }) {
    if (!row) return;
    const { settings } = this.#lab;
    if (row.name === "noise") {
      this.#lab.change(crossSectionThrough(settings, settings.rows("noise")[row.index]));
    }
    this.#lab.selectRow(row);
  }
}
