// A websocket to a room, which connects again by itself for as long as it is wanted.
/** @import { Dismissal } from "./types.js" */

/** The server answers each message. After a longer silence the connection is taken for lost. */
const ANSWER_TIMEOUT_MS = 5000;
/** Browsers hold a new connection back by several seconds after some have failed. */
const OPENING_TIMEOUT_MS = 15_000;
const HEARTBEAT_MS = 15_000;
const FIRST_RETRY_MS = 300;
const LONGEST_RETRY_MS = 4000;
/** A tab that was left open after the lecture tries this seldom, until it is looked at again. */
const FORGOTTEN_RETRY_MS = 60_000;
const NO_CONNECTION = "No connection. Trying again…";

/**
 * About this many milliseconds, so that a class does not connect all at one instant.
 * @param {number} milliseconds
 */
export function jittered(milliseconds) {
  return milliseconds * (0.5 + Math.random());
}

/**
 * @template View
 * @typedef {object} Handlers
 * @property {() => object} greeting The first message of each connection.
 * @property {(view: View) => void} onView
 * @property {(reason: string, isFinal: boolean) => void} onLost Unless final, it is tried again.
 */

/** @template {object} View */
export class RoomSocket {
  /** @type {WebSocket | null} */
  #socket = null;
  #failures = 0;
  #isAwaitingAnswer = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} The next retry, heartbeat or time-out. */
  #timer;
  #listening = new AbortController();
  #address;
  #handlers;

  /**
   * @param {URL} address
   * @param {Handlers<View>} handlers
   */
  constructor(address, handlers) {
    this.#address = address.href.replace(/^http/, "ws");
    this.#handlers = handlers;
    const { signal } = this.#listening;
    addEventListener("online", () => this.reconnect(), { signal });
    addEventListener("offline", () => this.#lose(NO_CONNECTION), { signal });
    // A locked screen may have ended the connection without a word.
    const wake = () => document.hidden || (this.#socket ? this.send({}) : this.reconnect());
    document.addEventListener("visibilitychange", wake, { signal });
    this.reconnect();
  }

  /** @param {object} message It is dropped if there is no connection: the greeting must cover it. */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(JSON.stringify(message));
    if (!this.#isAwaitingAnswer) this.#after(ANSWER_TIMEOUT_MS, () => this.#lose(NO_CONNECTION));
    this.#isAwaitingAnswer = true;
  }

  reconnect() {
    if (this.#listening.signal.aborted) return;
    this.#hangUp();
    const socket = new WebSocket(this.#address);
    this.#socket = socket;
    socket.onopen = () => this.send(this.#handlers.greeting());
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#lose(NO_CONNECTION);
    this.#after(OPENING_TIMEOUT_MS, () => this.#lose(NO_CONNECTION));
  }

  close() {
    this.#listening.abort();
    this.#hangUp();
  }

  /** @param {View | Dismissal} message */
  #receive(message) {
    if ("error" in message) {
      this.#lose(message.error, message.is_final);
      return;
    }
    this.#failures = 0;
    this.#isAwaitingAnswer = false;
    this.#after(HEARTBEAT_MS, () => this.send({}));
    this.#handlers.onView(message);
  }

  /** @param {string} reason */
  #lose(reason, isFinal = false) {
    this.#hangUp();
    const longest = document.hidden ? FORGOTTEN_RETRY_MS : LONGEST_RETRY_MS;
    const pause = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, longest);
    if (isFinal) this.close();
    else this.#after(jittered(pause), () => this.reconnect());
    this.#handlers.onLost(reason, isFinal);
  }

  #hangUp() {
    clearTimeout(this.#timer);
    this.#isAwaitingAnswer = false;
    if (!this.#socket) return;
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} action
   */
  #after(milliseconds, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, milliseconds);
  }
}
