// The controls beside a picture: presets, widgets, Play, Keep as A, and More settings.
import { arrange, button, el, once } from "./dom.js";
import { rowsEditor } from "./rows.js";
import { WIDGETS } from "./widgets.js";

/** A chip for each preset, lit while the settings are the preset's. */
function presetChips(presets, lab) {
  const chips = presets.map(({ name, values }) =>
    button(".ml-chip", name, () => lab.change(values)),
  );
  const holds = ({ values }) =>
    Object.entries(values).every(([name, value]) => lab.settings.value(name) === value);
  // One that shapes only what is out of use, such as noise regions under a typed η, is not offered.
  const acts = ({ values }) => {
    const shaping = Object.keys(values).filter((name) => lab.settings.spec.shaping.includes(name));
    return !shaping.length || shaping.some((name) => lab.settings.applies(name));
  };
  const sync = () =>
    chips.forEach((chip, at) => {
      chip.setAttribute("aria-pressed", holds(presets[at]));
      chip.hidden = !acts(presets[at]);
    });
  return { node: el("div.ml-chips", { hidden: !chips.length }, chips), sync };
}

export class Panel {
  /** On the stage it holds only the controls that the link chose. */
  constructor(lab) {
    const { settings, onStage } = lab;
    const { view, spec } = settings;
    this.lab = lab;
    this.widgets = new Map(lab.offered.map((name) => [name, this.widget(spec.controls[name])]));
    this.presets = presetChips(onStage ? [] : view.presets, lab);
    this.examples = presetChips(spec.typed, lab);
    this.plays = view.sweeps.map((sweep) => {
      const toggle = once(() => lab.player.toggle(sweep));
      return { sweep, node: button(".ml-chip", "", toggle, { "data-play": sweep.name }) };
    });
    const title = "Hold this setting, and compare it with the next one.";
    this.keep = button(".ml-chip", "Keep as A", () => lab.keep(true), { title });
    this.release = button(".ml-chip", "Stop comparing", () => lab.keep(false));
    this.keep.hidden = onStage || view.is_study;
    this.front = el("div.ml-stack");
    this.rest = el("div.ml-stack");
    this.more = el("details", {}, el("summary", {}, "More settings"), this.rest);
    const plays = this.plays.map((play) => play.node);
    this.actions = el("div.ml-chips", {}, plays, this.keep, this.release);
    const parts = [this.presets.node, this.front, !onStage && this.actions, this.more];
    this.node = el("aside.ml-panel", { "aria-label": "Controls" }, parts);
  }

  widget(control) {
    const { lab } = this;
    if (control.kind === "Rows") return rowsEditor(control, lab);
    const get = () => lab.settings.value(control.name);
    const set = (value) => lab.change({ [control.name]: value });
    return WIDGETS[control.kind](control, get, set, lab);
  }

  /** What shapes the picture now comes to the front, even if the view lists it under More. */
  frontNames(names) {
    const { settings, onStage } = this.lab;
    if (onStage) return names;
    const typed = names.includes("eta") ? ["boundary", "eta", "density"] : [];
    const touched = Object.keys(this.lab.places).filter((name) => names.includes(name));
    const listed = [
      ...typed,
      ...settings.view.front,
      ...touched.filter((name) => settings.rows(name).length),
    ];
    return [...new Set(listed)].filter((name) => names.includes(name));
  }

  sync() {
    const { settings, player, onStage } = this.lab;
    const names = [...this.widgets.keys()].filter((name) => settings.applies(name));
    const front = this.frontNames(names);
    const rest = names.filter((name) => !front.includes(name));
    const nodes = (name) => [
      this.widgets.get(name).node,
      ...(name === "density" ? [this.examples.node] : []),
    ];
    arrange(this.front, front.flatMap(nodes));
    arrange(this.rest, rest.flatMap(nodes));
    this.more.hidden = !rest.length;
    this.node.hidden = !names.length;
    for (const name of names) this.widgets.get(name).sync();
    this.presets.sync();
    if (names.includes("density")) this.examples.sync();
    for (const { sweep, node } of this.plays) {
      const playing = player.sweep === sweep;
      const label = playing ? "❚❚ Pause" : `▶ Play ${settings.spec.controls[sweep.name].short}`;
      if (node.textContent !== label) node.textContent = label;
      node.hidden = !settings.applies(sweep.name);
      node.setAttribute("aria-pressed", playing);
    }
    this.release.hidden = onStage || !settings.comparing;
  }

  /** Bring an editor into sight within the panel, without moving the map under the hand. */
  reveal(name) {
    const node = this.widgets.get(name)?.node;
    if (!node?.isConnected) return;
    const [inner, outer] = [node, this.node].map((one) => one.getBoundingClientRect());
    if (inner.top < outer.top || inner.bottom > outer.bottom) {
      this.node.scrollTop += inner.top - outer.top - 8;
    }
  }
}
