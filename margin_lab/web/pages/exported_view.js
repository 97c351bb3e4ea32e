// A view in an exported HTML file, which holds a frame for each combination of its sliders' values.
import { FrameView, pickedPlot } from "../charts/frame_view.js";
import { button, element } from "../common/dom.js";
import { rangeInput } from "../controls/inputs.js";
import { unpackFrame } from "../requests/packed_frames.js";

/** @import { ExportedSlider, ExportedViewOptions, Frame, StepHost } from "../types.js" */

/** @param {string} text A slider's value. The only one that is no number is a penalty's "cv". */
function formatValue(text) {
  const value = Number(text);
  if (Number.isNaN(value)) return "cross-validated";
  return value.toLocaleString("en", { maximumSignificantDigits: 6 }).replace("-", "−");
}

/**
 * @param {ExportedSlider} slider
 * @param {() => void} onMove
 * @returns The slider's element, its number of values, and the position of the chosen one.
 */
export function exportedSlider(slider, onMove) {
  const count = slider.values.length;
  const output = element("output");
  const range = rangeInput(slider, (position) => {
    moveTo(position);
    onMove();
  });
  const thinned = `Thinned to ${count} of its ${slider.of} values, to keep this file small.`;
  const isSeed = slider.name === "seed";
  const nextSample = () => {
    moveTo((state.position + 1) % count);
    onMove();
  };
  const label = isSeed
    ? button(".ml-wide", "New sample", nextSample)
    : element("span.ml-label", {}, slider.label);
  /** @type {HTMLElement} */
  const node = element("div.ml-control", {}, [
    element("div.ml-heading", {}, label, !isSeed && output),
    !isSeed && range.input,
    !isSeed && count < slider.of && element("p.ml-note", {}, thinned),
  ]);
  const state = { node, count, position: slider.place, reset: () => moveTo(slider.place) };
  /** @param {number} position */
  const moveTo = (position) => {
    state.position = position;
    output.value = formatValue(slider.values[position]);
    range.show({ max: count - 1, position, text: output.value });
  };
  moveTo(slider.place);
  return state;
}

/**
 * The index of the frame that these sliders choose, in row-major order.
 * @param {{ count: number, position: number }[]} sliders
 */
export function frameIndex(sliders) {
  return sliders.reduce((index, { count, position }) => index * count + position, 0);
}

export class ExportedView {
  #frameView;
  #node;
  #packedFrames;
  #plot;
  #sliders;
  #caption;

  /**
   * @param {HTMLElement} node
   * @param {ExportedViewOptions} options
   * @param {StepHost} [host] Given if the view is a step of a lecture.
   */
  constructor(node, { title, view, display, source, sliders, frames }, host) {
    this.#frameView = new FrameView({ onReveal: () => host?.onCover(false) });
    this.#node = node;
    this.#packedFrames = frames;
    this.#plot = pickedPlot(view, display);
    this.#sliders = sliders.map((slider) => exportedSlider(slider, () => this.#show()));
    this.#caption = element("p.ml-note", { title: `In Margin Lab: ${source}` });
    this.coverAnswer(host?.isCovered ?? display.answers === "hide");

    const { chartsNode, textNode } = this.#frameView;
    textNode.append(this.#caption);
    const controls = this.#sliders.map((slider) => slider.node);
    const panel = element("aside.ml-panel", { hidden: !controls.length }, controls);
    const main = element("div.ml-main", {}, chartsNode);
    const heading = element("h1", {}, host?.title ?? title);
    node.append(
      element("header.ml-head", {}, heading, host && element("nav.ml-tools")),
      element("div.ml-body.ml-fitted", {}, main, textNode, element("div.ml-side", {}, panel)),
    );
    this.#show();
  }

  /** @param {boolean} isCovered */
  coverAnswer(isCovered) {
    this.#frameView.coverAnswer(isCovered);
  }

  close() {
    this.#frameView.close();
  }

  async #show() {
    this.#node.dataset.state = "working";
    const index = frameIndex(this.#sliders);
    /** @type {Frame} */
    const frame = await unpackFrame(this.#packedFrames[index]);
    if (index !== frameIndex(this.#sliders)) return;
    if (!(await this.#frameView.show(frame, { plot: this.#plot }))) return;
    this.#frameView.announceSentence();
    const settings = frame.settings?.join("; ");
    this.#caption.textContent = settings ? `Made with Margin Lab. ${settings}.` : "";
    this.#node.dataset.state = "ready";
  }
}
