// Fetches the frame of the newest settings, with at most one request in flight.
//
// A view may offer drafts, which are quick, partial frames. While the settings keep changing, only
// first drafts are requested, and each is shown even if it is out of date, so that the picture
// follows a drag. Once the settings have been unchanged for DEBOUNCE_MS, a request that is out of
// date is aborted, and the remaining drafts and the full frame are requested in turn.
//
// A server that has no worker free says so after a second. The user is told, and the request is
// repeated at once with the time that it has waited, which keeps its place in the queue. A very
// slow frame is computed in several turns, and is asked for again after each in the same way.
//
// A network failure is retried with exponential backoff, for as long as it lasts. Any other error
// ends the work on those settings, and is reported.
import { NetworkError, Refusal, request, transfer } from "./http.js";
/** @import { FrameBase } from "../types.js" */

/** Longer than the gaps between the events of a drag or a held key, and too short to notice. */
export const DEBOUNCE_MS = 150;
/** A request that takes longer than this is taken for lost. */
export const TIMEOUT_MS = 45_000;
export const FIRST_BACKOFF_MS = 250;
export const LONGEST_BACKOFF_MS = 3000;
export const FIRST_QUEUED = "The server is busy. These settings are waiting to be drawn.";
export const REST_QUEUED = "The server is busy. The rest of the picture is waiting for its turn.";

const WAITED_HEADER = "X-Margin-Lab-Waited";
const NOT_READY = 202;

/** The server's answer that a frame is `queued`, or else needs another turn. */
class NotReady {
  /** @param {{ waited: number, queued: boolean }} body */
  constructor({ waited, queued }) {
    this.waited = waited;
    this.queued = queued;
  }
}

/**
 * The next frame to fetch.
 * @typedef {object} Target
 * @property {string} query The settings.
 * @property {number} stage How many frames of these settings have arrived so far.
 * @property {boolean} skipDrafts
 * @property {number} [waited] The seconds that this frame has taken so far, by the server's count.
 */

/**
 * @typedef {object} Arrival
 * @property {boolean} isNewest Whether the frame is of the settings that were requested last.
 * @property {boolean} isFull Whether no further frame of its settings is to come.
 */

/**
 * @template F The type of a frame.
 * @typedef {object} Handlers
 * @property {(frame?: F) => number} countDrafts How many drafts the frame's view has, or the open
 *   view if no frame is given.
 * @property {(frame: F, arrival: Arrival) => unknown} onFrame
 * @property {(message: string) => void} onConnection Gets the trouble, or "" once it is over.
 * @property {(error: unknown) => void} [onError] By default the error is reported as uncaught.
 */

/** @template {FrameBase & { charts?: unknown[] }} F */
export class FrameRequester {
  /** @type {Target | null} Null once the full frame has arrived. */
  #target = null;
  /** @type {{ target: Target, controller: AbortController } | null} */
  #inFlight = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} Set while the settings keep changing. */
  #debounce;
  #failuresInARow = 0;
  #address;
  #handlers;
  #resume = () => {
    this.#fetchNext().catch((error) => this.#fail(error));
  };

  /**
   * @param {string} address The page's route for frames.
   * @param {Handlers<F>} handlers
   */
  constructor(address, handlers) {
    this.#address = address;
    this.#handlers = handlers;
    addEventListener("online", this.#resume);
  }

  /** Whether the full frame of the newest settings is still to come. */
  get isPending() {
    return this.#target !== null;
  }

  /**
   * Ask for the frames of new settings, in place of any that were asked for before.
   * @param {string} query
   * @param {{ skipDrafts?: boolean }} [options] With `skipDrafts`, only the full frame is fetched.
   */
  request(query, { skipDrafts = false } = {}) {
    this.#target = { query, stage: 0, skipDrafts };
    // A first frame is worth waiting for, as it keeps the picture moving. A later one is slow.
    if (this.#inFlight && this.#inFlight.target.stage > 0) this.#abort();
    clearTimeout(this.#debounce);
    this.#debounce = setTimeout(() => {
      this.#debounce = undefined;
      if (this.#inFlight?.target !== this.#target) this.#abort();
      this.#resume();
    }, DEBOUNCE_MS);
    this.#resume();
  }

  /** Fetch nothing more until the next `request`. */
  cancel() {
    this.#target = null;
    this.#abort();
    this.#handlers.onConnection("");
  }

  close() {
    this.cancel();
    removeEventListener("online", this.#resume);
  }

  #abort() {
    this.#inFlight?.controller.abort();
    this.#inFlight = null;
  }

  /** Fetch and deliver the next frame, if one is due. */
  async #fetchNext() {
    const target = this.#target;
    if (!target || this.#inFlight) return;
    if (target.stage > 0 && this.#debounce !== undefined) return;

    // The first request always names a draft, since a link that the server has not yet read may be
    // of any view. A view that has no such draft answers with its full frame.
    const { query, stage, skipDrafts } = target;
    const isDraft = !skipDrafts && (stage === 0 || stage < this.#handlers.countDrafts());
    const inFlight = { target, controller: new AbortController() };
    this.#inFlight = inFlight;
    const answer = await this.#fetch(isDraft ? `${query}&draft=${stage}` : query, inFlight);
    if (inFlight !== this.#inFlight) return; // It was aborted.
    this.#inFlight = null;
    if (answer instanceof NetworkError) return this.#retryLater(answer);

    this.#failuresInARow = 0;
    if (answer instanceof NotReady) {
      target.waited = answer.waited;
      const message = target === this.#target && stage > 0 ? REST_QUEUED : FIRST_QUEUED;
      this.#handlers.onConnection(answer.queued ? message : "");
      return this.#resume();
    }
    this.#handlers.onConnection("");
    const isNewest = target === this.#target;
    const isFull =
      !isDraft || !answer.charts?.length || stage >= this.#handlers.countDrafts(answer);
    if (isNewest) this.#target = isFull ? null : { query, stage: stage + 1, skipDrafts };
    else this.#resume(); // The server works on the newest settings while this frame is drawn.
    const drawn = this.#handlers.onFrame(answer, { isNewest, isFull });
    this.#resume();
    await drawn;
  }

  /**
   * @param {string} query
   * @param {{ target: Target, controller: AbortController }} inFlight
   * @returns {Promise<F | NetworkError | NotReady>} A refusal comes as a frame, since it is shown
   *   like one.
   */
  async #fetch(query, { target, controller }) {
    const timeout = setTimeout(() => controller.abort(), TIMEOUT_MS);
    // The server lets settings that are at rest pass those of a drag, which have waited for 0 s.
    const restedSeconds = this.#debounce === undefined ? DEBOUNCE_MS / 1000 : 0;
    try {
      const response = await request(`${this.#address}?${query}`, {
        headers: { [WAITED_HEADER]: String(target.waited ?? restedSeconds) },
        signal: controller.signal,
      });
      const body = await transfer(response.json());
      return response.status === NOT_READY ? new NotReady(body) : body;
    } catch (error) {
      if (error instanceof Refusal) return /** @type {F} */ ({ refusal: error.message });
      if (error instanceof NetworkError) return error;
      throw error;
    } finally {
      clearTimeout(timeout);
    }
  }

  /** @param {NetworkError} error */
  #retryLater(error) {
    this.#handlers.onConnection(`${error.message} Trying again…`);
    const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** this.#failuresInARow, LONGEST_BACKOFF_MS);
    this.#failuresInARow += 1;
    // Jitter of ±50%, so that a whole class does not come back at the same moment.
    setTimeout(this.#resume, backoff * (0.5 + Math.random()));
  }

  /**
   * The script is at fault, so the same request would fail again.
   * @param {unknown} error
   */
  #fail(error) {
    this.cancel();
    (this.#handlers.onError ?? reportError)(error);
  }
}
