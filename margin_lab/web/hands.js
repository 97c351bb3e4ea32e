// Handles over the map, moved by mouse, touch or keyboard. They follow the settings at once, and
// the picture under them follows with the next frame.
import { arrange, button, clamp, el, once } from "./dom.js";
import { cutAt, handlesOf, newRegion } from "./shapes.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const KEY_STEP = 0.02;
const SLOP_PX = 3;

function svg(tag, attributes = {}) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

export class Hands {
  /** `lab` gives the settings, the controls `offered`, the row `selected`, `select` and `change`. */
  constructor(lab) {
    this.lab = lab;
    this.parts = new Map();
    this.lines = svg("svg", { viewBox: "-1 -1 2 2", preserveAspectRatio: "none" });
    this.remover = button(".ml-handle.ml-remove", "✕", null, { "data-handle": "remove" });
    this.node = el("div.ml-hands", { onclick: once((event) => this.tapMap(event)) });
  }

  /** Move onto the first map of the setting that moves. */
  attach(charts) {
    this.chart = charts.find((one) => one.chart && one.meta.map && !one.chart.kept);
    if (!this.chart) this.node.remove();
    else if (this.node.parentNode !== this.chart.over) this.chart.over.append(this.node);
    this.sync();
  }

  get canAdd() {
    const { settings, offered } = this.lab;
    if (this.chart?.meta.map !== "eta" || !offered.includes("noise")) return false;
    return (
      settings.applies("noise") && settings.rows("noise").length < settings.spec.controls.noise.most
    );
  }

  tapMap(event) {
    if (event.target !== this.node || !this.canAdd) return;
    const { settings } = this.lab;
    const at = settings.rows("noise").length;
    this.lab.change(newRegion(settings, ...this.chart.locate(event)));
    this.lab.select("noise", at);
  }

  sync() {
    if (!this.chart) return;
    const handles = handlesOf(this.lab.settings, this.lab.offered);
    const parts = handles.map((handle) => this.place(handle));
    this.parts = new Map(parts.map((part) => [part.handle.id, part]));
    const chosen = handles.find(
      (one) => one.remove && String(one.row) === String(this.lab.selected),
    );
    this.remover.hidden = !chosen;
    if (chosen) {
      this.remover.onclick = () => this.remove(chosen);
      this.remover.setAttribute("aria-label", chosen.label.replace("Move", "Remove"));
      this.remover.classList.toggle("ml-flipped", chosen.x > 0.8);
      Object.assign(this.remover.style, position(chosen));
    }
    arrange(
      this.lines,
      parts.flatMap((part) => part.line ?? []),
    );
    arrange(this.node, [this.lines, ...parts.map((part) => part.node), this.remover]);
    this.node.classList.toggle("ml-can-add", this.canAdd);
  }

  place(handle) {
    const part = this.parts.get(handle.id) ?? this.make(handle);
    part.handle = handle;
    Object.assign(part.node.style, position(handle));
    const [x, y, r] = handle.ring ?? [handle.x];
    const path = handle.ring
      ? `M${x - r} ${-y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`
      : `M${x} -1V1`;
    for (const stroke of part.line?.children ?? []) stroke.setAttribute("d", path);
    return part;
  }

  make({ id, label, text = "", ring, upright, tap }) {
    const keys = tap ? "" : ", with the arrow keys or by dragging";
    const properties = { title: label, "aria-label": label + keys, "data-handle": id };
    const part = { node: button(`.ml-handle${tap ? ".ml-adder" : ""}`, text, null, properties) };
    if (tap) {
      part.node.onclick = once(() => {
        const { handle } = part;
        this.lab.change(handle.tap());
        this.lab.select(...handle.adds);
      });
      return part;
    }
    part.node.onkeydown = (event) => this.press(event, part.handle);
    part.node.onpointerdown = (event) => this.drag(event, part, true);
    // Or a quick drag ends in an unseen fling, and the next tap only stops that.
    part.node.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
    if (ring || upright) {
      part.line = svg("g", { "data-handle": `${id}-line` });
      part.line.append(svg("path", { class: "ml-grip" }));
      if (ring) part.line.append(svg("path", { class: "ml-rim" }));
      // Inside an SVG, touch-action does not keep a finger from scrolling the page.
      part.line.addEventListener("touchstart", (event) => event.preventDefault(), {
        passive: false,
      });
      part.line.onpointerdown = (event) => this.drag(event, part, false);
    }
    return part;
  }

  touch({ row }) {
    if (!row) return;
    const { settings } = this.lab;
    if (row[0] === "noise") this.lab.change(cutAt(settings, settings.rows("noise")[row[1]]));
    this.lab.select(...row);
  }

  remove(handle) {
    this.lab.change(handle.remove());
    this.lab.select(null);
  }

  press(event, handle) {
    const arrow = ARROWS[event.key];
    const removes = ["Delete", "Backspace"].includes(event.key) && handle.remove;
    if (!arrow && !removes) return;
    event.preventDefault();
    if (removes) return this.remove(handle);
    const step = KEY_STEP * (event.shiftKey ? 5 : 1);
    this.lab.change(handle.move(handle.x + step * arrow[0], handle.y + step * arrow[1]));
    if (handle.row) this.lab.select(...handle.row);
  }

  /** A knob keeps the offset at which it was grabbed, so that it does not jump to the finger. */
  drag(down, part, isKnob) {
    if (down.button) return;
    const [target, start] = [down.currentTarget, this.chart.locate(down)];
    const offset = isKnob ? [part.handle.x - start[0], part.handle.y - start[1]] : [0, 0];
    let moved = false;
    target.setPointerCapture(down.pointerId);
    target.onpointermove = (event) => {
      moved ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > SLOP_PX;
      if (!moved || !this.chart) return;
      const [x, y] = this.chart.locate(event).map((at, axis) => clamp(at + offset[axis], -1, 1));
      this.lab.change(part.handle.move(x, y));
    };
    target.onlostpointercapture = () => (target.onpointermove = null);
    this.touch(part.handle);
  }
}

function position({ x, y }) {
  return { left: `${50 * (1 + clamp(x, -1, 1))}%`, top: `${50 * (1 - clamp(y, -1, 1))}%` };
}
