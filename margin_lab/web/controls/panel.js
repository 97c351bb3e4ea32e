// The controls beside a picture: presets, widgets, Play, Keep as A, and More settings.
import { button, element, firstClickOnly, showPressed, updateChildren } from "../common/dom.js";
import { rowsEditor } from "./rows_editor.js";
import { createWidget } from "./widgets.js";

/** @import { Lab } from "../pages/lab.js" */
/** @import { Control, Preset, SettingsOwner } from "../types.js" */
/** @import { Widget } from "./widgets.js" */

/** The room that is left above a widget when the panel scrolls to it. */
const SCROLL_MARGIN_PX = 8;

/**
 * A button for each preset, which shows as pressed while the settings are the preset's.
 * @param {Preset[]} presets
 * @param {Lab} lab
 * @returns {Widget}
 */
function presetButtons(presets, lab) {
  const { settings } = lab;
  const buttons = presets.map(({ name, values }) =>
    button(".ml-chip", name, () => lab.change(values)),
  );
  const sync = () => {
    for (const [index, { values }] of presets.entries()) {
      const names = Object.keys(values);
      const isInForce = names.every((name) => settings.value(name) === values[name]);
      showPressed(buttons[index], isInForce);
      // A preset is hidden if it would not change the distribution that it is meant to, as when it
      // sets noise regions under a typed η.
      const shaping = names.filter((name) => settings.spec.distribution_controls.includes(name));
      buttons[index].hidden = shaping.length > 0 && !shaping.some((name) => settings.applies(name));
    }
  };
  return { node: element("div.ml-chips", { hidden: !buttons.length }, buttons), sync };
}

/**
 * @param {Control} control
 * @param {SettingsOwner} lab
 * @returns {Widget}
 */
export function boundWidget(control, lab) {
  if (control.kind === "Rows") return rowsEditor(control, lab);
  const binding = {
    get: () => lab.settings.value(control.name),
    /** @param {string} value */
    set: (value) => lab.change({ [control.name]: value }),
  };
  return createWidget(control, binding, () => lab.penaltyStops);
}

/** The panel of one view. On the stage it holds the presets, and the controls that the link chose. */
export class Panel {
  #main = element("div.ml-stack");
  #rest = element("div.ml-stack");
  #more = element("details", {}, element("summary", {}, "More settings"), this.#rest);
  #lab;
  /** @type {Map<string, Widget>} By the control's name. */
  #widgets;
  #presets;
  #formulaExamples;
  #playButtons;
  #stopComparing;

  /** @param {Lab} lab */
  constructor(lab) {
    const { view, spec } = lab.settings;
    this.#lab = lab;
    this.#widgets = new Map(
      lab.offeredControls.map((name) => [name, boundWidget(spec.controls[name], lab)]),
    );
    this.#presets = presetButtons(view.presets, lab);
    this.#formulaExamples = presetButtons(spec.formula_examples, lab);
    this.#playButtons = view.sweeps.map((sweep) => {
      const toggle = firstClickOnly(() => lab.player.toggle(sweep));
      return { sweep, node: button(".ml-chip", "", toggle, { "data-play": sweep.name }) };
    });
    const keep = button(".ml-chip", "Keep as A", () => lab.setComparing(true), {
      title: "Hold this setting, and compare it with the next one.",
      hidden: lab.isOnStage || view.is_study,
    });
    this.#stopComparing = button(".ml-chip", "Stop comparing", () => lab.setComparing(false));
    const playNodes = this.#playButtons.map(({ node }) => node);
    /** Play and the comparison's buttons. The stage puts them beside its title. */
    this.actions = element("div.ml-chips", {}, playNodes, keep, this.#stopComparing);
    this.node = element("aside.ml-panel", { "aria-label": "Controls" }, [
      this.#presets.node,
      this.#main,
      !lab.isOnStage && this.actions,
      this.#more,
    ]);
  }

  /** Show the present settings, in those widgets that apply to them. */
  sync() {
    const { settings, isOnStage } = this.#lab;
    const names = [...this.#widgets.keys()].filter((name) => settings.applies(name));
    const mainNames = isOnStage ? names : this.#mainNames(names);
    const main = this.#widgetsOf(mainNames);
    const rest = this.#widgetsOf(names.filter((name) => !mainNames.includes(name)));
    /** @param {Widget} widget */
    const nodeOf = (widget) => widget.node;
    updateChildren(this.#main, main.map(nodeOf));
    updateChildren(this.#rest, rest.map(nodeOf));
    this.#more.hidden = !rest.length;
    this.node.hidden = !names.length && !settings.view.presets.length;
    for (const widget of [...main, ...rest, this.#presets]) widget.sync();
    this.#syncPlayButtons();
    this.#stopComparing.hidden = isOnStage || !settings.isComparing;
  }

  /**
   * Bring a widget into sight. Only the panel scrolls, so the map does not move during a drag.
   * @param {string} name
   */
  scrollTo(name) {
    const node = this.#widgets.get(name)?.node;
    if (!node?.isConnected) return;
    const widget = node.getBoundingClientRect();
    const panel = this.node.getBoundingClientRect();
    if (widget.top < panel.top || widget.bottom > panel.bottom) {
      this.node.scrollTop += widget.top - panel.top - SCROLL_MARGIN_PX;
    }
  }

  /**
   * The widgets of these controls. The examples of typed formulas follow the last formula's box.
   * @param {string[]} names
   */
  #widgetsOf(names) {
    return names.flatMap((name) => {
      const widget = this.#widgets.get(name);
      if (!widget) return [];
      return name === "density" ? [widget, this.#formulaExamples] : [widget];
    });
  }

  /**
   * Those of `names` that are always in sight. Typed formulas, and rows that the user has selected
   * on the map, come to the front even if the view lists them under More settings.
   * @param {string[]} names
   */
  #mainNames(names) {
    const { settings, editedRows } = this.#lab;
    const formulas = names.includes("eta") ? ["boundary", "eta", "density"] : [];
    const edited = Object.keys(editedRows).filter(
      (name) => names.includes(name) && settings.rows(name).length > 0,
    );
    const inOrder = new Set([...formulas, ...settings.view.main_controls, ...edited]);
    return [...inOrder].filter((name) => names.includes(name));
  }

  #syncPlayButtons() {
    const { settings, player } = this.#lab;
    for (const { sweep, node } of this.#playButtons) {
      const isPlaying = player.sweep === sweep;
      // U+FE0E keeps an iPhone from drawing the symbol as an emoji.
      const label = isPlaying
        ? "❚❚ Pause"
        : `▶\uFE0E Play ${settings.spec.controls[sweep.name].short}`;
      if (node.textContent !== label) node.textContent = label;
      node.hidden = !settings.applies(sweep.name);
      showPressed(node, isPlaying);
    }
  }
}
