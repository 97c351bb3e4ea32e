// A view in a file of its own. Its frames are in the page, one for each place of its sliders.
import { el } from "./dom.js";
import { Picture, pickedPlot } from "./picture.js";
import { track } from "./widgets.js";

export async function unpacked(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

export class FileView {
  constructor(node, { title, view, display, source, sliders, frames }) {
    Object.assign(this, { node, frames, picture: new Picture() });
    this.only = pickedPlot(view, display);
    this.picture.hide(display.answers === "hide");
    this.sliders = sliders.map((slider) => {
      const moved = (place) => {
        slider.place = Number(place);
        this.show();
      };
      return Object.assign(slider, { output: el("output"), range: track(slider, moved) });
    });
    const controls = this.sliders.map(({ label, output, range, values, of }) => {
      const thinned = `Thinned to ${values.length} of its ${of} values, to keep this file small.`;
      const heading = el("div.ml-heading", {}, el("span.ml-label", {}, label), output);
      const note = values.length < of && el("p.ml-note", {}, thinned);
      return el("div.ml-control", {}, heading, range.input, note);
    });
    this.foot = el("p.ml-note", { title: `In Margin Lab: ${source}` });
    this.picture.words.append(this.foot);
    const panel = el("aside.ml-panel", { hidden: !controls.length }, controls);
    const main = el("div.ml-main", {}, this.picture.view);
    const body = el("div.ml-body", {}, main, this.picture.words, el("div.ml-side", {}, panel));
    node.append(el("header.ml-head", {}, el("h1", {}, title)), body);
    this.show();
  }

  async show() {
    this.node.dataset.state = "working";
    const at = this.sliders.reduce((sum, { values, place }) => sum * values.length + place, 0);
    this.at = at;
    for (const { values, place, range, output } of this.sliders) {
      const value = Number(values[place]);
      output.value = Number.isNaN(value)
        ? "cross-validated"
        : value.toLocaleString("en", { maximumSignificantDigits: 6 }).replace("-", "−");
      range.show({ max: values.length - 1, value: place, text: output.value });
    }
    const frame = await unpacked(this.frames[at]);
    if (at !== this.at || !(await this.picture.show(frame, { only: this.only }))) return;
    this.foot.textContent = frame.settings
      ? `Made with Margin Lab. ${frame.settings.join("; ")}.`
      : "";
    this.node.dataset.state = "ready";
  }
}
