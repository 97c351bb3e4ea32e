// A page of views, in the lab or on the stage. It owns the settings, and connects the other parts:
//
//   a widget or handle → change → Settings → FrameRequester → draw → FrameView
//
// After each change and each frame, `#sync` has every part show the settings as they then are.
import { FrameView, pickedPlot } from "../charts/frame_view.js";
import { element, showHtml, showText, updateChildren } from "../common/dom.js";
import { decodeQuery, encodeQuery, joinQueries } from "../common/query.js";
import { Panel } from "../controls/panel.js";
import { Player } from "../controls/player.js";
import { StudyBar } from "../controls/study_bar.js";
import { Handles } from "../handles/handles.js";
import { listenToClicker } from "../lecture/clicker.js";
import { FrameRequester } from "../requests/frame_requester.js";
import { AddressBar } from "../state/address_bar.js";
import { Settings } from "../state/settings.js";
import { Toolbar } from "../tools/toolbar.js";
import { ViewTabs } from "./view_tabs.js";

/** @import { RowId } from "../handles/handle_geometry.js" */
/** @import { Arrival } from "../requests/frame_requester.js" */
/** @import { Display, Frame, LabOptions, PenaltyStops, StepHost } from "../types.js" */
/** @import { Values, ViewSpec } from "../types.js" */

const STUDY_PLACEHOLDER = "The picture builds up here as the fits finish.";

/**
 * Safari leaves the focus in a text box when a button is pressed, so what was typed would not yet
 * be in the settings.
 * @param {MouseEvent} event
 */
function commitTypedText({ target }) {
  const isOnButton = target instanceof Element && target.closest("button, a");
  const focused = document.activeElement;
  if (!isOnButton || !(focused instanceof HTMLElement)) return;
  if (focused.matches("input[type=text], textarea")) focused.blur();
}

export class Lab {
  /** @type {Display} */
  display = {};
  /** True until the server has read the link that was opened. The settings are not yet its own. */
  isOpeningLink = false;
  /** @type {RowId | null} The noise region or spline point that is selected on the map. */
  selectedRow = null;
  /** @type {Record<string, number>} The index of the row that was selected last, by control. */
  editedRows = {};
  /** @type {PenaltyStops | null} */
  penaltyStops = null;
  /** @type {StudyBar | null} */
  studyBar = null;
  /** @type {Panel | null} */
  #panel = null;
  /** @type {(() => void)[]} */
  #readyCallbacks = [];
  #title = element("h1");
  #notices = element("div.ml-notices", { role: "alert", hidden: true });
  #studySlot = element("div");
  #panelSlot = element("div.ml-side");
  #tabs;
  /** @type {Toolbar} */
  #toolbar;
  /** @type {AddressBar | null} Null in a lecture, which owns the address and the keys. */
  #addressBar = null;
  /** @type {AbortController | null} */
  #clicker = null;
  #host;

  /**
   * @param {HTMLElement} node
   * @param {LabOptions} options
   * @param {StepHost} [host] Given if the page is a step of a lecture.
   */
  constructor(node, { mode, root, spec, lead }, host) {
    this.#host = host;
    this.isStep = Boolean(host);
    this.node = node;
    this.isOnStage = mode === "stage";
    this.root = new URL(root, location.href);
    /** The page's name in the server's routes. */
    this.pageName = spec.slug || "home";
    this.settings = new Settings(spec, { persistent: !this.isOnStage });
    /** @type {Handles} */
    this.handles = new Handles(this);
    /** @type {Player} */
    this.player = new Player(this);
    this.frameView = new FrameView({
      onTap: (value) => {
        const { tapped } = this.settings.view;
        if (tapped) this.change({ [tapped]: value }, { skipDrafts: true });
      },
      onDrawn: (charts) => {
        this.handles.attach(charts);
        this.#panel?.sync(); // After a preview too, so that no control waits for Plotly.
      },
      onReveal: () => host?.onCover(false),
    });
    const connection = element("div.ml-connection", { role: "alert", hidden: true });
    /** @type {FrameRequester<Frame>} */
    this.frames = new FrameRequester(this.#route("frame"), {
      countDrafts: (frame) => this.#viewOf(frame).drafts,
      onFrame: (frame, arrival) => this.#receive(frame, arrival),
      onConnection: (message) => showText(connection, message),
    });
    this.#toolbar = new Toolbar(this);
    this.#tabs = new ViewTabs(spec, {
      isAlone: this.isStep || (this.isOnStage && !spec.numbered),
      onChoose: (view) => this.#openView(view),
    });

    const { chartsNode, textNode } = this.frameView;
    chartsNode.append(element("div.ml-working", { role: "status" }, "Working…"), connection);
    textNode.append(this.#tabs.onward);
    this.#title.textContent = host?.title ?? spec.title;
    const main = element("div.ml-main", {}, this.#notices, this.#studySlot, chartsNode);
    node.append(
      element("header.ml-head", {}, !lead && this.#title, this.#tabs.node, this.#toolbar.node),
      element("div.ml-body.ml-fitted", {}, main, textNode, this.#panelSlot),
    );
    node.addEventListener("click", commitTypedText, { capture: true });
    if (host) {
      this.#openStep(host);
      return;
    }
    this.#addressBar = new AddressBar({
      currentQuery: () => (this.isOpeningLink ? null : this.#queryWith(this.display)),
      onNavigate: () => this.#openAddress(),
    });
    this.#openAddress();
  }

  /** The names of the controls that the user may change. On the stage, the link chooses them. */
  get offeredControls() {
    const { main_controls: main, more_controls: more } = this.settings.view;
    if (!this.isOnStage) return [...main, ...more];
    const shown = this.display.show?.split(",") ?? main;
    const formulas = shown.includes("boundary") ? ["eta", "density"] : [];
    return [...main, ...more].filter((name) => shown.includes(name) || formulas.includes(name));
  }

  /** The controls that may have handles on the map. A lecture's step keeps all of its own. */
  get handledControls() {
    return this.isStep ? this.applicableControls.map(({ name }) => name) : this.offeredControls;
  }

  /** The view's controls that have an effect under the present settings, offered or not. */
  get applicableControls() {
    const { settings } = this;
    const names = [...settings.view.main_controls, ...settings.view.more_controls];
    return names
      .filter((name) => settings.applies(name))
      .map((name) => settings.spec.controls[name]);
  }

  /** Whether the full frame of the newest settings is on screen. */
  get isReady() {
    return this.node.dataset.state === "ready";
  }

  /** @returns {Promise<void>} Resolves once `isReady` holds. */
  whenReady() {
    if (this.isReady) return Promise.resolve();
    return new Promise((resolve) => this.#readyCallbacks.push(resolve));
  }

  /**
   * A link that holds the present settings.
   * @param {string} path Relative to the server's root.
   * @param {object} parts More parts for the query.
   */
  linkTo(path, parts) {
    return new URL(`${path}?${this.#queryWith(parts)}`, this.root).href;
  }

  /**
   * A change by the user, which stops Play.
   * @param {Values} values
   * @param {{ skipDrafts?: boolean }} [options]
   */
  change(values, options) {
    const { settings } = this;
    const isUnchanged = Object.entries(values).every(
      ([name, value]) => name in settings.spec.controls && settings.value(name) === value,
    );
    if (isUnchanged) return;
    this.player.stop();
    this.apply(values, options);
  }

  /**
   * Set values, and request their frame.
   * @param {Values} values
   * @param {{ skipDrafts?: boolean }} [options]
   */
  apply(values, options) {
    this.settings.change(values);
    this.#afterChange(options);
  }

  /** @param {boolean} isComparing True keeps the present settings as A. */
  setComparing(isComparing) {
    this.player.pause();
    this.settings.setComparing(isComparing);
    this.#afterChange();
  }

  /** @param {RowId | null} row */
  selectRow(row) {
    this.selectedRow = row;
    if (row) this.editedRows[row.name] = row.index;
    this.#sync();
    if (row) this.#panel?.scrollTo(row.name);
  }

  /**
   * @param {string} [query]
   * @param {{ skipDrafts?: boolean }} [options]
   */
  requestFrame(query = this.settings.query(), options = {}) {
    this.node.dataset.state = "working";
    this.frames.request(query, options);
  }

  /**
   * @param {Frame} frame
   * @param {{ isFinal: boolean }} options Whether it is a full frame of the newest settings.
   * @returns {Promise<boolean>} False if a newer frame came while this one was being drawn.
   */
  async draw(frame, { isFinal }) {
    const plot = this.isOnStage ? pickedPlot(this.settings.view, this.display) : 0;
    this.penaltyStops = frame.stops ?? this.penaltyStops;
    if (!(await this.frameView.show(frame, { plot, placeholder: STUDY_PLACEHOLDER }))) return false;
    this.#sync();
    // Tests and benchmarks learn from the attribute and the event what is on screen, and when.
    this.node.dataset.link = frame.link ?? this.settings.query();
    if (isFinal) this.markReady();
    this.node.dispatchEvent(new CustomEvent("ml-painted", { bubbles: true }));
    return true;
  }

  /** Declare the picture complete, unless the settings have changed again in the meantime. */
  markReady() {
    if (this.frames.isPending) return;
    this.node.dataset.state = "ready";
    if (!this.player.sweep && !this.studyBar?.client.isUnderWay) this.frameView.announceSentence();
    for (const resolve of this.#readyCallbacks.splice(0)) resolve();
  }

  /** @param {boolean} isCovered */
  coverAnswer(isCovered) {
    this.frameView.coverAnswer(isCovered);
  }

  close() {
    this.#addressBar?.close();
    this.#clicker?.abort();
    this.player.stop();
    this.studyBar?.client.close();
    this.frames.close();
    this.frameView.close();
  }

  /** @param {"frame" | "study"} name */
  #route(name) {
    return new URL(`${name}/${this.pageName}`, this.root).href;
  }

  /**
   * The address of another page: on the stage if this one is, and otherwise in the lab.
   * @param {string} link A page's slug, with a query.
   */
  #pageAddress(link) {
    return new URL(this.isOnStage ? `stage/${link}` : link, this.root).href;
  }

  /** @param {object} parts */
  #queryWith(parts) {
    return joinQueries(this.settings.query(), encodeQuery(parts));
  }

  /**
   * The view that a frame is of, or the open view if the frame does not say.
   * @param {Frame} [frame]
   */
  #viewOf(frame) {
    const key = frame?.link && decodeQuery(frame.link).view;
    return this.settings.spec.views.find((view) => view.key === key) ?? this.settings.view;
  }

  /** Follow the address bar. Only the server reads a link, so the controls wait for its answer. */
  #openAddress() {
    this.player.stop();
    this.#toolbar.closeDialogs();
    const query = this.#addressBar?.read() ?? "";
    this.isOpeningLink = query !== "" && query !== this.settings.query();
    if (this.isOpeningLink) return this.requestFrame(query);
    this.#buildControls();
    this.requestFrame();
  }

  /** @param {StepHost} host */
  #openStep({ query, frame, isCovered }) {
    this.isOpeningLink = true;
    this.coverAnswer(isCovered);
    // A study may have gone on since its frame was loaded.
    const isCurrent = frame !== undefined && !frame.study;
    if (!isCurrent) this.requestFrame(query, { skipDrafts: frame !== undefined });
    if (frame) this.#receive(frame, { isNewest: true, isFull: isCurrent });
  }

  /** @param {ViewSpec} view */
  #openView(view) {
    if (view === this.settings.view) return;
    this.player.stop();
    this.settings.openView(view.key);
    this.frameView.show({ charts: [] });
    this.#buildControls();
    this.#afterChange();
  }

  /** Build the tabs and the controls of the open view afresh. */
  #buildControls() {
    const { spec, view } = this.settings;
    this.editedRows = {};
    this.selectedRow = null;
    this.penaltyStops = null;
    this.#tabs.show(view);
    if (this.isOnStage && !this.isStep && !spec.numbered) this.#title.textContent = view.title;
    this.studyBar?.client.close();
    this.studyBar = view.has_study ? new StudyBar(this, this.#route("study")) : null;
    updateChildren(this.#studySlot, this.studyBar ? [this.studyBar.node] : []);
    this.#panel = new Panel(this);
    updateChildren(this.#panelSlot, [this.#panel.node]);
    if (this.isOnStage) this.#tabs.node.append(this.#panel.actions);
    this.node.classList.toggle("ml-has-study", view.has_study);
    this.#sync();
  }

  #sync() {
    this.handles.sync();
    this.#panel?.sync();
    this.#toolbar.sync();
    const page = this.settings.view.own_page;
    if (!page) return;
    this.#tabs.ownPageLink.href = this.#pageAddress(`${page.slug}?${this.#queryWith({})}`);
  }

  /** @param {{ skipDrafts?: boolean }} [options] */
  #afterChange(options) {
    this.isOpeningLink = false;
    showHtml(this.#notices, "");
    this.studyBar?.noteChange();
    this.requestFrame(this.settings.query(), options);
    this.#sync();
    this.#addressBar?.update();
    this.#host?.onChange(this.#queryWith(this.display));
  }

  /**
   * @param {Frame} frame
   * @param {Arrival} arrival
   */
  async #receive(frame, { isNewest, isFull }) {
    if (frame.moved_to) return this.#addressBar?.redirect(this.#pageAddress(frame.moved_to));
    const notices = frame.notices?.join("");
    if (isNewest && notices) showHtml(this.#notices, notices);
    if (isNewest && (this.isOpeningLink || notices)) this.#adoptLinkOf(frame);
    if (this.#viewOf(frame) !== this.settings.view) return;
    const isFinal = isNewest && isFull;
    const shown = isFinal && this.studyBar ? this.studyBar.noteFrame(frame) : frame;
    const wasDrawn = await this.draw(shown, { isFinal });
    if (wasDrawn && isNewest) this.#addressBar?.update();
  }

  /**
   * Take over the settings as the server has read them, from a new link or one that it corrected.
   * @param {Frame} frame
   */
  #adoptLinkOf(frame) {
    if (this.isOpeningLink) this.display = frame.display ?? {};
    if (frame.link) this.settings.adoptLink(frame.link);
    this.isOpeningLink = false;
    if (!this.isStep) this.#coverAsLinked();
    this.#buildControls();
  }

  /** On the stage, a clicker reveals an answer that the link hides, and covers it again. */
  #coverAsLinked() {
    const hidesAnswer = this.display.answers === "hide";
    this.coverAnswer(hidesAnswer);
    if (!hidesAnswer || !this.isOnStage) return;
    this.#clicker ??= listenToClicker({
      onForward: () => this.coverAnswer(false),
      onBack: () => this.coverAnswer(true),
    });
  }
}
