// Stand-ins for the browser's clock, network and storage, which a test operates step by step.
import { setImmediate } from "node:timers/promises";

/** Let all promise callbacks run. Node's streams take a turn of the event loop for that. */
export async function flush() {
  await setImmediate();
  await setImmediate();
}

/** A call of `fetch`, which stays open until the test answers it or the script aborts it. */
class FakeRequest {
  isOpen = true;
  wasAborted = false;
  /** @type {ReadableStreamDefaultController<Uint8Array> | undefined} */
  #stream;
  #resolve;
  #reject;

  /**
   * @param {string} address
   * @param {RequestInit} options
   * @param {{ resolve: (response: Response) => void, reject: (error: Error) => void }} promise
   */
  constructor(address, { method = "GET", headers, signal }, { resolve, reject }) {
    this.method = method;
    this.headers = new Headers(headers);
    this.query = address.slice(address.indexOf("?") + 1);
    this.#resolve = resolve;
    this.#reject = reject;
    signal?.addEventListener("abort", () => {
      this.wasAborted = this.isOpen;
      this.fail();
    });
  }

  /** @param {object | string} body An object is sent as JSON. */
  answer(body, status = 200) {
    this.isOpen = false;
    this.#resolve(new Response(typeof body === "string" ? body : JSON.stringify(body), { status }));
    return flush();
  }

  /** @param {string | Uint8Array} chunk The next part of a streamed response. */
  send(chunk) {
    if (!this.#stream) {
      const body = new ReadableStream({
        start: (stream) => {
          this.#stream = stream;
        },
      });
      this.#resolve(new Response(body));
    }
    this.#stream?.enqueue(typeof chunk === "string" ? new TextEncoder().encode(chunk) : chunk);
    return flush();
  }

  /** End a streamed response. */
  end() {
    this.isOpen = false;
    this.#stream?.close();
    return flush();
  }

  /** Break the connection. */
  fail() {
    if (this.isOpen) {
      const error = new TypeError("Failed to fetch");
      if (this.#stream) this.#stream.error(error);
      else this.#reject(error);
    }
    this.isOpen = false;
    return flush();
  }
}

/** Creating one replaces the globals. Node runs each test file in a process of its own. */
export class FakeBrowser {
  /** The time in milliseconds. */
  now = 0;
  /** @type {FakeRequest[]} */
  requests = [];
  events = new EventTarget();
  /** @type {Set<{ due: number, callback: () => void }>} */
  #timers = new Set();

  constructor() {
    /** @type {Map<string, string>} */
    const stored = new Map();
    const globals = {
      /** @type {(callback: () => void, delay: number) => object} */
      setTimeout: (callback, delay) => {
        const timer = { due: this.now + delay, callback };
        this.#timers.add(timer);
        return timer;
      },
      clearTimeout: this.#timers.delete.bind(this.#timers),
      /** @type {(address: string, options?: RequestInit) => Promise<Response>} */
      fetch: (address, options = {}) =>
        new Promise((resolve, reject) => {
          this.requests.push(new FakeRequest(address, options, { resolve, reject }));
        }),
      addEventListener: this.events.addEventListener.bind(this.events),
      removeEventListener: this.events.removeEventListener.bind(this.events),
      sessionStorage: { getItem: stored.get.bind(stored), setItem: stored.set.bind(stored) },
    };
    for (const [name, value] of Object.entries(globals)) {
      Object.defineProperty(globalThis, name, { value, configurable: true, writable: true });
    }
  }

  get openRequests() {
    return this.requests.filter((request) => request.isOpen);
  }

  get lastRequest() {
    return this.requests[this.requests.length - 1];
  }

  /**
   * Let time pass, and run the timers that fall due, in order.
   * @param {number} milliseconds
   */
  async advance(milliseconds) {
    const end = this.now + milliseconds;
    for (;;) {
      const [next] = [...this.#timers].sort((a, b) => a.due - b.due);
      if (!next || next.due > end) break;
      this.#timers.delete(next);
      this.now = next.due;
      next.callback();
      await flush();
    }
    this.now = end;
  }
}
