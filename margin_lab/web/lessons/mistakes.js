// A teacher's mistakes. The server tells them only to a browser on its own machine.
import { element, showHtml } from "../common/dom.js";
import { NetworkError, Refusal, request, transfer } from "../requests/http.js";

/** @import { SafeHtml } from "../types.js" */

/** Elsewhere there is no point in asking. */
const OWN_MACHINE = /(^|\.)localhost$|^127\.|^\[::1\]$/;

export class Mistakes {
  node = element("div.ml-notices", { role: "alert", hidden: true });
  /** @type {{ key: string, html: SafeHtml }[]} */
  #all = [];
  /** @type {string | null} */
  #onlyOf = "";

  /**
   * Ask for those that reading the files shows, and then for those that take a computation.
   * @param {URL} root
   */
  async load(root) {
    if (!OWN_MACHINE.test(location.hostname)) return;
    try {
      for (const query of ["", "?computed"]) {
        const response = await request(new URL(`take/lessons/mistakes${query}`, root));
        this.#all = await transfer(response.json());
        this.show(this.#onlyOf);
      }
    } catch (error) {
      // The lesson's own request reports a server that is away, and the log has the mistakes.
      if (!(error instanceof NetworkError || error instanceof Refusal)) throw error;
    }
  }

  /** @param {string | null} onlyOf The key of the one lesson whose mistakes to show, or null. */
  show(onlyOf) {
    this.#onlyOf = onlyOf;
    const shown = this.#all.filter(({ key }) => onlyOf === null || key === onlyOf);
    const heading = "<p><b>Only this machine sees these. Correct the file, and reload.</b></p>";
    showHtml(this.node, shown.length ? heading + shown.map(({ html }) => html).join("") : "");
  }
}
