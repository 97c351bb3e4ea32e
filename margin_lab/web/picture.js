// A frame on the page: its charts, sentence, formula and details, or the reason why it has none.
import { Charts, plainText } from "./charts.js";
import { arrange, button, el, fill, say } from "./dom.js";

/** The plot that a link's `picture` picks, or 0 for all of them. */
export function pickedPlot({ together, plots }, { picture = 0 }) {
  return together ? 0 : Math.min(Number(picture), plots);
}

export class Picture {
  constructor(onTap) {
    this.charts = new Charts(onTap);
    this.refusal = el("pre.ml-refusal", { role: "alert", hidden: true });
    this.blank = el("div.ml-blank", { hidden: true });
    this.sentence = el("div.ml-sentence", { "aria-live": "polite", hidden: true });
    this.cover = button(".ml-cover", "Think first, then tap for the answer", () =>
      this.hide(false),
    );
    this.formula = el("div.ml-formula");
    this.hint = el("p.ml-formula", { hidden: true });
    this.summary = el("summary");
    this.details = el("div.ml-details");
    this.more = el("details", { hidden: true }, this.summary, this.details);
    this.view = el("div.ml-view", {}, this.charts.node, this.blank, this.refusal);
    this.pairs = el("div.ml-chips", { hidden: true });
    this.pair = 1;
    this.words = el(
      "div.ml-words",
      {},
      this.pairs,
      this.cover,
      this.sentence,
      this.formula,
      this.hint,
      this.more,
    );
    /** The frame whose charts are on screen. */
    this.frame = null;
    this.hide(false);
  }

  /** Hide the sentence until it is tapped, for a question in class. */
  hide(hidden) {
    this.words.classList.toggle("ml-hidden", hidden);
    this.cover.hidden = !hidden;
  }

  /** Two pairs of charts do not fit on a screen, so a chip for each pair chooses between them. */
  draw(charts) {
    const kept = charts.filter((chart) => chart.kept);
    this.pairs.hidden = kept.length < 2;
    if (this.pairs.hidden) return this.charts.draw(charts);
    const chips = kept.map(({ plot, name }, place) => {
      const chip = this.pairs.children[place] ?? button(".ml-chip", "");
      chip.textContent = plainText(name);
      chip.setAttribute("aria-pressed", plot === this.pair);
      chip.onclick = async () => {
        this.pair = plot;
        await this.draw(charts);
        this.showHint();
      };
      return chip;
    });
    arrange(this.pairs, chips);
    return this.charts.draw(charts.filter((chart) => chart.plot === this.pair));
  }

  /** The invitation to tap, only while a chart on screen has something that answers a tap. */
  showHint() {
    say(this.hint, this.charts.spots.canTap ? this.frame?.tap_hint : "");
  }

  /** `only` picks one of the view's plots. `awaited` stands in a frame that has no charts yet. */
  async show(frame, { only = 0, awaited = "" } = {}) {
    const latest = (this.latest = frame);
    if (!frame.refusal) {
      const charts = frame.charts.filter((chart) => !only || chart.plot === only);
      await this.draw(charts);
      if (latest !== this.latest) return false;
      this.frame = charts.length ? frame : null;
      fill(this.blank, charts.length ? "" : (frame.unavailable ?? awaited));
      fill(this.sentence, frame.sentence);
      fill(this.formula, frame.formula);
      this.showHint();
      fill(this.details, frame.details);
      this.summary.textContent = frame.details_title ?? "";
      this.more.hidden = !frame.details;
    }
    const stale = this.frame
      ? "\n\nThe picture is still that of the last setting that worked."
      : "";
    say(this.refusal, frame.refusal && frame.refusal + stale);
    for (const node of [this.view, this.words]) node.classList.toggle("ml-stale", !!frame.refusal);
    return true;
  }
}
