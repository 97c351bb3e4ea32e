// The lessons, in the lab, on the stage or in an exported file. The student reads a text, predicts
// the effect of a change, and then sees the answer with its explanation. These are its two scenes.
import { ChartGroup } from "../charts/chart_group.js";
import {
  button,
  element,
  firstClickOnly,
  focusText,
  LAB_LINK_TARGET,
  plainText,
  showHtml,
  showText,
  updateChildren,
} from "../common/dom.js";
import { decodeQuery, encodeQuery } from "../common/query.js";
import { listenToClicker } from "../lecture/clicker.js";
import { identified, placeVote } from "../lecture/question.js";
import { Further } from "../lessons/further.js";
import { openGlossary } from "../lessons/glossary.js";
import { ExportedParts, ServedParts } from "../lessons/lesson_parts.js";
import { menuEntries } from "../lessons/menu.js";
import { Mistakes } from "../lessons/mistakes.js";
import { orderForPhone } from "../lessons/phone_order.js";
import { FrameRequester } from "../requests/frame_requester.js";
import { unpackFrame } from "../requests/packed_frames.js";
import { readStored, writeStored } from "../state/storage.js";
import { lessonToolbar } from "../tools/lesson_toolbar.js";
import { VotePanel } from "../voting/vote_panel.js";

/** @import { ExportedControls, SceneControls } from "../lessons/scene_controls.js" */
/** @import { LessonFrame, LessonsOptions, Option, SceneFrame } from "../types.js" */
/** @import { SceneName, StepHost } from "../types.js" */

/**
 * A scene as it is on screen, with its controls if it has any.
 * @typedef {{ frame: SceneFrame, controls?: SceneControls | ExportedControls }} Scene
 */

/** Stands for a guess when the answer was revealed without one. No choice is empty. */
const NO_GUESS = "";

/**
 * A button that replaces the screen, on which the second click of a double click must not land.
 * @param {string} label
 * @param {() => unknown} action
 * @param {"" | `.${string}`} [classes]
 */
function navigationButton(label, action, classes = "") {
  return button(classes, label, firstClickOnly(action));
}

/** @param {HTMLElement | null} node In the lab, it is one of Streamlit's elements that scrolls. */
function scrollAncestorsToTop(node) {
  for (let ancestor = node; ancestor; ancestor = ancestor.parentElement) ancestor.scrollTop = 0;
}

export class Lessons {
  /** @type {LessonFrame} */
  #frame = {};
  /** @type {Option[]} The key and title of every lesson. */
  #lessons = [];
  /** The key of the lesson on screen. */
  #key = "";
  /** Each is the text of a choice, so that an answer to a question since edited does not count. */
  #guesses = readStored("guesses") ?? {};
  /** @type {string | null} The guess in a lecture's step, where earlier ones do not count. */
  #guessInStep = null;
  /** Whether the student has gone back from the answer to the lesson's text. */
  #isReviewing = false;
  /** @type {HTMLElement | null} The term that was explained last. */
  #explainedTerm = null;
  /** @type {{ root: URL, frames: FrameRequester<LessonFrame> } | null} Null in an exported file. */
  #server = null;
  #path = location.pathname;
  #listeners = new AbortController();
  /** @type {Record<SceneName, Scene>} */
  #scenes = { before: { frame: {} }, after: { frame: {} } };
  /** @type {ServedParts | ExportedParts | null} */
  #parts = null;
  /** @type {Further | null} */
  #further = null;
  #charts = new ChartGroup({
    onPlaced: (charts) => orderForPhone(this.#prose, charts),
    onDrawn: (charts) => this.#scene.controls?.attach(charts),
  });
  #mistakes = new Mistakes();
  #connection = element("div.ml-connection", { role: "alert", hidden: true });
  #refusal = element("p.ml-refusal", { role: "alert", hidden: true });
  #body;
  #menu = element("select", { "aria-label": "Lesson" });
  #notices = element("div.ml-notices", { role: "alert", hidden: true });
  #verdict = element("p.ml-verdict", { tabIndex: -1, hidden: true });
  #prose = element("div.ml-prose", { role: "group" });
  #question = element("div.ml-prose");
  #buttons = element("div.ml-chips");
  #definition = element("div.ml-definition", { role: "note" });
  /** @type {{ vote: VotePanel, clicker: AbortController } | null} Only on a stage of its own. */
  #stage = null;
  #node;
  #options;
  #host;

  /**
   * @param {HTMLElement} node
   * @param {LessonsOptions} options
   * @param {StepHost} [host] Given if the lesson is a step of a lecture.
   */
  constructor(node, options, host) {
    this.#host = host;
    if (host && !host.isCovered) this.#guessInStep = NO_GUESS;
    this.#node = node;
    this.#options = options;
    this.#menu.onchange = () => this.#open(this.#menu.value);
    const working = element("div.ml-working", { role: "status" }, "Working…");
    this.#body = element("div.ml-lesson", {}, [
      this.#verdict,
      this.#prose,
      element("div.ml-view", {}, this.#charts.node, working, this.#connection, this.#refusal),
      element("div.ml-question", {}, this.#question, this.#buttons),
    ]);
    this.#listen();
    const title = element("h1", {}, host?.title ?? "Lesson");
    const header = element("header.ml-head", {}, title, !host && this.#menu);
    node.append(header, this.#notices, this.#mistakes.node, this.#body);
    if (options.mode === "file") {
      const { glossary } = options;
      const tool = glossary && button(".ml-tool", "Glossary", () => openGlossary(node, glossary));
      header.append(element("nav.ml-tools", {}, tool));
      if (host) this.#open("");
      else this.#followAddress();
      return;
    }

    const root = new URL(options.root, location.href);
    const isOnStage = options.mode === "stage";
    // The tools follow the menu, which is ahead of the picture while a frame is on its way.
    const chosenLesson = () => this.#lessons.find(([key]) => key === this.#menu.value);
    header.append(lessonToolbar(node, { root, isOnStage, isStep: Boolean(host), chosenLesson }));
    /** @type {FrameRequester<LessonFrame>} */
    const frames = new FrameRequester(new URL("frame/lessons", root).href, {
      countDrafts: () => 0,
      onFrame: (frame, { isNewest }) => isNewest && this.#receive(frame),
      onConnection: (message) => showText(this.#connection, message),
    });
    this.#server = { root, frames };
    if (host?.frame) this.#receive(host.frame);
    else if (host) frames.request(host.query);
    else this.#followAddress();
    if (!host) this.#mistakes.load(root);
    if (isOnStage && !host) this.#takeStage(root);
  }

  /** @param {boolean} isCovered */
  coverAnswer(isCovered) {
    if (this.#frame.text && !this.#frame.choices) return;
    if (isCovered === this.#hasGuessed) this.#setGuess(isCovered ? null : NO_GUESS);
  }

  close() {
    this.#stage?.vote.close();
    this.#stage?.clicker.abort();
    this.#server?.frames.close();
    this.#listeners.abort();
    this.#closeParts();
    this.#charts.close();
  }

  get #hasFocus() {
    return this.#node.contains(document.activeElement);
  }

  get #showsAnswer() {
    return this.#hasGuessed && Boolean(this.#frame.choices) && !this.#isReviewing;
  }

  get #scene() {
    return this.#scenes[this.#showsAnswer ? "after" : "before"];
  }

  get #guess() {
    return this.#host ? this.#guessInStep : (this.#guesses[this.#key] ?? null);
  }

  get #hasGuessed() {
    const guess = this.#guess;
    return guess === NO_GUESS || (this.#frame.choices ?? []).some((choice) => choice === guess);
  }

  #listen() {
    const options = { signal: this.#listeners.signal };
    /** @param {Event} event */
    const explain = ({ target }) => {
      const term = target instanceof Element && target.closest(".ml-term");
      if (term instanceof HTMLElement) this.#toggleDefinition(term);
    };
    this.#node.addEventListener("click", explain, options);
    // On a phone the charts have no box of their own, whose size could be observed.
    addEventListener("resize", () => this.#charts.draw(this.#scene.frame.charts ?? []), options);
    const goBack = () => !this.#host && location.pathname === this.#path && this.#followAddress();
    addEventListener("popstate", goBack, options);
  }

  /**
   * Offer a vote, and let a clicker reveal each answer and move through the course.
   * @param {URL} root
   */
  #takeStage(root) {
    const vote = new VotePanel({ root, onReveal: () => this.coverAnswer(false) });
    placeVote(this.#node, vote);
    /** @param {-1 | 1} direction */
    const move = (direction) => {
      const key = this.#menu.options[this.#menu.selectedIndex + direction]?.value;
      if (key === undefined) return;
      if (direction > 0) this.#guesses[key] = null; // A rehearsal must not give the answer away.
      writeStored("guesses", this.#guesses);
      this.#open(key);
    };
    const onForward = () => {
      if (this.#server?.frames.isPending) return;
      if (this.#hasGuessed || !this.#frame.choices) move(1);
      else this.coverAnswer(false);
    };
    this.#stage = { vote, clicker: listenToClicker({ onForward, onBack: () => move(-1) }) };
  }

  /** Open the lesson that the address names. A file has its key in the fragment. */
  #followAddress() {
    this.#node.dataset.state = "working";
    if (this.#server) this.#server.frames.request(encodeQuery(decodeQuery(location.search)));
    else this.#unpack(decodeQuery(`key=${location.hash.slice(1)}`).key);
  }

  /** @param {string} key The lesson that the user has chosen. Back returns to the present one. */
  #open(key) {
    this.#node.dataset.state = "working";
    this.#menu.value = key;
    this.#writeAddress(key, "pushState");
    if (this.#server) this.#server.frames.request(encodeQuery({ lesson: key }));
    else this.#unpack(key);
  }

  /** @param {string} key An unknown one opens the file's first lesson. */
  async #unpack(key) {
    if (this.#options.mode !== "file") return;
    const { lessons, chapters, frames, parts } = this.#options;
    const keys = lessons.map(([listed]) => listed);
    const index = Math.max(0, keys.indexOf(key));
    const frame = await unpackFrame(frames[index]);
    this.#parts = new ExportedParts(parts[index]);
    await this.#receive({
      ...frame,
      link: encodeQuery({ lesson: keys[index] }),
      lessons,
      chapters,
    });
  }

  /** @param {LessonFrame} frame */
  #receive(frame) {
    this.#frame = frame;
    this.#isReviewing = false;
    const { link, lessons, chapters = [], notices = [] } = frame;
    if (link && lessons) {
      this.#key = decodeQuery(link).lesson;
      this.#lessons = lessons;
      // An address with a mistake stays, so that a reload opens its lesson once there is one.
      if (!notices.length) this.#writeAddress(this.#key, "replaceState");
      this.#menu.replaceChildren(...menuEntries({ lessons, chapters }));
      this.#menu.value = this.#key;
      this.#prose.setAttribute("aria-label", this.#menu.selectedOptions[0]?.text ?? "Lesson");
    }
    showHtml(this.#notices, notices.join(""));
    // A class sees the stage, so there only a lesson that cannot be shown has its mistakes listed.
    const onStage = frame.refusal ? this.#key : "";
    this.#mistakes.show(this.#options.mode === "stage" ? onStage : null);
    const hadFocus = this.#hasFocus;
    this.#closeParts();
    if (this.#server) {
      const onConnection = (message = "") => showText(this.#connection, message);
      this.#parts = new ServedParts(this.#server.root, this.#key, onConnection);
    }
    this.#scenes = { before: this.#newScene("before"), after: this.#newScene("after") };
    this.#host?.onQuestion(this.#votedQuestion());
    return this.#draw(hadFocus);
  }

  /**
   * A scene at the lesson's own settings.
   * @param {SceneName} name
   */
  #newScene(name) {
    const { text, explanation, lab, live, [name]: charts } = this.#frame;
    /** @type {Scene} */
    const scene = { frame: { html: name === "before" ? text : explanation, charts, lab } };
    const onMove = () => {
      this.#node.dataset.state = "working";
    };
    /** @param {SceneFrame} frame A refusal is shown over the last good picture. */
    const onFrame = (frame) => {
      scene.frame = frame.refusal ? { ...scene.frame, refusal: frame.refusal } : frame;
      return scene === this.#scene && this.#drawScene();
    };
    if (live?.[name]) scene.controls = this.#parts?.controls(name, live[name], { onMove, onFrame });
    return scene;
  }

  #closeParts() {
    for (const { controls } of Object.values(this.#scenes)) controls?.close();
    this.#further?.close();
    this.#further = null;
  }

  /**
   * @param {string} lesson
   * @param {"pushState" | "replaceState"} method
   */
  #writeAddress(lesson, method) {
    if (this.#host || location.pathname !== this.#path) return;
    const embedding = decodeQuery(location.search).embed ? "&embed=true" : "";
    const query = `?${encodeQuery({ lesson })}${embedding}`;
    const address = this.#server ? query : `#${encodeURIComponent(lesson)}`;
    if (new URL(address, location.href).href !== location.href) {
      history[method](history.state, "", address);
    }
  }

  /** @param {string | null} choice Null takes the guess back. */
  #setGuess(choice) {
    this.#isReviewing = false;
    if (this.#host) {
      this.#guessInStep = choice;
      this.#host.onCover(choice === null);
    } else {
      this.#guesses[this.#key] = choice;
      writeStored("guesses", this.#guesses);
    }
    this.#draw();
  }

  /** The question as a vote needs it, or null if the lesson cannot be shown. */
  #votedQuestion() {
    const { question: html, choices, answer = 0, lab } = this.#frame;
    if (!html || !choices) return null;
    return { text: plainText(html).trim(), html, choices, answer, link: `stage/${lab}` };
  }

  /** Show the lesson's question, or its answer if the student has guessed. */
  #draw(hadFocus = this.#hasFocus) {
    const frame = this.#frame;
    const { choices = [], answer = 0 } = frame;
    const guess = this.#guess;
    const hasGuessed = this.#hasGuessed && choices.length > 0;
    const showsAnswer = this.#showsAnswer;
    const isRight = guess === choices[answer] || guess === NO_GUESS;
    const judgement = guess === NO_GUESS ? "" : `${isRight ? "✓ Right." : "Not quite."} `;
    const verdict = `${judgement}The answer: ${choices[answer]}`;
    const question = this.#votedQuestion();
    this.#stage?.vote.show(question && identified(question), { isRevealed: hasGuessed });

    this.#definition.remove();
    this.#node.classList.toggle("ml-revealed", showsAnswer);
    showText(this.#verdict, frame.refusal ?? (showsAnswer ? verdict : ""));
    this.#verdict.dataset.right = String(showsAnswer && isRight);
    showHtml(this.#question, showsAnswer ? "" : frame.question);
    const isAsking = choices.length > 0 && !hasGuessed;
    const buttons = isAsking
      ? choices.map((choice) =>
          navigationButton(choice, () => this.#setGuess(choice), ".ml-lettered"),
        )
      : this.#buttonsAfterGuess();
    updateChildren(this.#buttons, buttons);
    this.#buttons.parentElement?.toggleAttribute("hidden", !buttons.length);
    this.#body.classList.toggle("ml-live", Boolean(frame.format));
    for (const old of this.#body.querySelectorAll(".ml-lesson-controls, .ml-handles")) old.remove();
    if (this.#scene.controls) this.#prose.after(this.#scene.controls.node);
    if (frame.format && !isAsking && this.#parts) {
      const onward = this.#nextButton(".ml-primary", { isTitled: true });
      this.#further ??= new Further(this.#key, frame, this.#parts, onward);
      this.#body.after(this.#further.node);
    } else {
      this.#further?.node.remove();
    }
    scrollAncestorsToTop(this.#node);
    if (showsAnswer || frame.refusal) this.#verdict.focus({ preventScroll: true });
    const drawn = this.#drawScene();
    if (hadFocus && !this.#hasFocus) focusText(this.#prose); // The button that was pressed has gone.
    return drawn;
  }

  /** Show the text and the charts of the scene's newest frame. */
  async #drawScene() {
    const { frame, controls } = this.#scene;
    const { html, charts = [], lab, statements, refusal } = frame;
    showHtml(this.#prose, html);
    orderForPhone(this.#prose, []);
    showText(this.#refusal, refusal);
    if (statements) this.#further?.showStatements(statements);
    const labLink = this.#buttons.querySelector("a");
    if (labLink && lab && this.#server) labLink.href = new URL(lab, this.#server.root).href;
    this.#body.classList.toggle("ml-one-chart", charts.length === 1);
    await this.#charts.draw(charts);
    const isPending = this.#server?.frames.isPending || controls?.isPending;
    if (frame === this.#scene.frame && !isPending) this.#node.dataset.state = "ready";
    this.#node.dispatchEvent(new CustomEvent("ml-painted", { bubbles: true }));
  }

  /**
   * @param {"" | `.${string}`} classes
   * @param {{ isTitled?: boolean }} [options] Whether the button names the lesson.
   */
  #nextButton(classes, { isTitled = false } = {}) {
    const next = this.#menu.options.item(this.#menu.selectedIndex + 1);
    if (!next || this.#host || this.#menu.selectedIndex < 0) return null;
    const label = isTitled ? `Go on to ${next.text}` : "Next lesson";
    return navigationButton(label, () => this.#open(next.value), classes);
  }

  #buttonsAfterGuess() {
    const { lab, choices, source, exercises = [] } = this.#frame;
    /** @type {HTMLElement[]} */
    const buttons = [];
    if (exercises.length) {
      const visit = () => this.#further?.goToExercise();
      buttons.push(navigationButton("To the exercise", visit, ".ml-primary"));
    }
    const next = this.#nextButton(exercises.length ? "" : ".ml-primary");
    if (next) buttons.push(next);
    if (this.#server && lab && !this.#host) {
      const href = new URL(lab, this.#server.root).href;
      buttons.push(element("a.ml-button", { href, target: LAB_LINK_TARGET }, "Try it in the lab"));
    }
    if (choices) {
      const toggleReview = () => {
        this.#isReviewing = !this.#isReviewing;
        this.#draw();
      };
      buttons.push(
        navigationButton(this.#isReviewing ? "Back to the answer" : "Look back", toggleReview),
        navigationButton("Ask again", () => this.#setGuess(null)),
      );
    }
    if (source && !this.#isReviewing) {
      buttons.push(element("span.ml-note", {}, `Source: ${source}`));
    }
    return buttons;
  }

  /**
   * Open a term's definition under its paragraph, or close it if it is open.
   * @param {HTMLElement} term
   */
  #toggleDefinition(term) {
    const wasOpen = this.#definition.isConnected && this.#explainedTerm === term;
    this.#explainedTerm?.setAttribute("aria-expanded", "false");
    this.#definition.remove();
    if (wasOpen) return;
    this.#explainedTerm = term;
    term.setAttribute("aria-expanded", "true");
    showHtml(this.#definition, this.#frame.terms?.[term.dataset.term ?? ""]);
    const paragraph = term.closest("p");
    this.#definition.style.cssText = paragraph?.style.cssText ?? ""; // Its order on a phone.
    paragraph?.after(this.#definition);
  }
}
