// The settings are the only state. They are held as a link spells them, and only the user, or a
// link that the user opened, ever changes them.
import { decode, encode, recall, remember } from "./dom.js";

const PINNED = "a.";

export class Settings {
  /** With `lasting`, they outlast a reload and a change of page in this tab. */
  constructor(spec, lasting) {
    const stored = (lasting && recall("settings")) || {};
    Object.assign(this, { spec, lasting, chosen: {}, kept: null, views: {} }, stored);
  }

  get view() {
    const { views, slug } = this.spec;
    return views.find((view) => view.key === this.views[slug]) ?? views[0];
  }

  get comparing() {
    return this.kept !== null && !this.view.is_study;
  }

  value(name, from = this.chosen) {
    return from[name] ?? this.view.opens[name] ?? this.spec.controls[name].default;
  }

  applies(name, from = this.chosen) {
    const conditions = Object.entries(this.view.when[name]);
    return conditions.every(([choice, options]) => options.includes(this.value(choice, from)));
  }

  /** The numbers of each noise region or point. */
  rows(name) {
    const text = this.value(name);
    return text === "none" ? [] : text.split("_").map((row) => row.split(",").map(Number));
  }

  spelled(from) {
    const names = this.view.carried.filter(
      (name) => !this.spec.shaping.includes(name) || this.applies(name, from),
    );
    return Object.fromEntries(names.map((name) => [name, this.value(name, from)]));
  }

  query() {
    const parts = { view: this.view.key, ...this.spelled(this.chosen) };
    if (!this.comparing) return encode(parts);
    const differing = Object.entries(this.spelled(this.kept))
      .filter(([name, value]) => parts[name] !== value)
      .map(([name, value]) => [PINNED + name, value]);
    return encode({ ...parts, pin: "1", ...Object.fromEntries(differing) });
  }

  change(values) {
    Object.assign(this.chosen, values);
    this.store();
  }

  open(key) {
    this.views[this.spec.slug] = key;
    this.store();
  }

  /** Keep the settings as A, or with `false` stop comparing. */
  keep(on) {
    this.kept = on ? { ...this.view.opens, ...this.chosen } : null;
    this.store();
  }

  /** Take over a full link, as the server has read it. */
  adopt(link) {
    const parts = decode(link);
    this.views[this.spec.slug] = parts.view;
    const given = this.view.carried.filter((name) => name in parts);
    for (const name of given) if (parts[name] !== this.value(name)) this.chosen[name] = parts[name];
    if (parts.pin) {
      this.kept ??= { ...this.chosen };
      for (const name of this.view.carried) {
        const value = parts[PINNED + name] ?? parts[name];
        if (value !== undefined) this.kept[name] = value;
      }
    } else if (!this.view.is_study) this.kept = null;
    this.store();
  }

  store() {
    const { chosen, kept, views } = this;
    if (this.lasting) remember("settings", { chosen, kept, views });
  }
}

export const spellRows = (rows) => rows.map((row) => row.join(",")).join("_") || "none";
