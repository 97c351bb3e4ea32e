// A frame on the page: its charts, sentence, formula and details, or the reason why it has none.
import { Announcer } from "../common/announcer.js";
import {
  button,
  element,
  plainText,
  showHtml,
  showPressed,
  showText,
  updateChildren,
} from "../common/dom.js";
import { ChartGroup, isPlotlyLoaded } from "./chart_group.js";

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

/**
 * A chart as it looks while the answer is hidden. See margin_lab/frames/covering.py.
 * @param {ChartData} chart
 * @returns {ChartData}
 */
function covered({ cover, ...chart }) {
  return { ...chart, ...cover, layout: { ...chart.layout, ...cover?.layout } };
}

export class FrameView {
  /** @type {Frame | null} The frame with its charts as they are on screen, or null if it has none. */
  drawnFrame = null;
  /** @type {Frame | null} What `show` was given last, which may be a refusal. */
  newestFrame = null;
  /** In a comparison of two plots, the one whose pair of charts is shown. */
  #comparedPlot = 1;
  /** @type {{ frame: Frame, plot: number } | null} The newest frame that is no refusal. */
  #picture = null;
  #isCovered = false;
  #charts;
  #refusal = element("pre.ml-refusal", { role: "alert", hidden: true });
  #placeholder = element("div.ml-placeholder", { hidden: true });
  #plotChooser = element("div.ml-chips", { hidden: true });
  #cover = button(".ml-cover", "Think first, then tap for the answer", null, { hidden: true });
  #sentence = element("div.ml-sentence", { hidden: true });
  #announcer = new Announcer();
  #formula = element("div.ml-formula");
  #tapHint = element("p.ml-formula", { hidden: true });
  #detailsTitle = element("summary");
  /** A wide table scrolls sideways in it, so the keyboard must reach it. */
  #detailsBody = element("div.ml-details", { tabIndex: 0 });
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

  /**
   * @param {ConstructorParameters<typeof ChartGroup>[0] & { onReveal?: () => void }} [handlers]
   *   `onReveal` is called when the user has tapped the cover.
   */
  constructor(handlers) {
    this.#charts = new ChartGroup(handlers);
    this.chartsNode = element("div.ml-view", {}, [
      this.#charts.node,
      this.#placeholder,
      this.#refusal,
      this.#announcer.node,
    ]);
    this.#cover.onclick = () => {
      this.coverAnswer(false);
      handlers?.onReveal?.();
    };
  }

  /**
   * Hide the answer in the text and on the charts, for a question in class, or reveal it.
   * @param {boolean} isCovered
   */
  async coverAnswer(isCovered) {
    if (isCovered === this.#isCovered) return;
    this.#isCovered = isCovered;
    this.textNode.classList.toggle("ml-covered", isCovered);
    this.#cover.hidden = !isCovered;
    this.announceSentence();
    await this.#drawPicture();
    this.#updateTapHint();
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
      this.#picture = { frame, plot };
      // The text changes together with the charts, but does not wait for Plotly to load.
      if (!isPlotlyLoaded()) this.#showText(frame, placeholder);
      await this.#drawPicture();
      if (frame !== this.newestFrame) return false;
    }
    this.#showText(frame, placeholder);
    return true;
  }

  /** Have a screen reader say the sentence, unless it is covered or of an earlier setting. */
  announceSentence() {
    const isSilent = this.#isCovered || this.newestFrame?.refusal;
    const copy = /** @type {HTMLElement} */ (this.#sentence.cloneNode(true));
    for (const exponent of copy.querySelectorAll("msup > :last-child")) exponent.before("^");
    this.#announcer.say(isSilent ? "" : plainText(copy.innerHTML));
  }

  close() {
    this.#picture = null;
    this.#charts.close();
  }

  /** Draw the picture, and draw it again if the answer is hidden or revealed in the meantime. */
  async #drawPicture() {
    const picture = this.#picture;
    if (!picture) return;
    const { frame, plot } = picture;
    const wasCovered = this.#isCovered;
    const charts = (frame.charts ?? []).map((chart) => (wasCovered ? covered(chart) : chart));
    const picked = charts.filter((chart) => !plot || chart.plot === plot);
    await this.#drawCharts(picked);
    if (picture !== this.#picture) return;
    if (wasCovered !== this.#isCovered) await this.#drawPicture();
    else this.drawnFrame = picked.length ? { ...frame, charts } : null;
  }

  /**
   * @param {Frame} frame
   * @param {string} placeholder
   */
  #showText(frame, placeholder) {
    const hasCharts = Boolean(this.#picture?.frame.charts?.length);
    showText(this.#refusal, frame.refusal && frame.refusal + (hasCharts ? STALE_NOTE : ""));
    for (const node of [this.chartsNode, this.textNode]) {
      node.classList.toggle("ml-stale", Boolean(frame.refusal));
    }
    if (frame.refusal) return;
    showHtml(this.#placeholder, hasCharts ? "" : (frame.unavailable ?? placeholder));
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
