// Play moves a control through its values, and waits for the full frame of each. A draft could
// leave out the very thing that is being shown, such as the curve along which a point moves.
import { sleep } from "../common/sleep.js";

/** @import { Lab } from "../pages/lab.js" */
/** @import { PenaltyStops, Sweep } from "../types.js" */

/** The least time for which a frame is shown. */
const FRAME_MS = 280;
const MOST_PENALTIES = 30;

/**
 * Penalties from the full tree to the root. The number of trees that are still to come falls
 * geometrically, so the small trees, which differ the most, are all shown.
 * @param {PenaltyStops} stops
 */
function penaltySweep({ values }) {
  const remainingCounts = Array.from({ length: MOST_PENALTIES }, (_, step) =>
    Math.round(values.length ** (1 - step / (MOST_PENALTIES - 1))),
  );
  return [...new Set(remainingCounts)].map((count) => String(values[values.length - count]));
}

export class Player {
  /** @type {{ sweep: Sweep, valueOnScreen: string } | null} */
  #playback = null;
  /** @type {{ sweep: Sweep, value: string } | null} Where to resume after a pause. */
  #lastShown = null;
  #lab;

  /** @param {Lab} lab */
  constructor(lab) {
    this.#lab = lab;
  }

  /** The sweep that is playing, if any. */
  get sweep() {
    return this.#playback?.sweep;
  }

  /** @param {Sweep} sweep */
  toggle(sweep) {
    const wasPlaying = this.sweep === sweep;
    this.pause();
    if (!wasPlaying) this.#play(sweep);
  }

  /** Stop at the frame on screen, and not at the one that is on its way. */
  pause() {
    if (!this.#playback) return;
    const { sweep, valueOnScreen } = this.#playback;
    this.stop();
    this.#lab.apply({ [sweep.name]: valueOnScreen }, { skipDrafts: true });
  }

  /** Stop, and leave the settings as they are. */
  stop() {
    this.#playback = null;
  }

  /** @param {Sweep} sweep */
  async #play(sweep) {
    const lab = this.#lab;
    const stops = lab.penaltyStops;
    const values = sweep.values.length ? sweep.values : stops && penaltySweep(stops);
    if (!values) return;
    const current = lab.settings.value(sweep.name);
    const resumes = this.#lastShown?.sweep === sweep && this.#lastShown.value === current;
    const firstIndex = resumes ? (values.indexOf(current) + 1) % values.length : 0;
    const playback = { sweep, valueOnScreen: current };
    this.#playback = playback;
    for (const value of values.slice(firstIndex)) {
      const frameTime = sleep(FRAME_MS);
      lab.apply({ [sweep.name]: value }, { skipDrafts: true });
      await lab.whenReady();
      if (playback !== this.#playback) return;
      playback.valueOnScreen = value;
      this.#lastShown = { sweep, value };
      await frameTime;
      if (playback !== this.#playback) return;
    }
    this.pause();
  }
}
