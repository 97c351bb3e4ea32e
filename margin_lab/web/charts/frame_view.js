// A frame on the page: its charts, sentence, formula and details, or the reason why it has none.
import {
  button,
  element,
  plainText,
  showHtml,
  showPressed,
  showText,
  updateChildren,
} from "../common/dom.js";
import { ChartGroup } from "./chart_group.js";

/** @import { ChartData, Display, Frame, ViewSpec } from "../types.js" */

const STALE_NOTE = "\n\nThe picture is still that of the last setting that worked.";

/**
 * The plot that a link picks, counted from 1, or 0 for all of them.
 * @param {ViewSpec} view
 * @param {Display} display
 */
export function pickedPlot(view, display) {
  return view.needs_all_plots ? 0 : Math.min(Number(display.picture ?? 0), view.plots);
}

export class FrameView {
  /** @type {Frame | null} The frame whose charts are on screen, or null if there are none. */
  drawnFrame = null;
  /** @type {Frame | null} What `show` was given last, which may be a refusal. */
  newestFrame = null;
  /** In a comparison of two plots, the one whose pair of charts is shown. */
  #comparedPlot = 1;
  #charts;
  #refusal = element("pre.ml-refusal", { role: "alert", hidden: true });
  #placeholder = element("div.ml-placeholder", { hidden: true });
  #plotChooser = element("div.ml-chips", { hidden: true });
  #cover = button(".ml-cover", "Think first, then tap for the answer", () =>
    this.coverAnswer(false),
  );
  #sentence = element("div.ml-sentence", { "aria-live": "polite", hidden: true });
  #formula = element("div.ml-formula");
  #tapHint = element("p.ml-formula", { hidden: true });
  #detailsTitle = element("summary");
  #detailsBody = element("div.ml-details");
  #details = element("details", { hidden: true }, this.#detailsTitle, this.#detailsBody);
  /** The text that goes with the charts. The page decides where it goes. */
  textNode = element("div.ml-text", {}, [
    this.#plotChooser,
    this.#cover,
    this.#sentence,
    this.#formula,
    this.#tapHint,
    this.#details,
  ]);

  /** @param {ConstructorParameters<typeof ChartGroup>[0]} [handlers] */
  constructor(handlers) {
    this.#charts = new ChartGroup(handlers);
    this.chartsNode = element("div.ml-view", {}, [
      this.#charts.node,
      this.#placeholder,
      this.#refusal,
    ]);
    this.coverAnswer(false);
  }

  /**
   * Cover the sentence until it is tapped, for a question in class, or uncover it.
   * @param {boolean} isCovered
   */
  coverAnswer(isCovered) {
    this.textNode.classList.toggle("ml-covered", isCovered);
    this.#cover.hidden = !isCovered;
  }

  /**
   * Show a frame. A refusal leaves the last picture in place, dimmed.
   * @param {Frame} frame
   * @param {object} [options]
   * @param {number} [options.plot] The one plot to show, or 0 for all.
   * @param {string} [options.placeholder] What to say if the frame has no charts yet.
   * @returns {Promise<boolean>} False if a newer frame came while this one was being drawn.
   */
  async show(frame, { plot = 0, placeholder = "" } = {}) {
    this.newestFrame = frame;
    if (!frame.refusal) {
      const charts = (frame.charts ?? []).filter((chart) => !plot || chart.plot === plot);
      await this.#drawCharts(charts);
      if (frame !== this.newestFrame) return false;
      this.drawnFrame = charts.length ? frame : null;
      showHtml(this.#placeholder, charts.length ? "" : (frame.unavailable ?? placeholder));
      this.#showText(frame);
    }
    showText(this.#refusal, frame.refusal && frame.refusal + (this.drawnFrame ? STALE_NOTE : ""));
    for (const node of [this.chartsNode, this.textNode]) {
      node.classList.toggle("ml-stale", Boolean(frame.refusal));
    }
    return true;
  }

  close() {
    this.#charts.close();
  }

  /** @param {Frame} frame */
  #showText(frame) {
    showHtml(this.#sentence, frame.sentence);
    showHtml(this.#formula, frame.formula);
    this.#updateTapHint();
    showHtml(this.#detailsBody, frame.details);
    this.#detailsTitle.textContent = frame.details_title ?? "";
    this.#details.hidden = !frame.details;
  }

  /** Invite a tap only while a chart on screen has something that answers it. */
  #updateTapHint() {
    showText(this.#tapHint, this.#charts.tooltips.canTap ? this.drawnFrame?.tap_hint : "");
  }

  /**
   * A comparison may have two pairs of charts, which do not fit on a screen. A button for each
   * pair then chooses between them.
   * @param {ChartData[]} charts
   */
  #drawCharts(charts) {
    const keptCharts = charts.filter((chart) => chart.kept);
    this.#plotChooser.hidden = keptCharts.length < 2;
    if (this.#plotChooser.hidden) return this.#charts.draw(charts);
    const existing = this.#plotChooser.querySelectorAll("button");
    const buttons = keptCharts.map(({ plot = 1, name = "" }, index) => {
      const node = existing[index] ?? button(".ml-chip", "");
      node.textContent = plainText(name);
      showPressed(node, plot === this.#comparedPlot);
      node.onclick = async () => {
        this.#comparedPlot = plot;
        await this.#drawCharts(charts);
        this.#updateTapHint();
      };
      return node;
    });
    updateChildren(this.#plotChooser, buttons);
    return this.#charts.draw(charts.filter((chart) => chart.plot === this.#comparedPlot));
  }
}
