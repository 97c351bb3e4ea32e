// The controls that `show=` puts beside a lesson's picture. They ask for the frame of their scene.
import { button, element, showDisabled, updateChildren } from "../common/dom.js";
import { encodeQuery, joinQueries } from "../common/query.js";
import { boundWidget } from "../controls/panel.js";
import { Handles } from "../handles/handles.js";
import { exportedSlider, frameIndex } from "../pages/exported_view.js";
import { FrameRequester } from "../requests/frame_requester.js";
import { unpackFrame } from "../requests/packed_frames.js";
import { Settings } from "../state/settings.js";

/** @import { Chart } from "../charts/chart.js" */
/** @import { RowId } from "../handles/handle_geometry.js" */
/** @import { ExportedFrames, LiveScene, SceneFrame, Values } from "../types.js" */

/**
 * @typedef {object} SceneListener
 * @property {() => void} onMove
 * @property {(frame: SceneFrame) => unknown} onFrame
 */

const RESET = "Reset";

/** With a server. It has what widgets and handles need of a page: see `SettingsOwner`. */
export class SceneControls {
  node = element("aside.ml-lesson-controls", { "aria-label": "Controls" });
  /** @type {RowId | null} */
  selectedRow = null;
  /** @type {Record<string, number>} */
  editedRows = {};
  #reset = button(".ml-chip", RESET, () => this.change(this.settings.view.initial_settings), {
    title: "Go back to the lesson's own settings.",
  });
  #live;
  #query;
  #listener;
  #frames;
  #widgets;

  /**
   * @param {LiveScene} live
   * @param {{ address: string, query: string, onConnection: (message: string) => void }} route
   * @param {SceneListener} listener
   */
  constructor(live, { address, query, onConnection }, listener) {
    this.#live = live;
    this.#query = query;
    this.#listener = listener;
    this.settings = new Settings(live.spec, { persistent: false });
    this.penaltyStops = live.stops;
    /** @type {Handles} */
    this.handles = new Handles(this);
    /** @type {FrameRequester<SceneFrame>} */
    this.#frames = new FrameRequester(address, {
      countDrafts: () => this.settings.view.drafts,
      onFrame: (frame) => {
        this.penaltyStops = frame.stops ?? this.penaltyStops;
        this.#sync();
        return listener.onFrame(frame);
      },
      onConnection,
    });
    const formulas = live.shown.includes("boundary") ? ["eta", "density"] : [];
    this.#widgets = [...new Set([...live.shown, ...formulas])].map((name) => ({
      name,
      ...boundWidget(live.spec.controls[name], this),
    }));
    this.#sync();
  }

  get isPending() {
    return this.#frames.isPending;
  }

  /** The boundary has handles if all that they would set can be moved. */
  get handledControls() {
    const { settings } = this;
    const { shown, movable } = this.#live;
    const shape = settings.view.link_controls.filter(
      (name) => String(settings.view.when[name].boundary) === settings.value("boundary"),
    );
    return shape.every((name) => movable.includes(name)) ? [...shown, "boundary"] : shown;
  }

  /** @param {Values} values */
  change(values) {
    const changes = Object.entries(values).filter(
      ([name, value]) => this.#live.movable.includes(name) && this.settings.value(name) !== value,
    );
    if (!changes.length) return;
    this.settings.change(Object.fromEntries(changes));
    this.#frames.request(joinQueries(this.#query, encodeQuery(this.#moved())));
    this.#listener.onMove();
    this.#sync();
  }

  /** @param {RowId | null} row */
  selectRow(row) {
    this.selectedRow = row;
    if (row) this.editedRows[row.name] = row.index;
    this.#sync();
  }

  /** @param {Chart[]} charts */
  attach(charts) {
    this.handles.attach(charts);
  }

  close() {
    this.#frames.close();
  }

  /** The values that differ from the lesson's. */
  #moved() {
    const { settings } = this;
    const names = settings.view.link_controls.filter(
      (name) => settings.value(name) !== settings.view.initial_settings[name],
    );
    return Object.fromEntries(names.map((name) => [name, settings.value(name)]));
  }

  #sync() {
    const widgets = this.#widgets.filter(({ name }) => this.settings.applies(name));
    updateChildren(this.node, [...widgets.map(({ node }) => node), this.#reset]);
    for (const widget of widgets) widget.sync();
    showDisabled(this.#reset, !Object.keys(this.#moved()).length);
    this.handles.sync();
  }
}

/** In an exported file, which holds the frames of up to two sliders. */
export class ExportedControls {
  isPending = false;
  #frames;
  #listener;
  #sliders;

  /**
   * @param {LiveScene} live
   * @param {ExportedFrames} exported
   * @param {SceneListener} listener
   */
  constructor(live, { sliders, frames }, listener) {
    this.#frames = frames;
    this.#listener = listener;
    this.#sliders = sliders.map((slider) => exportedSlider(slider, () => this.#show()));
    const missing = live.shown.filter((name) => !sliders.some((slider) => slider.name === name));
    const names = missing.map((name) => live.spec.controls[name].short).join(", ");
    const reset = () => {
      for (const slider of this.#sliders) slider.reset();
      this.#show();
    };
    this.node = element("aside.ml-lesson-controls", { "aria-label": "Controls" }, [
      ...this.#sliders.map((slider) => slider.node),
      sliders.length > 0 && button(".ml-chip", RESET, reset),
      names && element("p.ml-note", {}, `Only the lab itself can change: ${names}.`),
    ]);
  }

  /** A file has no handles. */
  attach() {}

  close() {}

  async #show() {
    const index = frameIndex(this.#sliders);
    this.isPending = true;
    this.#listener.onMove();
    const frame = await unpackFrame(this.#frames[index]);
    if (index !== frameIndex(this.#sliders)) return;
    this.isPending = false;
    await this.#listener.onFrame(frame);
  }
}
