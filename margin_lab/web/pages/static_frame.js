// A frame that a Streamlit page has computed by itself, such as one of an uploaded table.
import { FrameView } from "../charts/frame_view.js";
import { button, element } from "../common/dom.js";
import { openDialog } from "../tools/dialog.js";
import { figureExportSection } from "../tools/figure_export.js";
/** @import { StaticFrameOptions } from "../types.js" */

export class StaticFrame {
  #node;
  #options;
  #frameView;

  /**
   * @param {HTMLElement} node
   * @param {StaticFrameOptions} options
   */
  constructor(node, options) {
    this.#node = node;
    this.#options = options;
    this.#frameView = new FrameView({ onTap: (value) => this.#options.onTap?.(value) });
    const save = button(".ml-tool", "Save the pictures", () =>
      openDialog(node, "Export", figureExportSection(this.#frameView, this.#options.name)),
    );
    const { chartsNode, textNode } = this.#frameView;
    node.append(chartsNode, textNode, element("nav.ml-tools", {}, save));
    this.update(options);
  }

  /** @param {StaticFrameOptions} options */
  async update(options) {
    this.#options = options;
    this.#node.dataset.state = "working";
    const wasDrawn = await this.#frameView.show(JSON.parse(options.frame));
    if (wasDrawn) this.#node.dataset.state = "ready";
  }

  close() {
    this.#frameView.close();
  }
}
