// A numeric exercise: its question, a box for the answer, the verdict and the worked solution.
import { button, element, firstClickOnly, focusText, showHtml, showText } from "../common/dom.js";
import { readStored, writeStored } from "../state/storage.js";
import { judge } from "./typed_answer.js";

/** @import { ExportedParts, ServedParts } from "./lesson_parts.js" */
/** @import { Variant } from "../types.js" */

/**
 * What outlasts a reload.
 * @typedef {object} Attempt
 * @property {number} seed
 * @property {string} link That of the variant, so that an answer to one since edited is dropped.
 * @property {string} checked The text that was checked last.
 * @property {boolean} showsSolution
 */

/** As `VARIANT_SEEDS` in frames/lesson_keys.py. */
const SEEDS = 200;
/** Another seed may give the same numbers. After this many have, there are probably no others. */
const MAX_SKIPS = 12;
const VERDICTS = {
  right: "✓ Right.",
  wrong: "Not quite.",
  unreadable: "Type one number, such as 0.25, 1/4, 25% or 2.5e-1.",
};

export class Exercise {
  /** @type {Variant} */
  #variant = {};
  /** How many more seeds may be skipped in search of new numbers. */
  #skipsLeft = 0;
  #question = element("div.ml-prose");
  #input = element("input", {
    type: "text",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
    "aria-label": "Your answer",
  });
  #tolerance = element("span.ml-note");
  #verdict = element("p.ml-mark", { role: "status" });
  #solution = element("div.ml-prose", { hidden: true });
  #status = element("p.ml-note", { role: "status" });
  #labLink = element("a.ml-button", { target: "_blank" }, "Open these settings in the lab");
  #labSettings = element("p.ml-note", { hidden: true });
  #reveal = button("", "Show the solution", () => {
    this.#update({ showsSolution: true });
    focusText(this.#solution);
  });
  #answering = element("fieldset.ml-chips", { disabled: true });
  #id;
  #attempt;
  #source;
  #root;

  /**
   * @param {{ lesson: string, index: number, title: string }} exercise
   * @param {ServedParts | ExportedParts} parts
   */
  constructor({ lesson, index, title }, parts) {
    this.#id = `${lesson}/${index}`;
    this.#root = parts.root;
    // Neighbours in a class start from different numbers.
    const fresh = { seed: Math.floor(SEEDS * Math.random()), link: "" };
    /** @type {Attempt} */
    this.#attempt = { checked: "", showsSolution: false, ...fresh };
    Object.assign(this.#attempt, readStored("attempts")?.[this.#id]);
    this.#source = parts.variants(
      index,
      (variant) => this.#receive(variant),
      (message) => message && showText(this.#status, message),
    );
    const renew = firstClickOnly(() => {
      this.#skipsLeft = MAX_SKIPS;
      this.#request(this.#attempt.seed + 1);
    });
    const check = element("button.ml-primary", { type: "submit" }, "Check");
    const others = [this.#reveal, button("", "New numbers", renew), this.#labLink];
    this.#answering.append(this.#input, check, this.#tolerance);
    const form = element("form", {}, this.#answering);
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#update({ checked: this.#input.value || " " });
    };
    this.#input.oninput = () => this.#update({ checked: "" }); // The verdict was on other text.
    this.node = element("section.ml-exercise", { "aria-label": title }, [
      element("h2", {}, title),
      this.#question,
      this.#labSettings,
      form,
      this.#verdict,
      this.#solution,
      element("div.ml-chips", {}, others),
      this.#status,
    ]);
    this.#show();
    this.#request(this.#attempt.seed);
  }

  /** Have a screen reader read the question. */
  focus() {
    focusText(this.#question);
  }

  close() {
    this.#source.close();
  }

  /** @param {number} seed */
  #request(seed) {
    this.#attempt.seed = seed % SEEDS;
    this.#answering.disabled = true;
    showText(this.#status, "Working out the numbers…");
    this.#source.request(this.#attempt.seed);
  }

  /** @param {Variant} variant */
  #receive(variant) {
    const isSame = variant.lab === this.#attempt.link;
    const wantsOthers = this.#skipsLeft > 0;
    if (isSame && wantsOthers && --this.#skipsLeft > 0) {
      this.#request(this.#attempt.seed + 1);
      return;
    }
    this.#skipsLeft = 0;
    this.#variant = variant;
    const note = isSame && wantsOthers ? "No other numbers were found." : "";
    showText(this.#status, variant.refusal ?? note);
    this.#answering.disabled = Boolean(variant.refusal);
    this.#update(isSame ? {} : { link: variant.lab ?? "", checked: "", showsSolution: false });
    this.#input.value = this.#attempt.checked.trim();
    if (wantsOthers && !isSame && this.node.contains(document.activeElement)) this.focus();
  }

  /** @param {Partial<Attempt>} changes */
  #update(changes) {
    Object.assign(this.#attempt, changes);
    writeStored("attempts", { ...readStored("attempts"), [this.#id]: this.#attempt });
    this.#show();
  }

  #show() {
    const { question, solution, answer = 0, tolerance = 0, within, lab, uses_lab } = this.#variant;
    const { checked, showsSolution } = this.#attempt;
    const verdict = question && checked ? judge(checked, { answer, tolerance }) : null;
    const isSolved = showsSolution || verdict === "right";
    showHtml(this.#question, question);
    showText(this.#tolerance, within && `to within ${within}`);
    showText(this.#verdict, verdict ? VERDICTS[verdict] : "");
    this.#verdict.dataset.right = String(verdict === "right");
    const result = `<p><b>The answer: ${this.#variant.written_answer}</b></p>`;
    showHtml(this.#solution, solution && isSolved ? solution + result : "");
    this.#reveal.hidden = isSolved || !question;
    this.#labLink.hidden = !(lab && this.#root && (uses_lab || isSolved));
    if (lab && this.#root) this.#labLink.href = new URL(lab, this.#root).href;
    showText(this.#labSettings, uses_lab && !this.#root ? `In the lab, open /${lab}` : "");
  }
}
