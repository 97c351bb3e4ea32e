// Follows a study, which is a long simulation on the server.
//
// A POST starts the study or joins it, and the response streams its status and its pictures. The
// open stream tells the server that somebody still waits, so a hidden tab keeps its study. A DELETE
// withdraws this tab, and the study stops unless others follow it too.
//
// The server sends a heartbeat, so a stream that is silent is taken for broken. A broken stream is
// opened again, which also resumes a study that has stopped for want of it.
//
// A server that has lost its results, as in a restart, computes them again from the start. Studies
// are seeded, so the picture stays as it is until the server has caught up with it.
import { sleep } from "../common/sleep.js";
import { readStored, writeStored } from "../state/storage.js";
import { jsonLines, NetworkError, Refusal, request, ServerBusy } from "./http.js";
/** @import { Frame, StudyStatus, StudyUpdate } from "../types.js" */

export const RECONNECT_MS = 1000;
/** Several of the server's heartbeats, which come every 2 s. */
export const SILENCE_MS = 15_000;
/** After Stop, the user is waiting, and nothing is lost by giving up sooner. */
export const SILENCE_AFTER_STOP_MS = 5000;
const STOPPED_UNANSWERED = "Stopped, with no answer from the server.";

/**
 * @typedef {object} Handlers
 * @property {(frame: Frame) => Promise<unknown>} onFrame Draws the results so far.
 * @property {(warning?: string) => void} onStatus Called when `status` or `isStreaming` may have
 *   changed, or with a warning to show in place of the status.
 * @property {() => void} onEnd Called when the server has ended the stream, or refused it.
 */

/**
 * @typedef {object} Stream
 * @property {string} query
 * @property {AbortController} controller That of its present connection.
 * @property {boolean} [isBroken] Whether it has broken off, and brought no line since.
 * @property {boolean} [isStopping] Whether Stop has been pressed.
 * @property {ReturnType<typeof setTimeout>} [watchdog] Set while bytes are awaited.
 */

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
  /** The share of the study that the picture of the newest settings holds. */
  shareShown = 0;
  /** The largest share that the server is known to have had. */
  #shareReached = 0;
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

  /** Whether more results are to come. */
  get isUnderWay() {
    return isActive(this.status);
  }

  get isStreaming() {
    return this.#stream !== null;
  }

  get isReconnecting() {
    return Boolean(this.#stream?.isBroken);
  }

  get isStopping() {
    return Boolean(this.#stream?.isStopping);
  }

  /** The share that the server once had, if it has less now, and otherwise 0. */
  get shareLost() {
    return this.#shareReached > (this.status.done ?? 0) ? this.#shareReached : 0;
  }

  /**
   * Start the study of these settings, or join it. Resolves when its stream is over.
   * @param {string} query
   */
  async follow(query) {
    if (this.#stream) return;
    this.#previousQuery = undefined;
    /** @type {Stream} */
    const stream = { query, controller: new AbortController() };
    this.#stream = stream;
    if (!isActive(this.status)) this.status = { ...this.status, state: "waiting" };
    this.#handlers.onStatus();

    while (stream === this.#stream) {
      try {
        await this.#read(stream);
      } catch (error) {
        if (!(error instanceof NetworkError)) {
          // Reconnecting would only meet the same error again.
          this.#giveUp(stream, "Stopped by an error in this page's script.");
          throw error;
        }
      }
      if (stream !== this.#stream) return;
      if (!isActive(this.status)) {
        this.#disconnect();
        return this.#handlers.onStatus();
      }
      if (stream.isStopping) return this.#giveUp(stream, STOPPED_UNANSWERED);
      stream.isBroken = true;
      this.#handlers.onStatus();
      // Jitter, so that a whole class does not come back at the same moment.
      await sleep(RECONNECT_MS * (1 - Math.random() / 2));
      stream.controller = new AbortController();
    }
  }

  /** Ask the server to stop. It then ends the stream with a last picture, if it can be reached. */
  stop() {
    const stream = this.#stream;
    if (!stream) return;
    const giveUp = () => this.#giveUp(stream, STOPPED_UNANSWERED);
    this.#withdraw(stream.query).catch(giveUp);
    if (stream.isBroken) return giveUp();
    if (stream.isStopping) return;
    stream.isStopping = true;
    if (stream.watchdog) this.#startWatchdog(stream);
    this.#handlers.onStatus();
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
    this.shareShown = 0;
    if (!isSameStudy) {
      if (this.#previousQuery) {
        this.#withdraw(this.#previousQuery).catch(() => {
          this.#handlers.onStatus("No answer from the server. The study stops by itself.");
        });
      }
      this.#shareReached = 0;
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
    if (!this.#stream) {
      this.status = frame.study ?? { state: "idle" };
      this.shareShown = this.status.done ?? 0;
      this.#shareReached = frame.study ? Math.max(this.#shareReached, this.shareShown) : 0;
    }
    this.#previousQuery = undefined;
    this.#handlers.onStatus();
    return isActive(this.status);
  }

  /** The server has said that it lacks the results that are on screen. */
  noteLoss() {
    if (!this.#stream) this.status = { state: "idle" };
    this.#handlers.onStatus();
  }

  close() {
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
    return fetch(this.#addressOf(query), { method: "DELETE", keepalive: true });
  }

  /**
   * @param {Stream} stream
   * @param {string} note
   */
  #giveUp(stream, note) {
    if (stream !== this.#stream) return;
    this.#disconnect();
    this.status = { state: "stopped", done: this.status.done, note };
    this.#handlers.onStatus();
  }

  /** @param {Stream} stream */
  #startWatchdog(stream) {
    clearTimeout(stream.watchdog);
    const limit = stream.isStopping ? SILENCE_AFTER_STOP_MS : SILENCE_MS;
    stream.watchdog = setTimeout(() => stream.controller.abort(), limit);
  }

  /**
   * Open a connection, and hand on its updates until it ends.
   * @param {Stream} stream
   */
  async #read(stream) {
    const { query, controller } = stream;
    const { signal } = controller;
    /** @type {<T>(step: Promise<T>) => Promise<T>} The time spent on drawing is no silence. */
    const watch = (step) => {
      this.#startWatchdog(stream);
      return step.finally(() => {
        clearTimeout(stream.watchdog);
        stream.watchdog = undefined;
      });
    };
    try {
      // Without exactly this header, jupyter-server-proxy holds the response back until it ends.
      const options = { method: "POST", headers: { Accept: "text/event-stream" }, signal };
      const response = await watch(request(this.#addressOf(query), options));
      for await (const line of jsonLines(response, watch)) {
        if (signal.aborted) return;
        stream.isBroken = false;
        await this.#take(query, /** @type {StudyUpdate} */ (line));
      }
    } catch (error) {
      if (error instanceof ServerBusy) {
        this.#giveUp(stream, `${error.message} Press Run again in a minute.`);
      } else if (error instanceof Refusal) {
        this.#giveUp(stream, error.message);
      } else {
        throw error;
      }
    }
    this.#handlers.onEnd();
  }

  /**
   * @param {string} query
   * @param {StudyUpdate} update
   */
  async #take(query, update) {
    const hasPicture = update.charts || update.refusal;
    // A last line that has no picture counts only what its own connection has brought.
    const { done = 0 } = hasPicture || isActive(update.study) ? update.study : this.status;
    this.status = { ...update.study, done };
    this.#shareReached = Math.max(this.#shareReached, done);
    if (hasPicture && done >= this.shareShown) {
      this.shareShown = done;
      await this.#handlers.onFrame({ link: query, ...update });
    }
    this.#handlers.onStatus();
  }
}
