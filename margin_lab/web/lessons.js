// The lessons: read, predict, then see. In the lab, on the stage, or from a file.
import { Charts } from "./charts.js";
import {
  OUTWARD,
  arrange,
  button,
  decode,
  dialog,
  el,
  encode,
  fill,
  once,
  recall,
  remember,
  say,
} from "./dom.js";
import { Feed } from "./feed.js";
import { unpacked } from "./file.js";
import { present, share } from "./share.js";
import { downloadButton } from "./tools.js";

/** A button that leads to another screen. */
const step = (words, act, kind = "") => button(kind, words, once(act));

function scrollToTop(node) {
  for (let parent = node; parent; parent = parent.parentElement) parent.scrollTop = 0;
}

export class Lessons {
  /** A file gives its `lessons` and their `frames`. Otherwise they come from the server. */
  constructor(node, { mode, root, lessons, frames }) {
    Object.assign(this, { node, mode, lessons, frames, path: location.pathname });
    this.guesses = recall("guesses") ?? {};
    this.charts = new Charts();
    this.menu = el("select", { "aria-label": "Lesson", onchange: () => this.go(this.menu.value) });
    this.notices = el("div.ml-notices", { role: "alert", hidden: true });
    this.trouble = el("div.ml-trouble", { role: "alert", hidden: true });
    this.verdict = el("p.ml-verdict", { role: "status", tabIndex: -1, hidden: true });
    this.prose = el("div.ml-prose");
    this.question = el("div.ml-prose");
    this.buttons = el("div.ml-chips");
    this.meaning = el("div.ml-meaning", { role: "note" });
    const working = el("div.ml-working", { role: "status" }, "Working…");
    const view = el("div.ml-view", {}, this.charts.node, working, this.trouble);
    const foot = el("div.ml-ask", {}, this.question, this.buttons);
    const body = el("div.ml-lesson", {}, this.verdict, this.prose, view, foot);
    body.onclick = (event) => this.explain(event.target.closest(".ml-term"));
    const head = el("header.ml-head", {}, el("h1", {}, "Lesson"), this.menu);
    node.append(head, this.notices, body);
    if (frames) {
      this.go(decodeURIComponent(location.hash.slice(1)));
      return;
    }
    this.root = new URL(root, location.href);
    head.append(this.tools());
    this.feed = new Feed(new URL("frame/lessons", this.root).href, {
      drafts: () => 0,
      show: (frame, { newest }) => newest && this.arrived(frame),
      trouble: (text) => say(this.trouble, text),
    });
    this.feed.want(encode(decode(location.search)));
  }

  tools() {
    const link = (prefix) =>
      new URL(`${prefix}lessons?${encode({ lesson: this.menu.value })}`, this.root).href;
    const tool = (words, open) => button(".ml-tool", words, () => this.key && open());
    const course = () => {
      const problem = el("p.ml-problem", { role: "alert", hidden: true });
      const address = () => new URL("take/lessons/file", this.root);
      const words = "Every lesson in one file, which opens with no network.";
      const file = downloadButton(
        "Save the course as HTML",
        address,
        "margin-lab-course.html",
        problem,
      );
      dialog(this.node, "Export", el("p", {}, words), file, problem);
    };
    return el(
      "nav.ml-tools",
      { "aria-label": "Tools" },
      tool("Share", () => share(this.node, this.root, { lab: link(""), stage: link("stage/") })),
      this.mode === "lab" && tool("Present", () => present(this.node, () => link("stage/"))),
      tool("Export", course),
    );
  }

  async go(key) {
    this.node.dataset.state = "working";
    this.menu.value = key; // Share and Present follow the menu, and not the frame on its way.
    if (!this.frames) return this.feed.want(encode({ lesson: key }));
    const place = Math.max(0, this.lessons.map(([known]) => known).indexOf(key));
    const link = encode({ lesson: this.lessons[place][0] });
    this.arrived({ ...(await unpacked(this.frames[place])), link, lessons: this.lessons });
  }

  arrived(frame) {
    this.frame = frame;
    this.lookingBack = false;
    if (frame.link) {
      this.key = decode(frame.link).lesson;
      const { embed } = decode(location.search);
      const query = `?${frame.link}${embed ? "&embed=true" : ""}`;
      const address = this.frames ? `#${encodeURIComponent(this.key)}` : query;
      if (location.pathname === this.path) history.replaceState(history.state, "", address);
      const option = ([value, title], at) => el("option", { value }, `${at + 1}. ${title}`);
      this.menu.replaceChildren(...frame.lessons.map(option));
      this.menu.value = this.key;
    }
    fill(this.notices, frame.notices?.join(""));
    this.draw();
  }

  /** Answers are kept by their words, so one to an edited question does not count. */
  guess(choice) {
    this.guesses[this.key] = choice;
    this.lookingBack = false;
    remember("guesses", this.guesses);
    this.draw();
  }

  async draw() {
    const { frame } = this;
    const guessed = frame.choices?.includes(this.guesses[this.key]);
    const revealed = guessed && !this.lookingBack;
    this.meaning.remove();
    this.node.classList.toggle("ml-revealed", Boolean(revealed));
    const right = guessed && frame.choices[frame.answer];
    const isRight = this.guesses[this.key] === right;
    const verdict = revealed && `${isRight ? "✓ Right." : "Not quite."} The answer: ${right}`;
    say(this.verdict, frame.refusal ?? verdict);
    this.verdict.dataset.right = Boolean(revealed && isRight);
    fill(this.prose, revealed ? frame.explanation : frame.text);
    fill(this.question, revealed ? "" : frame.question);
    const choices = (frame.choices ?? []).map((one) => step(one, () => this.guess(one)));
    arrange(this.buttons, guessed || frame.refusal ? this.waysOn() : choices);
    scrollToTop(this.node);
    if (revealed) this.verdict.focus({ preventScroll: true });
    await this.charts.draw((revealed ? frame.after : frame.before) ?? []);
    if (frame === this.frame && !this.feed?.wanted) this.node.dataset.state = "ready";
  }

  waysOn() {
    const { frame, lookingBack } = this;
    const next = this.menu.options[this.menu.selectedIndex + 1];
    const look = () => {
      this.lookingBack = !lookingBack;
      this.draw();
    };
    const href = this.root && frame.lab && new URL(frame.lab, this.root);
    return [
      next && step("Next lesson", () => this.go(next.value), ".ml-primary"),
      href && el("a.ml-button", { href, target: OUTWARD }, "Try it in the lab"),
      frame.choices && step(lookingBack ? "Back to the answer" : "Look back", look),
      frame.choices && step("Ask again", () => this.guess(null)),
      frame.source && !lookingBack && el("span.ml-note", {}, `Source: ${frame.source}`),
    ].filter(Boolean);
  }

  /** Open a term's meaning under its paragraph, or close it. */
  explain(term) {
    if (!term) return;
    const isOpen = this.meaning.isConnected && this.opened === term;
    this.opened?.setAttribute("aria-expanded", false);
    this.meaning.remove();
    if (isOpen) return;
    this.opened = term;
    term.setAttribute("aria-expanded", true);
    fill(this.meaning, this.frame.terms[term.dataset.term]);
    term.closest("p").after(this.meaning);
  }

  close() {
    this.feed?.close();
    this.charts.close();
  }
}
