// The page on which a phone joins a room and votes. It is served apart from the rest of the script.
import { button, element, showPressed, showText } from "../common/dom.js";
import { choiceLetter } from "../lecture/link.js";
import { readLocal, watchLocal, writeLocal } from "./local_store.js";
import { CODE_LENGTH, randomId, spacedCode } from "./names.js";
import { jittered, RoomSocket } from "./room_socket.js";
import { safeMarkup } from "./safe_markup.js";

/** @import { Ballot, PhoneView, RoundState } from "./types.js" */

/**
 * @typedef {object} Voter
 * @property {string} token Random, and for this room alone. It keeps the phone to one vote.
 * @property {string} [round] The id of the round in which the phone last chose.
 * @property {Ballot} [ballot] What it chose there, whether or not that has reached the server.
 */

/** A room without its lecturer may have moved to another replica, so the phone looks again. */
const LOOK_AGAIN_MS = 5000;
const LARGEST_FONT_PX = 21;
const SMALLEST_FONT_PX = 9;

/** @param {string} typed */
function asCode(typed) {
  return typed.toUpperCase().replace(/[^A-Z0-9]/g, "");
}

/**
 * @param {URL} root
 * @param {string} code What is in the box at first.
 */
function joinForm(root, code) {
  const box = element("input", {
    type: "text",
    value: code,
    autocapitalize: "characters",
    autocomplete: "off",
    autocorrect: false,
    spellcheck: false,
  });
  const problem = element("p.ml-problem", { role: "alert", hidden: true });
  const label = element("label.ml-stack", {}, "Type the code that is on the projector.", box);
  const join = element("button.ml-primary", {}, "Join");
  const form = element("form.ml-stack", {}, label, problem, join);
  form.onsubmit = (event) => {
    event.preventDefault();
    const typed = asCode(box.value);
    if (isCode(typed)) location.assign(new URL(`vote/${typed}`, root));
    else showText(problem, `A code has ${CODE_LENGTH} letters, and no digits.`);
  };
  return form;
}

/** @param {string} text */
function isCode(text) {
  return text.length === CODE_LENGTH && /^[A-Z]+$/.test(text);
}

/**
 * What the phone is told about its vote. It says "counted" only of what the server has confirmed.
 * @param {RoundState} round
 * @param {Ballot | null} counted
 * @param {Ballot | null} unconfirmed
 */
function statusOf({ is_open, solution }, counted, unconfirmed) {
  if (is_open) {
    if (unconfirmed) return `Sending ${choiceLetter(unconfirmed[0])}…`;
    if (!counted) return "Choose one.";
    return `Your vote for ${choiceLetter(counted[0])} is counted. You can change it until the close.`;
  }
  let own = counted ? `You voted ${choiceLetter(counted[0])}.` : "You did not vote.";
  if (unconfirmed && !counted) own = "Your vote did not arrive in time.";
  else if (unconfirmed && unconfirmed[0] !== counted?.[0]) own += " Your change came too late.";
  const answer = solution?.answer ?? null;
  if (answer === null) return `The vote is closed. ${own}`;
  const solved = `The answer is ${choiceLetter(answer)}.`;
  return counted?.[0] === answer && !unconfirmed ? `✓ Right. ${solved}` : `${solved} ${own}`;
}

class Phone {
  /** @type {PhoneView | null} */
  #view = null;
  /** The id of the round whose question is on screen. */
  #drawnRound = "";
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #lookAgain;
  /** @type {HTMLButtonElement[]} */
  #buttons = [];
  #connection = element("p.ml-phone-connection", { role: "alert", hidden: true });
  #question = element("h1.ml-phone-question", { tabIndex: -1, hidden: true });
  #choices = element("div.ml-phone-choices", { role: "group", "aria-label": "Choices" });
  #status = element("p.ml-phone-status", { role: "status" }, "Joining…");
  #link = element("a.ml-button.ml-primary", { target: "_blank", hidden: true }, "Open the picture");
  #form;
  #node;
  #root;
  #code;
  /** @type {Voter} */
  #voter;
  /** @type {RoomSocket<PhoneView>} */
  #socket;

  /**
   * @param {HTMLElement} node
   * @param {URL} root
   * @param {string} code
   */
  constructor(node, root, code) {
    this.#node = node;
    this.#root = root;
    this.#code = code;
    this.#voter = this.#storedVoter() ?? { token: randomId() };
    writeLocal(code, this.#voter);
    this.#form = joinForm(root, spacedCode(code));
    this.#form.hidden = true;
    const room = element("a.ml-note", { href: `${root}vote` }, `Room ${spacedCode(code)}`);
    const header = element("header", {}, room, this.#connection);
    node.append(header, this.#question, this.#choices, this.#status, this.#link, this.#form);
    this.#socket = new RoomSocket(new URL(`vote/${code}/phone`, root), {
      greeting: () => ({ token: this.#voter.token }),
      onView: (/** @type {PhoneView} */ view) => this.#receive(view),
      onLost: (reason) => this.#showLoss(reason),
    });
    addEventListener("resize", () => this.#fit());
    document.fonts.addEventListener("loadingdone", () => this.#fit());
    // The QR code was scanned twice, and the phone has chosen in its other tab.
    watchLocal(code, () => {
      this.#voter = this.#storedVoter() ?? this.#voter;
      this.#socket.reconnect();
    });
  }

  #storedVoter() {
    return /** @type {Voter | null} */ (readLocal(this.#code));
  }

  /** The phone's newest ballot in the round on screen, if the server does not have it. */
  get #unconfirmed() {
    const { round, ballot } = this.#voter;
    if (!ballot || round !== this.#view?.round?.id) return null;
    return ballot[1] > (this.#view?.ballot?.[1] ?? 0) ? ballot : null;
  }

  /** @param {PhoneView} view */
  #receive(view) {
    this.#view = view;
    this.#form.hidden = true;
    showText(this.#connection, "");
    clearTimeout(this.#lookAgain);
    if (!view.has_lecturer && !document.hidden) {
      this.#lookAgain = setTimeout(() => this.#socket.reconnect(), jittered(LOOK_AGAIN_MS));
    }
    this.#sendUnconfirmed();
    this.#draw();
  }

  /** @param {string} reason */
  #showLoss(reason) {
    showText(this.#connection, reason);
    if (!this.#view) {
      this.#form.hidden = false;
      showText(this.#status, "");
    }
    this.#fit();
  }

  /** @param {number} choice */
  #choose(choice) {
    const sequence = ((this.#unconfirmed ?? this.#view?.ballot)?.[1] ?? 0) + 1;
    this.#voter = { token: this.#voter.token, round: this.#drawnRound, ballot: [choice, sequence] };
    writeLocal(this.#code, this.#voter);
    this.#sendUnconfirmed();
    this.#draw();
  }

  #sendUnconfirmed() {
    const ballot = this.#unconfirmed;
    if (ballot && this.#view?.round?.is_open && !this.#view.refusal) {
      this.#socket.send({ round: this.#voter.round, ballot });
    }
  }

  #draw() {
    if (!this.#view) return;
    const { round, ballot, refusal } = this.#view;
    if (!round) {
      showText(this.#status, "You have joined. The next question will show here.");
      return;
    }
    if (round.id !== this.#drawnRound) this.#drawQuestion(round);
    const canVote = round.is_open && !refusal;
    const chosen = ((canVote && this.#unconfirmed) || ballot)?.[0];
    for (const [choice, node] of this.#buttons.entries()) {
      node.disabled = !canVote;
      showPressed(node, choice === chosen);
      node.classList.toggle("ml-right", choice === round.solution?.answer);
    }
    const status = (round.is_open && refusal) || statusOf(round, ballot, this.#unconfirmed);
    showText(this.#status, status);
    // Joined as text, so that no link can lead away from this server.
    this.#link.href = `${this.#root}${round.solution?.link ?? ""}`;
    this.#link.hidden = !round.solution?.link;
    this.#fit();
  }

  /** @param {RoundState} round */
  #drawQuestion({ id, question: { text, html, choices } }) {
    this.#drawnRound = id;
    this.#question.replaceChildren(...(html ? safeMarkup(html) : [text]));
    this.#question.hidden = false;
    this.#question.focus(); // So that a screen reader reads it.
    this.#buttons = choices.map((label, choice) => {
      const node = button("", "", () => this.#choose(choice));
      node.append(element("b", {}, choiceLetter(choice)), element("span", {}, label));
      return node;
    });
    this.#choices.replaceChildren(...this.#buttons);
  }

  /** Use the largest type at which nothing needs scrolling. */
  #fit() {
    const node = this.#node;
    for (let size = LARGEST_FONT_PX; size >= SMALLEST_FONT_PX; size--) {
      node.style.fontSize = `${size}px`;
      if (node.scrollHeight <= node.clientHeight && node.scrollWidth <= node.clientWidth) return;
    }
  }
}

/**
 * Draw the page: the room that the address names, or else a box for its code.
 * @param {Element} parent
 * @param {{ root: string }} options
 */
export function start(parent, options) {
  const root = new URL(options.root, location.href);
  const typed = location.pathname.slice(`${root.pathname}vote`.length);
  const code = asCode(typed.replaceAll("%20", ""));
  const node = element("div.ml.ml-phone");
  parent.replaceChildren(node);
  if (isCode(code)) new Phone(node, root, code);
  else node.append(element("h1", {}, "Join the vote"), joinForm(root, code));
}
