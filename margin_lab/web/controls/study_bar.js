// Run, Stop and the progress of a study. Only a click starts one, but one that is running is joined.
import { Announcer } from "../common/announcer.js";
import { button, element, showDisabled } from "../common/dom.js";
import { StudyClient, tabTicket } from "../requests/study_client.js";

/** @import { Lab } from "../pages/lab.js" */
/** @import { Frame } from "../types.js" */

const LOST = "The server has lost this study's results";

/** @param {number} share */
const percent = (share) => `${Math.floor(100 * share)}%`;

/**
 * @param {StudyClient} client
 * @param {string} runHint
 */
function describeStudy({ status, shareShown, shareLost, isStopping, isReconnecting }, runHint) {
  const { state, done = 0, place, note } = status;
  const picture = shareShown ? ` The picture has ${percent(shareShown)} of it.` : "";
  const again = shareLost ? ` ${LOST}, and computes them again.${picture}` : "";
  if (isStopping && state !== "stopped" && state !== "finished") return "Stopping…";
  if (isReconnecting) return `No answer from the server. Trying again…${picture}`;
  switch (state) {
    case "waiting":
      return `Waiting for a free worker${place ? `: number ${place} in line` : ""}.${again}`;
    case "running":
      return `Running: ${percent(done)}${again && `.${again}`}`;
    case "finished":
      return "Finished.";
    case "stopped": {
      const kept = shareLost ? ` The server has lost the results beyond ${percent(done)}.` : "";
      return `${note || "Stopped."}${picture}${kept}`;
    }
    default:
      if (shareLost) return `${LOST}. Press Run to compute them again.`;
      return runHint || "Press Run to start. You can stop at any time.";
  }
}

export class StudyBar {
  // Run and Stop never share a place, so a slow double click on one cannot land on the other.
  #run = button(".ml-primary", "Run", () => this.#canStart && this.#start());
  #stop = button("", "Stop", () => this.client.isStreaming && this.client.stop());
  #progress = element("progress", { max: 1, "aria-label": "Progress" });
  #note = element("span.ml-note");
  #announcer = new Announcer();
  /** False if the server has refused the settings, or the study does not apply to them. */
  #canRun = true;
  /** What `#identifyStudy` gave after the last change. */
  #study;
  #lab;

  /**
   * @param {Lab} lab
   * @param {string} address The page's route for studies.
   */
  constructor(lab, address) {
    this.#lab = lab;
    this.#study = this.#identifyStudy();
    /** @type {StudyClient} */
    this.client = new StudyClient(address, tabTicket(), {
      onFrame: (frame) => {
        lab.frames.cancel(); // The stream brings the frames of these settings from here on.
        return lab.draw(frame, { isFinal: true });
      },
      onStatus: (warning) => this.#sync(warning),
      onEnd: () => lab.markReady(),
    });
    const presets = lab.settings.view.other_runs.map(({ name, values }) =>
      button("", name, () => {
        lab.change(values);
        this.#start();
      }),
    );
    const parts = [this.#run, this.#stop, ...presets, this.#progress, this.#note];
    this.node = element("div.ml-study", {}, parts, this.#announcer.node);
    this.#sync();
  }

  noteChange() {
    const previous = this.#study;
    this.#study = this.#identifyStudy();
    this.client.noteChange({ isSameStudy: this.#study === previous });
  }

  /**
   * @param {Frame} frame The full frame of the newest settings, which tells how their study stands.
   * @returns {Frame} What to draw. If lost results leave it empty, a refusal keeps the old picture.
   */
  noteFrame(frame) {
    this.#canRun = !frame.unavailable && !frame.refusal;
    const isUnderWay = this.client.noteFrame(frame);
    if (isUnderWay) this.#follow();
    const wouldWipe = this.#canRun && this.client.shareLost && !frame.charts?.length;
    return wouldWipe ? { link: frame.link, refusal: `${LOST}.` } : frame;
  }

  get #canStart() {
    const { status, isStreaming } = this.client;
    const isDue = !isStreaming && status.state !== "finished";
    return isDue && this.#canRun && !this.#lab.settings.isComparing;
  }

  #start() {
    const { frames, settings } = this.#lab;
    // A picture of earlier settings must not pass for this study's while it waits for results.
    // Where the study only adds to the picture, the frames that are on their way replace it.
    if (frames.isPending && settings.view.is_study) {
      frames.cancel();
      this.#lab.draw({ charts: [] }, { isFinal: false });
    }
    this.#follow();
  }

  #follow() {
    this.client.follow(this.#lab.settings.query());
  }

  /** A text that is equal for settings that share their study. A comparison has no study. */
  #identifyStudy() {
    const { settings } = this.#lab;
    if (settings.isComparing) return "";
    const names = settings.view.study_controls.filter((name) => settings.applies(name));
    return JSON.stringify(names.map((name) => settings.value(name)));
  }

  /** @param {string} [warning] */
  #sync(warning) {
    const { status, isStreaming } = this.client;
    const { isComparing, view } = this.#lab.settings;
    const note = isComparing
      ? "A comparison has no simulation. Stop comparing to run it."
      : describeStudy(this.client, view.run_hint);
    showDisabled(this.#run, !this.#canStart);
    this.#run.textContent = status.state === "stopped" && status.done ? "Go on" : "Run";
    showDisabled(this.#stop, !isStreaming);
    this.#progress.hidden = !isStreaming;
    this.#progress.value = status.done ?? 0;
    this.#note.textContent = warning ?? (this.#canRun ? note : "");
    // A screen reader follows the progress bar, as often as its user has chosen.
    this.#announcer.say(this.#note.textContent.replace(/^Running: \d+%/, "Running"));
    this.node.dataset.study = status.state;
  }
}
