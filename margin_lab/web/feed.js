// Fetches the frame of the newest settings, with one request in flight.
//
// While the hand moves it asks for the first draft only. Once the hand rests it drops any request
// that is out of date, and goes on through the other drafts to the full frame.

const REST_MS = 150;
const PATIENCE_MS = 45_000;
const LONGEST_WAIT_MS = 3000;

export class Feed {
  /** `drafts()` counts the view's drafts, `show(frame, asked)` draws, `trouble(text)` explains. */
  constructor(address, { drafts, show, trouble }) {
    Object.assign(this, { address, drafts, show, trouble, failures: 0 });
    this.wake = () => this.next();
    addEventListener("online", this.wake);
  }

  /** With `skipDrafts`, the full frame is asked for at once. */
  want(query, { skipDrafts = false } = {}) {
    this.wanted = { query, pass: 0, skipDrafts };
    this.rested = false;
    if (this.flight?.asked.pass > 0) this.drop();
    clearTimeout(this.resting);
    this.resting = setTimeout(() => {
      this.rested = true;
      if (this.flight && this.flight.asked !== this.wanted) this.drop();
      this.next();
    }, REST_MS);
    this.next();
  }

  drop() {
    this.flight?.control.abort();
    this.flight = null;
  }

  close() {
    this.wanted = null;
    this.drop();
    removeEventListener("online", this.wake);
  }

  async next() {
    const asked = this.wanted;
    if (!asked || this.flight || (asked.pass > 0 && !this.rested)) return;
    const flight = (this.flight = { asked, control: new AbortController() });
    const isDraft = !asked.skipDrafts && (asked.pass === 0 || asked.pass < this.drafts());
    const draft = isDraft ? `&draft=${asked.pass}` : "";
    const timeout = setTimeout(() => flight.control.abort(), PATIENCE_MS);
    const frame = await fetch(`${this.address}?${asked.query}${draft}`, flight.control)
      .then(readFrame)
      .catch(() => ({ trouble: "No answer from the server. Trying again…" }));
    clearTimeout(timeout);
    if (flight !== this.flight) return;
    this.flight = null;
    this.trouble(frame.trouble);
    if (frame.trouble) {
      // At random times, so that a hall does not come back all at once.
      const wait = Math.min(250 * 2 ** this.failures++, LONGEST_WAIT_MS);
      setTimeout(this.wake, wait * (0.5 + Math.random()));
      return;
    }
    this.failures = 0;
    const newest = asked === this.wanted;
    if (!newest) this.next();
    const final = !isDraft || !frame.charts?.length || asked.pass >= this.drafts(frame);
    if (newest) this.wanted = final ? null : { query: asked.query, pass: asked.pass + 1 };
    this.show(frame, { query: asked.query, newest, final });
    this.next();
  }
}

async function readFrame(response) {
  if (response.status === 503) return { trouble: "The server is busy. Trying again…" };
  const answer = await response.json();
  return response.ok ? answer : { refusal: answer.error };
}
