// The settings are the only state. They are held as a link spells them, and only the user, or a
// link that the user opened, ever changes them.
//
// In a comparison, `kept` holds setting A only where the user has moved B away from it. All else is
// common to both, so views that open on values of their own add no differences.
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
    const given = from[name] ?? this.chosen[name];
    return given ?? this.view.opens[name] ?? this.spec.controls[name].default;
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
    for (const [name, value] of Object.entries(values)) {
      if (this.kept && name in this.spec.controls) this.kept[name] ??= this.value(name);
      this.chosen[name] = value;
    }
    this.store();
  }

  open(key) {
    this.views[this.spec.slug] = key;
    this.store();
  }

  /** Keep the settings as A, or with `false` stop comparing. */
  keep(on) {
    this.kept = on ? {} : null;
    this.store();
  }

  /** Take over a full link, as the server has read it. */
  adopt(link) {
    const parts = decode(link);
    this.views[this.spec.slug] = parts.view;
    const given = this.view.carried.filter((name) => name in parts);
    const moved = given.filter((name) => parts[name] !== this.value(name));
    this.change(Object.fromEntries(moved.map((name) => [name, parts[name]])));
    if (parts.pin) {
      this.kept ??= {};
      for (const name of this.view.carried) {
        if (PINNED + name in parts) {
          this.kept[name] = parts[PINNED + name];
          this.chosen[name] = this.value(name); // So that B holds its side on other pages too.
        } else if (name in parts) delete this.kept[name];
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
