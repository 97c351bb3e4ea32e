// Follows a study, which is a long simulation on the server.
//
// A POST starts the study or joins it, and the response streams its status and its pictures. The
// open stream tells the server that somebody still waits, so a hidden tab keeps its study. A DELETE
// withdraws this tab, and the study stops unless others follow it too.
import { sleep } from "../common/sleep.js";
import { readStored, writeStored } from "../state/storage.js";
import { jsonLines, NetworkError, Refusal, request, ServerBusy } from "./http.js";
/** @import { Frame, StudyStatus, StudyUpdate } from "../types.js" */

export const RECONNECT_MS = 1000;

/**
 * @typedef {object} Handlers
 * @property {(frame: Frame) => Promise<unknown>} onFrame Draws the results so far.
 * @property {(warning?: string) => void} onStatus Called when `status` or `isStreaming` may have
 *   changed, or with a warning to show in place of the status.
 * @property {() => void} onEnd Called when the server has ended the stream, or refused it.
 * @property {() => void} onReconnect Called a moment after the stream broke off. It should request
 *   a frame, which tells `noteFrame` whether the study is still running.
 */

/** @typedef {{ query: string, controller: AbortController }} Stream */

/** @param {StudyStatus} status */
function isActive({ state }) {
  return state === "waiting" || state === "running";
}

/** A random name for this tab, by which the server tells a study's followers apart. */
export function tabTicket() {
  const ticket = readStored("ticket") ?? crypto.getRandomValues(new Uint32Array(3)).join("-");
  writeStored("ticket", ticket);
  return ticket;
}

export class StudyClient {
  /** @type {StudyStatus} */
  status = { state: "idle" };
  /** @type {Stream | null} */
  #stream = null;
  /** @type {string | undefined} The query of a study that goes on while its stream is closed. */
  #previousQuery;
  #isClosed = false;
  #address;
  #ticket;
  #handlers;

  /**
   * @param {string} address The page's route for studies.
   * @param {string} ticket
   * @param {Handlers} handlers
   */
  constructor(address, ticket, handlers) {
    this.#address = address;
    this.#ticket = ticket;
    this.#handlers = handlers;
  }

  get isStreaming() {
    return this.#stream !== null;
  }

  /**
   * Start the study of these settings, or join it. Resolves when its stream is over.
   * @param {string} query
   */
  async follow(query) {
    if (this.#stream) return;
    this.#previousQuery = undefined;
    const stream = { query, controller: new AbortController() };
    this.#stream = stream;
    if (!isActive(this.status)) this.status = { ...this.status, state: "waiting" };
    this.#handlers.onStatus();

    try {
      await this.#read(stream);
    } catch (error) {
      if (!(error instanceof NetworkError)) {
        if (stream === this.#stream) this.#stopAfterScriptError();
        throw error;
      }
    }
    if (stream !== this.#stream) return;
    this.#stream = null;
    this.#handlers.onStatus();
    if (!isActive(this.status)) return;
    await sleep(RECONNECT_MS);
    if (!this.#stream && !this.#isClosed) this.#handlers.onReconnect();
  }

  /** Ask the server to stop. It then ends the stream with a last picture. */
  stop() {
    if (this.#stream) this.#withdraw(this.#stream.query);
  }

  /**
   * The settings have changed, so the stream's pictures are out of date. If they still have the
   * same study, it goes on, and their frame leads back to it. Otherwise it is withdrawn at once,
   * which frees its core for their frames.
   * @param {{ isSameStudy: boolean }} change
   */
  noteChange({ isSameStudy }) {
    this.#previousQuery ??= this.#stream?.query;
    this.#disconnect();
    if (!isSameStudy) {
      if (this.#previousQuery) this.#withdraw(this.#previousQuery);
      this.#previousQuery = undefined;
      this.status = { state: "idle" };
    }
    this.#handlers.onStatus();
  }

  /**
   * Take the status from a frame of the newest settings.
   * @param {Frame} frame
   * @returns {boolean} Whether their study is under way, and so should be followed.
   */
  noteFrame(frame) {
    if (!this.#stream) this.status = frame.study ?? { state: "idle" };
    this.#previousQuery = undefined;
    this.#handlers.onStatus();
    return isActive(this.status);
  }

  close() {
    this.#isClosed = true;
    this.#disconnect();
  }

  /** @param {string} query */
  #addressOf(query) {
    return `${this.#address}?${query}&ticket=${this.#ticket}`;
  }

  #disconnect() {
    this.#stream?.controller.abort();
    this.#stream = null;
  }

  /** @param {string} query */
  #withdraw(query) {
    fetch(this.#addressOf(query), { method: "DELETE", keepalive: true }).catch(() => {
      this.#handlers.onStatus("No answer from the server. The study stops by itself.");
    });
  }

  /** Reconnecting would only meet the same error again. */
  #stopAfterScriptError() {
    this.#disconnect();
    this.status = { state: "stopped", note: "Stopped by an error in this page's script." };
    this.#handlers.onStatus();
  }

  /**
   * Open the stream, and hand on its updates until it ends.
   * @param {Stream} stream
   */
  async #read({ query, controller: { signal } }) {
    try {
      const response = await request(this.#addressOf(query), { method: "POST", signal });
      for await (const line of jsonLines(response)) {
        if (signal.aborted) return;
        const update = /** @type {StudyUpdate} */ (line);
        this.status = update.study;
        const hasPicture = update.charts || update.refusal;
        if (hasPicture) await this.#handlers.onFrame({ link: query, ...update });
        this.#handlers.onStatus();
      }
    } catch (error) {
      if (error instanceof ServerBusy) {
        this.status = { state: "stopped", note: `${error.message} Press Run again in a minute.` };
      } else if (error instanceof Refusal) {
        this.status = { state: "stopped", note: error.message };
      } else {
        throw error;
      }
    }
    this.#handlers.onEnd();
  }
}
