// The lessons, in the lab, on the stage or in an exported file. The student reads a text, predicts
// the effect of a change, and then sees the answer with its explanation.
import { ChartGroup } from "../charts/chart_group.js";
import {
  button,
  element,
  firstClickOnly,
  LAB_LINK_TARGET,
  plainText,
  showHtml,
  showText,
  updateChildren,
} from "../common/dom.js";
import { decodeQuery, encodeQuery } from "../common/query.js";
import { optionElements } from "../controls/inputs.js";
import { listenToClicker } from "../lecture/clicker.js";
import { identified, placeVote } from "../lecture/question.js";
import { FrameRequester } from "../requests/frame_requester.js";
import { unpackFrame } from "../requests/packed_frames.js";
import { readStored, writeStored } from "../state/storage.js";
import { lessonToolbar } from "../tools/lesson_toolbar.js";
import { VotePanel } from "../voting/vote_panel.js";

/** @import { LessonFrame, LessonsOptions, Option, StepHost } from "../types.js" */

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
  #charts = new ChartGroup();
  #menu = element("select", { "aria-label": "Lesson" });
  #notices = element("div.ml-notices", { role: "alert", hidden: true });
  #verdict = element("p.ml-verdict", { role: "status", tabIndex: -1, hidden: true });
  #prose = element("div.ml-prose");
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
    const connection = element("div.ml-connection", { role: "alert", hidden: true });
    const working = element("div.ml-working", { role: "status" }, "Working…");
    const body = element("div.ml-lesson", {}, [
      this.#verdict,
      this.#prose,
      element("div.ml-view", {}, this.#charts.node, working, connection),
      element("div.ml-question", {}, this.#question, this.#buttons),
    ]);
    body.onclick = ({ target }) => {
      const term = target instanceof Element && target.closest(".ml-term");
      if (term instanceof HTMLElement) this.#toggleDefinition(term);
    };
    const title = element("h1", {}, host?.title ?? "Lesson");
    const header = element("header.ml-head", {}, title, !host && this.#menu);
    node.append(header, this.#notices, body);
    if (options.mode === "file") {
      if (host) header.append(element("nav.ml-tools"));
      this.#open(host ? "" : decodeURIComponent(location.hash.slice(1)));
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
      onConnection: (message) => showText(connection, message),
    });
    this.#server = { root, frames };
    if (host?.frame) this.#receive(host.frame);
    else frames.request(host?.query ?? encodeQuery(decodeQuery(location.search)));
    if (isOnStage && !host) this.#takeStage(root);
  }

  /** @param {boolean} isCovered */
  coverAnswer(isCovered) {
    if (isCovered === this.#hasGuessed) this.#setGuess(isCovered ? null : NO_GUESS);
  }

  close() {
    this.#stage?.vote.close();
    this.#stage?.clicker.abort();
    this.#server?.frames.close();
    this.#charts.close();
  }

  get #guess() {
    return this.#host ? this.#guessInStep : (this.#guesses[this.#key] ?? null);
  }

  get #hasGuessed() {
    const guess = this.#guess;
    return guess === NO_GUESS || (this.#frame.choices ?? []).some((choice) => choice === guess);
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
      if (this.#hasGuessed || this.#frame.refusal) move(1);
      else this.coverAnswer(false);
    };
    this.#stage = { vote, clicker: listenToClicker({ onForward, onBack: () => move(-1) }) };
  }

  /** @param {string} key A lesson's key. An unknown one opens the first lesson. */
  async #open(key) {
    this.#node.dataset.state = "working";
    this.#menu.value = key;
    if (this.#options.mode !== "file") {
      this.#server?.frames.request(encodeQuery({ lesson: key }));
      return;
    }
    const { lessons, frames } = this.#options;
    const keys = lessons.map(([listed]) => listed);
    const index = Math.max(0, keys.indexOf(key));
    const frame = await unpackFrame(frames[index]);
    await this.#receive({ ...frame, link: encodeQuery({ lesson: keys[index] }), lessons });
  }

  /** @param {LessonFrame} frame */
  #receive(frame) {
    this.#frame = frame;
    this.#isReviewing = false;
    if (frame.link && frame.lessons) {
      this.#key = decodeQuery(frame.link).lesson;
      this.#lessons = frame.lessons;
      this.#writeAddress(frame.link);
      const options = optionElements(
        frame.lessons.map(([key, title], index) => [key, `${index + 1}. ${title}`]),
      );
      this.#menu.replaceChildren(...options);
      this.#menu.value = this.#key;
    }
    showHtml(this.#notices, frame.notices?.join(""));
    this.#host?.onQuestion(this.#votedQuestion());
    return this.#draw();
  }

  /** @param {string} link The lesson's query. A file has its key in the fragment instead. */
  #writeAddress(link) {
    if (this.#host || location.pathname !== this.#path) return;
    const embedding = decodeQuery(location.search).embed ? "&embed=true" : "";
    const address = this.#server ? `?${link}${embedding}` : `#${encodeURIComponent(this.#key)}`;
    history.replaceState(history.state, "", address);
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
  async #draw() {
    const frame = this.#frame;
    const { choices = [], answer = 0 } = frame;
    const guess = this.#guess;
    const hasGuessed = this.#hasGuessed && choices.length > 0;
    const showsAnswer = hasGuessed && !this.#isReviewing;
    const isRight = guess === choices[answer] || guess === NO_GUESS;
    const judgement = guess === NO_GUESS ? "" : `${isRight ? "✓ Right." : "Not quite."} `;
    const verdict = `${judgement}The answer: ${choices[answer]}`;
    const question = this.#votedQuestion();
    this.#stage?.vote.show(question && identified(question), { isRevealed: hasGuessed });

    this.#definition.remove();
    this.#node.classList.toggle("ml-revealed", showsAnswer);
    showText(this.#verdict, frame.refusal ?? (showsAnswer ? verdict : ""));
    this.#verdict.dataset.right = String(showsAnswer && isRight);
    showHtml(this.#prose, showsAnswer ? frame.explanation : frame.text);
    showHtml(this.#question, showsAnswer ? "" : frame.question);
    const buttons =
      hasGuessed || frame.refusal
        ? this.#buttonsAfterGuess()
        : choices.map((choice) =>
            navigationButton(choice, () => this.#setGuess(choice), ".ml-lettered"),
          );
    updateChildren(this.#buttons, buttons);
    scrollAncestorsToTop(this.#node);
    if (showsAnswer) this.#verdict.focus({ preventScroll: true });

    await this.#charts.draw((showsAnswer ? frame.after : frame.before) ?? []);
    const isNewest = frame === this.#frame && !this.#server?.frames.isPending;
    if (isNewest) this.#node.dataset.state = "ready";
    this.#node.dispatchEvent(new CustomEvent("ml-painted", { bubbles: true }));
  }

  #buttonsAfterGuess() {
    const { lab, choices, source } = this.#frame;
    /** @type {HTMLElement[]} */
    const buttons = [];
    const next = this.#menu.options.item(this.#menu.selectedIndex + 1);
    if (next && !this.#host) {
      buttons.push(navigationButton("Next lesson", () => this.#open(next.value), ".ml-primary"));
    }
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
    term.closest("p")?.after(this.#definition);
  }
}
