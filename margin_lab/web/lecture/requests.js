// What a lecture asks of the server: its steps, and the frames of the steps beside the present one.
import { sleep } from "../common/sleep.js";
import { NetworkError, Refusal, request, transfer } from "../requests/http.js";

/** @import { FrameBase, LectureSpec } from "../types.js" */

const RETRY_MS = 1500;

/**
 * Have the server read a lecture's link, however long it is away.
 * @param {URL} root The server's base address.
 * @param {string} fragment
 * @param {(message: string) => void} onTrouble
 * @returns {Promise<LectureSpec | Refusal>}
 */
export async function readLecture(root, fragment, onTrouble) {
  for (;;) {
    try {
      const address = new URL("take/lecture/steps", root);
      const response = await request(address, { method: "POST", body: fragment });
      return await transfer(response.json());
    } catch (error) {
      if (error instanceof Refusal) return error;
      if (!(error instanceof NetworkError)) throw error;
      onTrouble(`${error.message} Trying again…`);
      await sleep(RETRY_MS);
    }
  }
}

/** Full frames that are fetched before they are needed. A link is a page's name and a query. */
export class PreloadedFrames {
  /** @type {Map<string, FrameBase | undefined>} By link. Undefined while it is on its way. */
  #frames = new Map();
  #root;

  /** @param {URL} root */
  constructor(root) {
    this.#root = root;
  }

  /** @param {string} link */
  get(link) {
    return this.#frames.get(link);
  }

  /**
   * Fetch the frames of these links, and forget all others.
   * @param {string[]} links
   */
  keep(links) {
    for (const link of this.#frames.keys()) if (!links.includes(link)) this.#frames.delete(link);
    for (const link of links) if (!this.#frames.has(link)) this.#fetch(link);
  }

  /** @param {string} link */
  async #fetch(link) {
    this.#frames.set(link, undefined);
    try {
      const response = await request(new URL(`frame/${link}`, this.#root));
      const frame = await transfer(response.json());
      if (this.#frames.has(link)) this.#frames.set(link, frame);
    } catch (error) {
      if (!(error instanceof NetworkError || error instanceof Refusal)) throw error;
      this.#frames.delete(link); // The step asks again, and reports the trouble, when it opens.
    }
  }
}
