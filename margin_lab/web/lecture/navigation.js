// The buttons that move through a lecture, for a lecturer with a mouse or a finger.
import { button, element, firstClickOnly } from "../common/dom.js";
import { optionElements } from "../controls/inputs.js";

export class Navigation {
  #reset = button(".ml-tool", "Reset", null, { title: "Return to this step's own settings." });
  #cover = button(".ml-tool", "Cover", null, { title: "Hide the answer again." });
  #back = button("", "‹", null, { title: "PageUp", "aria-label": "Previous step" });
  #forward = button(".ml-forward", "", null, { title: "PageDown" });
  /** It lies unseen over the counter, which is far narrower than the titles in the menu. */
  #menu = element("select", { "aria-label": "Step" });
  #counter = element("span");
  node = element("div.ml-navigation", {}, [
    this.#reset,
    this.#cover,
    this.#back,
    element("div.ml-counter", {}, this.#counter, this.#menu),
    this.#forward,
  ]);

  /**
   * @param {Record<"onForward" | "onBack" | "onCover" | "onReset", () => void> &
   *   { onChoose: (index: number) => void }} handlers
   */
  constructor({ onForward, onBack, onCover, onReset, onChoose }) {
    this.#back.onclick = onBack;
    // The second click of a double click would skip an answer, or land on another button.
    this.#forward.onclick = firstClickOnly(onForward);
    this.#cover.onclick = firstClickOnly(onCover);
    this.#reset.onclick = firstClickOnly(onReset);
    this.#menu.onchange = () => onChoose(this.#menu.selectedIndex);
  }

  /** @param {string[]} titles Those of all the steps. */
  setTitles(titles) {
    const options = optionElements(
      titles.map((title, index) => [String(index + 1), `${index + 1}. ${title}`]),
    );
    this.#menu.replaceChildren(...options);
  }

  /** @param {{ index: number, hasAnswer: boolean, isCovered: boolean, wasMoved: boolean }} state */
  show({ index, hasAnswer, isCovered, wasMoved }) {
    const count = this.#menu.length;
    this.#menu.selectedIndex = index;
    this.#counter.textContent = `${index + 1} / ${count}`;
    this.#reset.hidden = !wasMoved;
    this.#cover.hidden = !hasAnswer || isCovered;
    this.#back.disabled = index === 0;
    this.#forward.disabled = index === count - 1 && !isCovered;
    this.#forward.textContent = isCovered ? "Reveal" : "Next";
  }
}
