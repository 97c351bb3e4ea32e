// Play moves a control through its values, and waits for the full frame of each. A draft would
// leave out what is being shown, such as the curve along which the point moves.
import { pause } from "./dom.js";

const FRAME_MS = 280;
const MOST_STOPS = 30;

/** The penalties from the full tree to the root, crowded where trees are small. */
function alongTheSequence({ values }) {
  const places = Array.from({ length: MOST_STOPS }, (_, step) =>
    Math.round(values.length ** (1 - step / (MOST_STOPS - 1))),
  );
  return [...new Set(places)].map((leftOver) => String(values[values.length - leftOver]));
}

export class Player {
  constructor(lab) {
    this.lab = lab;
    this.sweep = null;
  }

  toggle(sweep) {
    const resumes = this.sweep !== sweep;
    this.pause();
    if (resumes) this.play(sweep);
  }

  /** Stop at the frame on screen, not at the one that is on its way. */
  pause() {
    if (!this.sweep) return;
    const { name } = this.sweep;
    this.stop();
    this.lab.apply({ [name]: this.onScreen }, { skipDrafts: true });
  }

  stop() {
    this.sweep = this.run = null;
  }

  async play(sweep) {
    const { lab } = this;
    const values = sweep.values.length ? sweep.values : lab.stops && alongTheSequence(lab.stops);
    if (!values) return;
    const run = (this.run = {});
    this.sweep = sweep;
    this.onScreen = lab.settings.value(sweep.name);
    const paused = this.last?.sweep === sweep && this.last.value === this.onScreen;
    const from = paused ? (values.indexOf(this.onScreen) + 1) % values.length : 0;
    for (const value of values.slice(from)) {
      const beat = pause(FRAME_MS);
      lab.apply({ [sweep.name]: value }, { skipDrafts: true });
      await lab.ready();
      if (run !== this.run) return;
      this.onScreen = value;
      this.last = { sweep, value };
      await beat;
      if (run !== this.run) return;
    }
    this.pause();
  }
}
