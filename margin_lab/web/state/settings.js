// The values of all controls, which are the dashboard's only state. They are held as text, as in a
// link, and change only when the user moves a control or opens a link.
//
// A comparison has two settings: A, which is kept, and B, which the controls move. A is stored only
// where the user has moved B away from it. All else is common to both, so a view with defaults of
// its own adds no differences.
import { decodeQuery, encodeQuery } from "../common/query.js";
import { readStored, writeStored } from "./storage.js";

/** @import { PageSpec, Values } from "../types.js" */

/** In a link, "a.gamma" is γ in setting A. */
const KEPT_PREFIX = "a.";

/**
 * Read the value of a control of the kind "Rows".
 * @param {string} text Such as "0,0.5_1,0.2", or "none".
 * @returns {number[][]}
 */
export function parseRows(text) {
  return text === "none" ? [] : text.split("_").map((row) => row.split(",").map(Number));
}

/**
 * The inverse of `parseRows`.
 * @param {number[][]} rows
 */
export function formatRows(rows) {
  return rows.map((row) => row.join(",")).join("_") || "none";
}

export class Settings {
  /** @type {Values} The values that the user has set, on any page. */
  #chosen = {};
  /** @type {Values | null} Where A differs from `#chosen`, or null if no setting is kept. */
  #kept = null;
  /** @type {Record<string, string>} The key of the open view, by the slug of its page. */
  #views = {};
  #isPersistent;

  /**
   * @param {PageSpec} spec
   * @param {{ persistent: boolean }} options Persistent settings outlast a reload, and a change of
   *   page in this tab.
   */
  constructor(spec, { persistent }) {
    this.spec = spec;
    this.#isPersistent = persistent;
    const stored = persistent && readStored("settings");
    if (stored) {
      this.#chosen = stored.chosen;
      this.#kept = stored.kept;
      this.#views = stored.views;
    }
  }

  /** The view that is open. */
  get view() {
    const { views, slug } = this.spec;
    return views.find((view) => view.key === this.#views[slug]) ?? views[0];
  }

  /** A study shows one setting only, but A stays kept for the other views. */
  get isComparing() {
    return this.#kept !== null && !this.view.is_study;
  }

  /**
   * A control's value: the user's, or else the view's default, or else the control's.
   * @param {string} name
   * @param {Values} [overrides] Values that take precedence over all of these.
   */
  value(name, overrides = {}) {
    const chosen = overrides[name] ?? this.#chosen[name];
    return chosen ?? this.view.initial_settings[name] ?? this.spec.controls[name].default;
  }

  /**
   * Whether a control has an effect. A circle's radius has none while the boundary is a line.
   * @param {string} name
   * @param {Values} [overrides] As for `value`.
   */
  applies(name, overrides = {}) {
    const conditions = Object.entries(this.view.when[name]);
    return conditions.every(([choice, options]) => options.includes(this.value(choice, overrides)));
  }

  /**
   * The numbers of each noise region or spline point.
   * @param {string} name
   */
  rows(name) {
    return parseRows(this.value(name));
  }

  /** The query of the link to these settings. */
  query() {
    /** @type {Values} */
    const parts = { view: this.view.key, ...this.#linkedValues() };
    if (!this.#kept || !this.isComparing) return encodeQuery(parts);
    parts.pin = "1";
    for (const [name, value] of Object.entries(this.#linkedValues(this.#kept))) {
      if (parts[name] !== value) parts[KEPT_PREFIX + name] = value;
    }
    return encodeQuery(parts);
  }

  /**
   * Set some controls. In a comparison this moves B, and A stays as it was.
   * @param {Values} values
   */
  change(values) {
    for (const [name, value] of Object.entries(values)) {
      if (this.#kept && name in this.spec.controls) this.#kept[name] ??= this.value(name);
      if (name === this.view.tapped && this.view.tap_sets_both) delete this.#kept?.[name];
      this.#chosen[name] = value;
    }
    this.#store();
  }

  /** @param {string} key */
  openView(key) {
    this.#views[this.spec.slug] = key;
    this.#store();
  }

  /**
   * Keep the present settings as A, or stop comparing.
   * @param {boolean} isComparing
   */
  setComparing(isComparing) {
    this.#kept = isComparing ? {} : null;
    this.#store();
  }

  /**
   * Take over the settings of a link. A value that equals the present one is not marked as the
   * user's own, so other views still open on their defaults.
   * @param {string} link A full query that the server has checked.
   */
  adoptLink(link) {
    const parts = decodeQuery(link);
    this.#views[this.spec.slug] = parts.view;
    const given = this.view.link_controls.filter((name) => name in parts);
    const changed = given.filter((name) => parts[name] !== this.value(name));
    this.change(Object.fromEntries(changed.map((name) => [name, parts[name]])));
    if (parts.pin) this.#adoptKept(parts);
    else if (!this.view.is_study) this.#kept = null;
    this.#store();
  }

  /** @param {Values} parts The parts of a comparison's link. */
  #adoptKept(parts) {
    this.#kept ??= {};
    for (const name of this.view.link_controls) {
      if (KEPT_PREFIX + name in parts) {
        this.#kept[name] = parts[KEPT_PREFIX + name];
        // B's value may be only this view's default. It has to hold on other pages too.
        this.#chosen[name] = this.value(name);
      } else if (name in parts) {
        delete this.#kept[name];
      }
    }
  }

  /**
   * The values that go into a link: all of the view's, less the distribution's unused ones.
   * @param {Values} [overrides] As for `value`.
   * @returns {Values}
   */
  #linkedValues(overrides = {}) {
    const names = this.view.link_controls.filter(
      (name) => !this.spec.distribution_controls.includes(name) || this.applies(name, overrides),
    );
    return Object.fromEntries(names.map((name) => [name, this.value(name, overrides)]));
  }

  #store() {
    if (!this.#isPersistent) return;
    writeStored("settings", { chosen: this.#chosen, kept: this.#kept, views: this.#views });
  }
}
