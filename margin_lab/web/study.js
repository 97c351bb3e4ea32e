// A long study: Run, Stop and its progress. Only a click starts one. The open stream tells the
// server that somebody still waits, so a hidden tab keeps its study.
import { button, el, pause, recall, remember } from "./dom.js";

const LIVE = ["waiting", "running"];

function ticket() {
  const made = recall("ticket") ?? crypto.getRandomValues(new Uint32Array(3)).join("-");
  remember("ticket", made);
  return made;
}

function stateInWords({ state, done, place, note }) {
  const share = `${Math.floor(100 * (done ?? 0))}%`;
  if (state === "waiting")
    return `Waiting for a free worker${place ? `: number ${place} in line` : ""}.`;
  if (state === "running") return `Running: ${share}`;
  if (state === "finished") return "Finished.";
  if (state === "stopped")
    return `${note || "Stopped."}${done ? ` The picture has ${share} of it.` : ""}`;
  return "Press Run to start. You can stop at any time.";
}

async function* jsonLines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop();
    for (const line of lines) if (line.trim()) yield JSON.parse(line);
  }
}

export class StudyBar {
  constructor(lab, address) {
    Object.assign(this, { lab, address, ticket: ticket(), study: { state: "idle" } });
    // Run and Stop never share a place, so a slow double click on one cannot land on the other.
    this.run = button(".ml-primary", "Run", () => this.launch());
    this.stop = button("", "Stop", () => this.withdraw(this.stream.query));
    const others = lab.settings.view.other_runs.map(({ name, values }) =>
      button("", name, () => {
        lab.change(values);
        this.launch();
      }),
    );
    this.progress = el("progress", { max: 1, "aria-label": "Progress" });
    this.note = el("span.ml-note", { role: "status" });
    this.node = el("div.ml-study", {}, this.run, this.stop, others, this.progress, this.note);
    this.sync();
  }

  url(query) {
    return `${this.address}?${query}&ticket=${this.ticket}`;
  }

  withdraw(query) {
    fetch(this.url(query), { method: "DELETE", keepalive: true }).catch(() => {
      this.note.textContent = "No answer from the server. The study stops by itself.";
    });
  }

  /** The settings changed. The study may go on, if its rows do not depend on the change. */
  leave() {
    this.left ??= this.stream?.query;
    this.close();
    this.study = { state: "idle" };
    this.sync();
  }

  close() {
    this.stream?.control.abort();
    this.stream = null;
  }

  /** A frame tells how the study of its settings stands. One that is running is joined. */
  heard(frame) {
    this.blocked = Boolean(frame.unavailable || frame.refusal);
    if (!this.stream) this.study = frame.study ?? { state: "idle" };
    const live = LIVE.includes(this.study.state);
    if (this.left && !live) this.withdraw(this.left);
    this.left = null;
    if (live) this.start();
    this.sync();
  }

  /** A picture of earlier settings must not pass for this study's while it waits for rows. */
  launch() {
    if (this.lab.feed.wanted) this.lab.paint({ charts: [] }, false);
    this.start();
  }

  async start() {
    if (this.stream) return;
    const query = this.lab.settings.query();
    if (this.left && this.left !== query) this.withdraw(this.left);
    this.left = null;
    const stream = (this.stream = { query, control: new AbortController() });
    if (!LIVE.includes(this.study.state)) this.study = { ...this.study, state: "waiting" };
    this.lab.feed.wanted = null; // The stream brings this setting's frames from here on.
    this.lab.feed.drop();
    this.sync();
    const ended = await this.listen(stream).catch(() => false);
    if (stream !== this.stream) return;
    this.stream = null;
    this.sync();
    if (ended) return;
    await pause(1000);
    if (!this.stream && this.node.isConnected) this.lab.request();
  }

  /** Resolves to whether the server ended the stream on purpose. */
  async listen({ query, control }) {
    const response = await fetch(this.url(query), { method: "POST", signal: control.signal });
    if (!response.ok) {
      const busy = "The server is busy. Press Run again in a minute.";
      this.study = { state: "stopped", note: (await response.json()).error ?? busy };
      this.lab.settle();
      return true;
    }
    for await (const line of jsonLines(response)) {
      if (control.signal.aborted) return true;
      this.study = line.study;
      const drawn = line.charts || line.refusal;
      if (drawn) await this.lab.paint({ link: query, ...line }, true);
      this.sync();
    }
    this.lab.settle();
    return !LIVE.includes(this.study.state);
  }

  sync() {
    const { state, done } = this.study;
    this.run.disabled = Boolean(this.stream || this.blocked) || state === "finished";
    this.run.textContent = state === "stopped" && done ? "Go on" : "Run";
    this.stop.disabled = !this.stream;
    this.progress.hidden = !this.stream;
    this.progress.value = done ?? 0;
    this.note.textContent = this.blocked ? "" : stateInWords(this.study);
    this.node.dataset.study = state;
  }
}
