// A lecture, on the stage or in an exported file. Each step is a page of its own kind, in a new
// root element. The lecture adds its navigation, the step's question and the vote to that page.
import { button, element, showHtml } from "../common/dom.js";
import { clamp } from "../common/numbers.js";
import { Refusal } from "../requests/http.js";
import { openDialog } from "../tools/dialog.js";
import { VotePanel } from "../voting/vote_panel.js";
import { listenToClicker } from "./clicker.js";
import { editLecture, lectureExportSection } from "./editor.js";
import { atStep, lectureFragment, stepInAddress } from "./link.js";
import { Navigation } from "./navigation.js";
import { isReturnVisit, Progress } from "./progress.js";
import { identified, placeVote, questionBar } from "./question.js";
import { PreloadedFrames, readLecture } from "./requests.js";
import { startStepPage } from "./step_page.js";

/** @import { FollowedStep, LectureOptions, LectureSpec, Question, StepHost } from "../types.js" */

/** @type {LectureSpec} */
const NO_LECTURE = { name: "", title: "", unused: [], notices: "", steps: [] };
const NO_STEPS =
  "This link has no steps. To make a lecture, open Present on any view or lesson, and press Add " +
  "to lecture. Edit shows the steps that you have added.";
const SHIPPED = { fragment: "lecture=fast_rates", title: "Margin conditions and fast rates" };

/** @param {FollowedStep} followed */
function titleOf({ step, target }) {
  return step.title || target?.title || "This step cannot be shown";
}

export class Lecture {
  #lecture = NO_LECTURE;
  /** The lecture's link after the #, without the present step. It is empty in a file. */
  #fragment = "";
  #index = 0;
  /** @type {Progress | null} Null while no lecture is open. */
  #progress = null;
  /** @type {ReturnType<typeof startStepPage>} */
  #page = null;
  /** @type {Question | null} The present step's, if the class can vote on it. */
  #question = null;
  /** @type {{ root: URL, frames: PreloadedFrames, vote: VotePanel } | null} Null in a file. */
  #server = null;
  /** Counts the links that were opened, so that only the answer to the newest is used. */
  #openings = 0;
  #notices = element("div.ml-notices", { role: "alert" });
  #questionSlot = element("div");
  /** What stands between a step's header and its picture, which gets the height that is left. */
  #above = element("div.ml-above", {}, this.#notices, this.#questionSlot);
  #aboveObserver = new ResizeObserver(() => this.#measureAbove());
  #navigation;
  #listeners;
  #node;
  #options;

  /**
   * @param {HTMLElement} node
   * @param {LectureOptions} options
   */
  constructor(node, options) {
    this.#node = node;
    this.#options = options;
    const moves = { onForward: () => this.#forward(), onBack: () => this.#back() };
    this.#listeners = listenToClicker(moves);
    this.#navigation = new Navigation({
      ...moves,
      onChoose: (index) => this.#enter(index),
      onCover: () => this.#setRevealed(false),
      onReset: () => {
        this.#progress?.change(this.#index, { query: undefined });
        this.#show(this.#index);
      },
    });
    if (options.mode === "stage") {
      const root = new URL(options.root, location.href);
      const vote = new VotePanel({ root, onReveal: () => this.#setRevealed(true) });
      this.#server = { root, frames: new PreloadedFrames(root), vote };
    }
    this.#aboveObserver.observe(this.#above);
    const { signal } = this.#listeners;
    addEventListener("hashchange", () => this.#openAddress({ resumes: false }), { signal });
    this.#openAddress({ resumes: isReturnVisit() });
  }

  close() {
    this.#listeners.abort();
    this.#aboveObserver.disconnect();
    this.#server?.vote.close();
    this.#page?.close();
  }

  get #hasAnswer() {
    return this.#lecture.steps[this.#index]?.target?.hides_answer ?? false;
  }

  get #isCovered() {
    return this.#hasAnswer && !this.#progress?.of(this.#index).isRevealed;
  }

  /** The steps as the link has them. */
  get #writtenSteps() {
    return this.#lecture.steps.map(({ step }) => step);
  }

  /** @param {{ resumes: boolean }} options See `Progress`. */
  async #openAddress({ resumes }) {
    const lecture = this.#options.mode === "file" ? this.#options.lecture : await this.#read();
    if (!lecture) return;
    this.#lecture = lecture;
    const { name, title, steps } = lecture;
    if (this.#server) {
      this.#fragment = name ? `lecture=${name}` : lectureFragment(lecture, this.#writtenSteps);
    }
    document.title = `${title || "Lecture"} · Margin Lab`;
    if (!steps.length) {
      const example = element("a", { href: `#${SHIPPED.fragment}` }, SHIPPED.title);
      this.#showMessage(NO_STEPS, element("p", {}, "Or open our lecture, ", example, "."));
      return;
    }
    this.#progress = new Progress(this.#fragment || location.pathname, { resumes });
    this.#navigation.setTitles(steps.map(titleOf));
    this.#show(clamp(stepInAddress(), 0, steps.length - 1));
  }

  /** The lecture in the address, or null if it was refused or the address has changed again. */
  async #read() {
    if (!this.#server) return null;
    const opening = ++this.#openings;
    this.#lecture = NO_LECTURE;
    this.#progress = null;
    /** @param {string} message */
    const showStatus = (message) => {
      if (opening !== this.#openings) return;
      this.#newRoot().append(element("p", { role: "status" }, message));
    };
    showStatus("Opening the lecture…");
    const lecture = await readLecture(this.#server.root, location.hash.slice(1), showStatus);
    if (opening !== this.#openings) return null;
    if (!(lecture instanceof Refusal)) return lecture;
    this.#showMessage(lecture.message);
    return null;
  }

  #forward() {
    if (this.#isCovered) this.#setRevealed(true);
    else this.#enter(this.#index + 1);
  }

  /** The previous step is as it was left. */
  #back() {
    if (this.#progress && this.#index > 0) this.#show(this.#index - 1);
  }

  /** @param {number} index A step to show with its answer hidden, if there is such a step. */
  #enter(index) {
    if (!this.#progress || index >= this.#lecture.steps.length) return;
    this.#progress.change(index, { isRevealed: false });
    this.#show(index);
  }

  /** @param {boolean} isRevealed */
  #setRevealed(isRevealed) {
    this.#progress?.change(this.#index, { isRevealed });
    this.#page?.coverAnswer(this.#isCovered);
    this.#sync();
  }

  /** Close the page on screen, and put an empty root in its place. */
  #newRoot() {
    this.#page?.close();
    this.#page = null;
    this.#question = null;
    const node = element("div.ml.ml-in-stage.ml-lecture", { "data-state": "working" });
    this.#node.replaceWith(node);
    this.#node = node;
    scrollTo(0, 0);
    return node;
  }

  /**
   * A page in place of a lecture.
   * @param {(string | HTMLElement)[]} content
   */
  #showMessage(...content) {
    const node = this.#newRoot();
    showHtml(this.#notices, this.#lecture.notices);
    this.#questionSlot.replaceChildren();
    const tools = element("nav.ml-tools", {}, this.#tools());
    const header = element("header.ml-head", {}, element("h1", {}, "Lecture"), tools);
    node.append(header, this.#above, element("div.ml-stack", {}, content));
    node.dataset.state = "ready";
    this.#syncVote();
  }

  /** @param {number} index */
  #show(index) {
    const focused = document.activeElement;
    const node = this.#newRoot();
    this.#index = index;
    node.dataset.step = String(index + 1);
    history.replaceState(history.state, "", `#${atStep(this.#fragment, index)}`);
    const lecture = this.#lecture;
    const { step, target, notices } = lecture.steps[index];
    if (target && target.page !== "lessons" && step.choices.length > 1) {
      const { question: text, choices, answer } = step;
      const link = `stage/${target.page}?${target.query.replace("&answers=hide", "")}`;
      this.#question = identified({ text, choices, answer, link }, index);
    }
    this.#page = startStepPage(node, { options: this.#options, lecture, index }, this.#host());
    // The next step must not take a worker from this one.
    node.addEventListener("ml-painted", () => node.dataset.state === "ready" && this.#preload());
    if (!this.#page) this.#preload();

    showHtml(this.#notices, (index ? "" : lecture.notices) + notices);
    node.querySelector(".ml-head")?.after(this.#above);
    node.querySelector(".ml-tools")?.append(...this.#tools(), this.#navigation.node);
    if (this.#server) placeVote(node, this.#server.vote);
    this.#sync();
    this.#measureAbove();
    if (focused instanceof HTMLElement && focused.isConnected) focused.focus();
  }

  /** @returns {StepHost} For the present step's page. Once that is closed, it is not heard. */
  #host() {
    const node = this.#node;
    const index = this.#index;
    return {
      title: titleOf(this.#lecture.steps[index]),
      query: this.#queryOf(index),
      frame: this.#server?.frames.get(this.#linkOf(index)),
      isCovered: this.#isCovered,
      onCover: (isCovered) => this.#setRevealed(!isCovered),
      onChange: (query) => {
        if (node !== this.#node) return;
        this.#progress?.change(index, { query });
        this.#syncNavigation();
      },
      onQuestion: (question) => {
        if (node !== this.#node) return;
        this.#question = question && identified(question, index);
        this.#syncVote();
      },
    };
  }

  /** @param {number} index The step's settings are its own, unless the lecturer has moved them. */
  #queryOf(index) {
    return this.#progress?.of(index).query ?? this.#lecture.steps[index]?.target?.query ?? "";
  }

  /** @param {number} index The result is empty if there is no such step, or it leads nowhere. */
  #linkOf(index) {
    const target = this.#lecture.steps[index]?.target;
    return target ? `${target.page}?${this.#queryOf(index)}` : "";
  }

  #preload() {
    const neighbours = [this.#index + 1, this.#index - 1];
    this.#server?.frames.keep(neighbours.map((index) => this.#linkOf(index)).filter(Boolean));
  }

  #tools() {
    if (!this.#server) return [];
    const { root } = this.#server;
    const [heading, steps] = [this.#lecture, this.#writtenSteps];
    const section = () => lectureExportSection(root, () => this.#fragment);
    const save = () => openDialog(this.#node, "Export", section());
    /** @param {string} edited */
    const showEdited = (edited) => {
      if (edited !== lectureFragment(heading, steps)) location.hash = atStep(edited, this.#index);
    };
    const edit = () => editLecture(this.#node, root, { heading, steps }, showEdited);
    return [
      button(".ml-tool", "Export", save, { hidden: !steps.length }),
      button(".ml-tool", "Edit", edit),
    ];
  }

  #sync() {
    const { step, target } = this.#lecture.steps[this.#index];
    const asks = target?.page !== "lessons" && Boolean(step.question || step.choices.length);
    const isRevealed = this.#hasAnswer && !this.#isCovered;
    this.#questionSlot.replaceChildren(asks ? questionBar(step, { isRevealed }) : "");
    this.#syncNavigation();
    this.#syncVote();
  }

  #syncNavigation() {
    this.#navigation.show({
      index: this.#index,
      hasAnswer: this.#hasAnswer,
      isCovered: this.#isCovered,
      wasMoved: this.#progress?.of(this.#index).query !== undefined,
    });
  }

  #syncVote() {
    this.#server?.vote.show(this.#question, { isRevealed: !this.#isCovered });
  }

  #measureAbove() {
    this.#node.style.setProperty("--ml-above", `${this.#above.offsetHeight}px`);
  }
}
