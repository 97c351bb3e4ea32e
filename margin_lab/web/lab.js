// A page of views, in the lab or on the stage. It joins the settings, the feed and the picture.
import { arrange, button, decode, el, encode, fill, once, say } from "./dom.js";
import { Feed } from "./feed.js";
import { Hands } from "./hands.js";
import { Panel } from "./panel.js";
import { Picture, pickedPlot } from "./picture.js";
import { Player } from "./player.js";
import { Settings } from "./settings.js";
import { StudyBar } from "./study.js";
import { Tools } from "./tools.js";

const AWAITED = "The picture builds up here as the fits finish.";
const ADDRESS_MS = 350; // Safari refuses more than 100 changes of the address in 30 s.

/** Safari leaves the focus in a box when a button is pressed, so what was typed is not yet sent. */
function commitTyping({ target }) {
  const focused = target.getRootNode().activeElement;
  if (target.closest("button, a") && focused?.matches("input[type=text], textarea")) focused.blur();
}

export class Lab {
  constructor(node, { mode, root, spec, lead }) {
    Object.assign(this, { node, onStage: mode === "stage", display: {}, awaitingReady: [] });
    this.root = new URL(root, location.href);
    this.path = location.pathname;
    this.settings = new Settings(spec, !this.onStage);
    this.picture = new Picture((value) => this.change({ [this.settings.view.tapped]: value }));
    this.hands = new Hands(this);
    this.picture.charts.onPaint = () => this.hands.attach(this.picture.charts.drawn);
    this.player = new Player(this);
    this.tools = new Tools(this);
    this.feed = new Feed(this.route("frame"), {
      drafts: (frame) => this.viewOf(frame).drafts,
      show: (frame, asked) => this.arrived(frame, asked),
      trouble: (text) => say(this.trouble, text),
    });
    this.title = el("h1", {}, spec.title);
    this.tabs = el("div.ml-tabs", { role: "tablist" });
    this.notices = el("div.ml-notices", { role: "alert", hidden: true });
    this.trouble = el("div.ml-trouble", { role: "alert", hidden: true });
    this.onward = button(".ml-primary", "", null, { hidden: true });
    this.bar = el("div");
    this.side = el("div.ml-side");
    const head = el("header.ml-head", {}, lead ? null : this.title, this.tabs, this.tools.node);
    const { view, words } = this.picture;
    view.append(el("div.ml-working", { role: "status" }, "Working…"), this.trouble);
    words.append(this.onward);
    const main = el("div.ml-main", {}, this.notices, this.bar, view);
    node.append(head, el("div.ml-body", {}, main, words, this.side));
    this.onPop = () => location.pathname === this.path && this.open();
    this.onLeave = () => this.writeAddress();
    node.addEventListener("click", commitTyping, true);
    addEventListener("popstate", this.onPop);
    // Before a click elsewhere leaves the page, so that Back returns to the newest settings.
    addEventListener("pointerdown", this.onLeave, true);
    this.open();
  }

  route(name) {
    return new URL(`${name}/${this.settings.spec.slug || "home"}`, this.root).href;
  }

  viewOf(frame) {
    const key = frame?.link && decode(frame.link).view;
    return this.settings.spec.views.find((view) => view.key === key) ?? this.settings.view;
  }

  /** Follow the address bar. Only the server reads a link, so the controls wait for its answer. */
  open() {
    this.player.stop();
    this.tools.close();
    const { embed, embed_options: options, ...asked } = decode(location.search);
    this.embedding = { ...(embed && { embed }), ...(options && { embed_options: options }) };
    const link = encode(asked);
    this.opening = link !== "" && link !== this.settings.query();
    if (this.opening) return this.request(link);
    this.build();
    this.request();
  }

  get offered() {
    const { front, more } = this.settings.view;
    if (!this.onStage) return [...front, ...more];
    const shown = this.display.show?.split(",") ?? front;
    const typed = shown.includes("boundary") ? ["eta", "density"] : [];
    return [...front, ...more].filter((name) => [...shown, ...typed].includes(name));
  }

  build() {
    const { spec, view } = this.settings;
    Object.assign(this, { places: {}, selected: null, stops: null });
    const tabs = spec.views.map((one, place) => {
      const words = spec.walk ? `${place + 1}. ${one.title}` : one.title;
      const properties = { role: "tab", "aria-selected": one === view, "data-view": one.key };
      return button("", words, () => this.turnTo(one), properties);
    });
    const focused = this.tabs.contains(document.activeElement);
    arrange(this.tabs, tabs.length > 1 && (!this.onStage || spec.walk) ? tabs : []);
    if (focused) tabs[spec.views.indexOf(view)].focus();
    if (this.onStage && !spec.walk) this.title.textContent = view.title;
    const next = spec.walk && spec.views[spec.views.indexOf(view) + 1];
    say(this.onward, next ? `Next: ${next.title} →` : "");
    this.onward.onclick = once(() => this.turnTo(next));
    this.study?.close();
    this.study = view.is_study ? new StudyBar(this, this.route("study")) : null;
    arrange(this.bar, this.study ? [this.study.node] : []);
    this.panel = new Panel(this);
    arrange(this.side, [this.panel.node]);
    if (this.onStage) this.tabs.append(this.panel.actions);
    this.node.classList.toggle("ml-has-study", view.is_study);
    this.sync();
  }

  sync() {
    this.hands.sync();
    this.panel.sync();
    this.tools.sync();
  }

  turnTo(view) {
    if (view === this.settings.view) return;
    this.player.stop();
    this.settings.open(view.key);
    this.picture.show({ charts: [] });
    this.build();
    this.moved();
  }

  /** A change by the user's hand, which takes over from Play. */
  change(values) {
    const { settings } = this;
    const same = ([name, value]) =>
      name in settings.spec.controls && settings.value(name) === value;
    if (Object.entries(values).every(same)) return;
    this.player.stop();
    this.apply(values);
  }

  /** `options` are those of `Feed.want`. */
  apply(values, options) {
    this.settings.change(values);
    this.moved(options);
  }

  /** Resolves once the full frame of the newest settings is on screen. */
  ready() {
    if (this.node.dataset.state === "ready") return Promise.resolve();
    return new Promise((resolve) => this.awaitingReady.push(resolve));
  }

  keep(on) {
    this.player.pause();
    this.settings.keep(on);
    this.moved();
  }

  select(name, place) {
    this.selected = name && [name, place];
    if (name) this.places[name] = place;
    this.sync();
    this.panel.reveal(name);
  }

  moved(options) {
    this.opening = false;
    fill(this.notices, "");
    this.study?.leave();
    this.request(this.settings.query(), options);
    this.sync();
    this.updateAddress();
  }

  request(query = this.settings.query(), options = {}) {
    this.node.dataset.state = "working";
    this.feed.want(query, options);
  }

  /** At once, so that a reload keeps the change, and then at most every ADDRESS_MS. */
  updateAddress() {
    if (this.addressTimer || !this.writeAddress()) return;
    this.addressTimer = setTimeout(() => {
      this.addressTimer = null;
      this.updateAddress();
    }, ADDRESS_MS);
  }

  /** Returns whether the address changed. */
  writeAddress() {
    const extra = encode({ ...this.display, ...this.embedding });
    const search = `?${[this.settings.query(), extra].filter(Boolean).join("&")}`;
    if (this.opening || location.pathname !== this.path || search === location.search) return false;
    history.replaceState(history.state, "", search);
    return true;
  }

  async arrived(frame, { newest, final }) {
    if (newest && frame.notices?.length) fill(this.notices, frame.notices.join(""));
    if (newest && (this.opening || frame.notices?.length)) {
      if (this.opening) this.display = frame.display ?? {};
      if (frame.link) this.settings.adopt(frame.link);
      this.opening = false;
      this.picture.hide(this.display.answers === "hide");
      this.build();
    }
    if (this.viewOf(frame) !== this.settings.view) return;
    if (newest) this.study?.heard(frame);
    if ((await this.paint(frame, newest && final)) && newest) this.updateAddress();
  }

  /** Resolves to whether the frame was drawn, and not overtaken. */
  async paint(frame, last) {
    const { view } = this.settings;
    const only = this.onStage ? pickedPlot(view, this.display) : 0;
    if (!(await this.picture.show(frame, { only, awaited: AWAITED }))) return false;
    this.node.dataset.link = frame.link ?? this.settings.query();
    this.stops = frame.stops ?? this.stops;
    this.sync();
    if (last) this.settle();
    this.node.dispatchEvent(new CustomEvent("ml-painted", { bubbles: true }));
    return true;
  }

  settle() {
    if (this.feed.wanted) return;
    this.node.dataset.state = "ready";
    for (const resolve of this.awaitingReady.splice(0)) resolve();
  }

  close() {
    clearTimeout(this.addressTimer);
    removeEventListener("popstate", this.onPop);
    removeEventListener("pointerdown", this.onLeave, true);
    this.player.stop();
    this.study?.close();
    this.feed.close();
    this.picture.charts.close();
  }
}
