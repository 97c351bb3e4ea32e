// Run, Stop and the progress of a study. Only a click starts one, but one that is running is joined.
import { button, element } from "../common/dom.js";
import { StudyClient, tabTicket } from "../requests/study_client.js";

/** @import { Lab } from "../pages/lab.js" */
/** @import { Frame, StudyStatus } from "../types.js" */

/** @param {StudyStatus} status */
function describeStatus({ state, done = 0, place, note }) {
  const percent = `${Math.floor(100 * done)}%`;
  switch (state) {
    case "waiting":
      return `Waiting for a free worker${place ? `: number ${place} in line` : ""}.`;
    case "running":
      return `Running: ${percent}`;
    case "finished":
      return "Finished.";
    case "stopped":
      return `${note || "Stopped."}${done ? ` The picture has ${percent} of it.` : ""}`;
    default:
      return "Press Run to start. You can stop at any time.";
  }
}

export class StudyBar {
  // Run and Stop never share a place, so a slow double click on one cannot land on the other.
  #run = button(".ml-primary", "Run", () => this.#start());
  #stop = button("", "Stop", () => this.client.stop());
  #progress = element("progress", { max: 1, "aria-label": "Progress" });
  #note = element("span.ml-note", { role: "status" });
  /** False if the server has refused the settings, or the study does not apply to them. */
  #canRun = true;
  #lab;

  /**
   * @param {Lab} lab
   * @param {string} address The page's route for studies.
   */
  constructor(lab, address) {
    this.#lab = lab;
    /** @type {StudyClient} */
    this.client = new StudyClient(address, tabTicket(), {
      onFrame: (frame) => lab.draw(frame, { isFinal: true }),
      onStatus: (warning) => this.#sync(warning),
      onEnd: () => lab.markReady(),
      onReconnect: () => lab.requestFrame(),
    });
    const presets = lab.settings.view.other_runs.map(({ name, values }) =>
      button("", name, () => {
        lab.change(values);
        this.#start();
      }),
    );
    const parts = [this.#run, this.#stop, ...presets, this.#progress, this.#note];
    this.node = element("div.ml-study", {}, parts);
    this.#sync();
  }

  /** @param {Frame} frame A frame of the newest settings, which tells how their study stands. */
  noteFrame(frame) {
    this.#canRun = !frame.unavailable && !frame.refusal;
    const isUnderWay = this.client.noteFrame(frame);
    if (isUnderWay) this.#follow();
  }

  #start() {
    // A picture of earlier settings must not pass for this study's while it waits for results.
    if (this.#lab.frames.isPending) this.#lab.draw({ charts: [] }, { isFinal: false });
    this.#follow();
  }

  #follow() {
    if (this.client.isStreaming) return;
    this.#lab.frames.cancel(); // The stream brings the frames of these settings from here on.
    this.client.follow(this.#lab.settings.query());
  }

  /** @param {string} [warning] */
  #sync(warning) {
    const { status, isStreaming } = this.client;
    this.#run.disabled = isStreaming || !this.#canRun || status.state === "finished";
    this.#run.textContent = status.state === "stopped" && status.done ? "Go on" : "Run";
    this.#stop.disabled = !isStreaming;
    this.#progress.hidden = !isStreaming;
    this.#progress.value = status.done ?? 0;
    this.#note.textContent = warning ?? (this.#canRun ? describeStatus(status) : "");
    this.node.dataset.study = status.state;
  }
}
