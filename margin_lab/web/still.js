// A frame that a Streamlit page has computed by itself, such as one of an uploaded table.
import { button, dialog, el } from "./dom.js";
import { figureButtons } from "./figure.js";
import { Picture } from "./picture.js";

export class Still {
  constructor(node, options) {
    this.node = node;
    this.picture = new Picture((value) => this.options.onTap(value));
    const save = button(".ml-tool", "Save the pictures", () =>
      dialog(node, "Export", figureButtons(this.picture, this.options.name)),
    );
    node.append(this.picture.view, this.picture.words, el("nav.ml-tools", {}, save));
    this.update(options);
  }

  async update(options) {
    this.options = options;
    this.node.dataset.state = "working";
    if (await this.picture.show(JSON.parse(options.frame))) this.node.dataset.state = "ready";
  }

  close() {
    this.picture.charts.close();
  }
}
