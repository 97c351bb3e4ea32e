// Keeps the browser's address in step with a page's settings, without adding to its history.
import { decodeQuery, encodeQuery, joinQueries } from "../common/query.js";

/** The least time between two changes. Safari refuses more than 100 of them in 30 seconds. */
const THROTTLE_MS = 350;

export class AddressBar {
  /** Streamlit changes pages without a reload. The address is ours only while it has this path. */
  #path = location.pathname;
  /** Streamlit's own parameters, which stay in the address. */
  #embedding = "";
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #throttle;
  #listeners = new AbortController();
  #currentQuery;

  /**
   * @param {object} page
   * @param {() => string | null} page.currentQuery Null while the address is to be left alone.
   * @param {() => void} page.onNavigate Called when Back or Forward leads to this page.
   */
  constructor({ currentQuery, onNavigate }) {
    this.#currentQuery = currentQuery;
    const { signal } = this.#listeners;
    addEventListener("popstate", () => location.pathname === this.#path && onNavigate(), {
      signal,
    });
    // A click may leave the page, and Back should then return to the newest settings.
    addEventListener("pointerdown", () => this.#write(), { capture: true, signal });
  }

  /** The address's query, without Streamlit's parameters. */
  read() {
    const { embed, embed_options, ...parts } = decodeQuery(location.search);
    this.#embedding = encodeQuery({
      ...(embed && { embed }),
      ...(embed_options && { embed_options }),
    });
    return encodeQuery(parts);
  }

  /** Write the address at once, so that a reload keeps a change, and then once in THROTTLE_MS. */
  update() {
    if (this.#throttle || !this.#write()) return;
    this.#throttle = setTimeout(() => {
      this.#throttle = undefined;
      this.update();
    }, THROTTLE_MS);
  }

  /**
   * Go to another page in place of this one, so that Back does not return here.
   * @param {string} address With a query.
   */
  redirect(address) {
    location.replace(joinQueries(address, this.#embedding));
  }

  close() {
    clearTimeout(this.#throttle);
    this.#listeners.abort();
  }

  /** @returns {boolean} Whether the address changed. */
  #write() {
    const query = this.#currentQuery();
    if (query === null || location.pathname !== this.#path) return false;
    const search = `?${joinQueries(query, this.#embedding)}`;
    if (search === location.search) return false;
    history.replaceState(history.state, "", search);
    return true;
  }
}
