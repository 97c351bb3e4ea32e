// Where the frames of a lesson's scenes and exercises come from: the server, or an exported file.
import { encodeQuery } from "../common/query.js";
import { FrameRequester } from "../requests/frame_requester.js";
import { unpackFrame } from "../requests/packed_frames.js";
import { ExportedControls, SceneControls } from "./scene_controls.js";

/** @import * as types from "../types.js" */
/** @import { SceneListener } from "./scene_controls.js" */

/**
 * @typedef {object} VariantSource
 * @property {(seed: number) => void} request
 * @property {() => void} close
 */

export class ServedParts {
  #lesson;
  #address;
  #onConnection;

  /**
   * @param {URL} root
   * @param {string} lesson Its key.
   * @param {(message: string) => void} onConnection
   */
  constructor(root, lesson, onConnection) {
    this.root = root;
    this.#lesson = lesson;
    this.#address = new URL("frame/lessons", root).href;
    this.#onConnection = onConnection;
  }

  /**
   * @param {types.SceneName} scene
   * @param {types.LiveScene} live
   * @param {SceneListener} listener
   */
  controls(scene, live, listener) {
    const query = encodeQuery({ lesson: this.#lesson, part: scene });
    const route = { address: this.#address, query, onConnection: this.#onConnection };
    return new SceneControls(live, route, listener);
  }

  /**
   * @param {number} index Of the exercise.
   * @param {(variant: types.Variant) => void} onVariant
   * @param {(message: string) => void} onConnection
   * @returns {VariantSource}
   */
  variants(index, onVariant, onConnection) {
    /** @type {FrameRequester<types.Variant>} */
    const frames = new FrameRequester(this.#address, {
      countDrafts: () => 0,
      onFrame: (variant, { isNewest }) => isNewest && onVariant(variant),
      onConnection,
    });
    /** @param {number} seed */
    const query = (seed) => encodeQuery({ lesson: this.#lesson, part: index, seed });
    return {
      request: (seed) => frames.request(query(seed), { skipDrafts: true }),
      close: () => frames.close(),
    };
  }
}

export class ExportedParts {
  root = null;
  #parts;

  /** @param {types.ExportedLessonParts} parts */
  constructor(parts) {
    this.#parts = parts;
  }

  /**
   * @param {types.SceneName} scene
   * @param {types.LiveScene} live
   * @param {SceneListener} listener
   */
  controls(scene, live, listener) {
    return new ExportedControls(live, this.#parts[scene] ?? { sliders: [], frames: [] }, listener);
  }

  /**
   * @param {number} index
   * @param {(variant: types.Variant) => void} onVariant
   * @returns {VariantSource}
   */
  variants(index, onVariant) {
    const unpacked = /** @type {Promise<{ variants: types.Variant[] }>} */ (
      unpackFrame(this.#parts.variants?.[index] ?? "")
    );
    return {
      request: (seed) =>
        unpacked.then(({ variants }) => onVariant(variants[seed % variants.length])),
      close: () => {},
    };
  }
}
