// Tells a screen reader of a change. What is on screen changes too often to be a live region itself.
import { element } from "./dom.js";

/** A text is spoken only if no other follows within this time, which is over that between keys. */
const REST_MS = 500;
/** The text is then removed, so that someone who reads through the page does not meet it twice. */
const KEEP_MS = 3000;

export class Announcer {
  node = element("div.ml-unseen", { "aria-live": "polite" });
  #newest = "";
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {string} text It is not repeated. An empty one takes back the last. */
  say(text) {
    if (text === this.#newest) return;
    this.#newest = text;
    this.node.replaceChildren();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.node.textContent = text;
      this.#timer = setTimeout(() => this.node.replaceChildren(), KEEP_MS);
    }, REST_MS);
  }
}
