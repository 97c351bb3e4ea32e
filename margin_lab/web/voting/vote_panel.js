// The vote on the projector: how to join, the count, the tallies and the lecturer's buttons.
import { button, element, firstClickOnly, showPressed, showText } from "../common/dom.js";
import { openDialog } from "../tools/dialog.js";
import { explainFailure, saveFile } from "../tools/downloads.js";
import { Invitation } from "./invitation.js";
import { LecturerRoom } from "./lecturer_room.js";
import { talliesAsCsv, totalOf } from "./room_record.js";
import { tallyTable } from "./tally.js";

/** @import { Question } from "../types.js" */
/** @import { Round } from "./types.js" */

const CLICKER_KEYS = ["PageDown", "PageUp"];

/**
 * One click changes what the buttons are, so the second of a double click must do nothing.
 * @param {"" | `.${string}`} classes
 * @param {string} label
 * @param {() => unknown} action
 */
function actionButton(classes, label, action) {
  return button(classes, label, firstClickOnly(action));
}

export class VotePanel {
  /** For the page's tools. It opens a vote, and after that puts the panel away or back. */
  button = actionButton(".ml-tool", "Vote", () => this.#press());
  node = element("section.ml-vote", { "aria-label": "Vote", hidden: true });
  /** @type {Question | null} */
  #question = null;
  #isRevealed = false;
  #isPutAway = false;
  #isOpening = false;
  /** Why no vote could be opened. */
  #failure = "";
  /** The server whose addresses are on screen. One that has restarted may have others. */
  #server = "";
  #join = element("div.ml-join");
  #largeJoin = element("div.ml-join");
  #joined = element("p.ml-joined", { role: "status" });
  #tally = element("div.ml-tallies");
  #count = element("p.ml-vote-count");
  #problem = element("p.ml-vote-problem", { role: "alert" });
  #closeVote = this.#roundButton(".ml-primary", "Close the vote", (round) =>
    this.#room.closeVote(round),
  );
  #toggleTally = this.#roundButton("", "", (round) => this.#room.toggleTally(round));
  #askAgain = actionButton("", "Ask again", () => this.#open());
  #showRoom = actionButton("", "Room", () => this.#openRoomDialog());
  #reveal;
  #invitation;
  #room;

  /**
   * @param {object} options
   * @param {URL} options.root The server's base address.
   * @param {() => void} options.onReveal Asks the page to reveal the answer, and to call `show`.
   */
  constructor({ root, onReveal }) {
    this.#reveal = actionButton("", "Reveal", onReveal);
    this.#invitation = new Invitation(root, () => this.#draw());
    this.#room = new LecturerRoom(root, () => this.#draw());
    this.#join.onclick = firstClickOnly(() => this.#openRoomDialog());
    const buttons = [this.#closeVote, this.#askAgain, this.#toggleTally, this.#reveal];
    this.node.append(
      this.#join,
      this.#tally,
      this.#count,
      this.#problem,
      element("div.ml-chips", {}, buttons, this.#showRoom),
    );
    this.#draw();
  }

  /**
   * Follow the page. A vote on another question stays as it is until a new one is opened.
   * @param {Question | null} question
   * @param {{ isRevealed: boolean }} state
   */
  show(question, { isRevealed }) {
    if (question?.id !== this.#question?.id) this.#isPutAway = false;
    if (question?.id !== this.#question?.id || isRevealed !== this.#isRevealed) this.#failure = "";
    this.#question = question;
    this.#isRevealed = isRevealed;
    if (question) this.#room.setRevealed(question, isRevealed);
    this.#draw();
  }

  close() {
    this.#room.close();
  }

  get #rounds() {
    return this.#room.roundsOf(this.#question);
  }

  /**
   * @param {"" | ".ml-primary"} classes
   * @param {string} label
   * @param {(round: Round) => void} action Is given the question's newest round.
   */
  #roundButton(classes, label, action) {
    return actionButton(classes, label, () => this.#rounds.slice(-1).forEach(action));
  }

  #press() {
    this.#isPutAway = !this.node.hidden;
    if (!this.#room.record) this.#room.takeOver();
    if (this.#isPutAway || this.#rounds.length) {
      this.show(this.#question, { isRevealed: this.#isRevealed });
    } else {
      this.#open();
    }
  }

  async #open() {
    const question = this.#question;
    if (!question || this.#isOpening) return;
    const needsRoom = !this.#room.record || this.#room.hasEnded;
    this.#failure = this.#isRevealed ? "The answer is showing. Hide it again to open a vote." : "";
    if (needsRoom && !this.#failure) {
      this.#isOpening = true;
      try {
        await this.#room.create();
      } catch (error) {
        this.#failure = explainFailure(error);
      } finally {
        this.#isOpening = false;
      }
    }
    // The page may have moved on while the room was made.
    if (!this.#failure && !this.#isRevealed && question.id === this.#question?.id) {
      this.#room.ask(question);
      if (needsRoom) this.#openRoomDialog();
    }
    this.#draw();
  }

  /** The invitation on the whole screen, with what concerns the room as a whole. */
  #openRoomDialog() {
    const save = button("", "Save the tallies as CSV", () => {
      const csv = encodeURIComponent(talliesAsCsv(this.#room.record?.rounds ?? []));
      saveFile(`data:text/csv;charset=utf-8,${csv}`, "margin-lab-votes.csv");
    });
    const end = actionButton("", "End the room", () => {
      if (!confirm("End the room? Its code stops working, and its tallies are deleted.")) return;
      dialog.close();
      this.#room.end();
    });
    const back = actionButton(".ml-primary", "Back to the question", () => dialog.close());
    const buttons = element("div.ml-chips", {}, back, save, end, this.#invitation.hostMenu);
    const footer = element("footer", {}, buttons, this.#joined);
    const parent = this.node.closest(".ml") ?? this.node;
    const { dialog } = openDialog(
      /** @type {HTMLElement} */ (parent),
      "Join the vote",
      this.#largeJoin,
      footer,
    );
    dialog.classList.add("ml-room-dialog");
    dialog.onkeydown = (event) => {
      if (!CLICKER_KEYS.includes(event.key)) return;
      event.stopPropagation(); // This press only puts the dialog away, and must not also reveal.
      event.preventDefault();
      dialog.close();
    };
    this.#invitation.refresh();
  }

  #draw() {
    const { record, phones, server, refused, hasEnded } = this.#room;
    const round = this.#rounds.at(-1);
    const refusal = refused && refused.questionId === this.#question?.id ? refused.reason : "";
    const problem = this.#failure || refusal || (round ? this.#room.problem : "");
    this.node.hidden = this.#isPutAway || !(round || problem);
    this.button.hidden = !this.#question;
    showPressed(this.button, !this.node.hidden);
    showText(this.#problem, problem);

    if (server && server !== this.#server) this.#invitation.refresh();
    this.#server = server;
    if (record) {
      for (const node of [this.#join, this.#largeJoin]) this.#invitation.draw(node, record.code);
    }
    const connected = `${phones.toLocaleString("en")} ${phones === 1 ? "phone" : "phones"} connected`;
    showText(this.#joined, problem || connected);
    this.#largeJoin.hidden = hasEnded;
    this.#join.hidden = !round || hasEnded;
    this.#showRoom.hidden = !round;

    const isOpen = Boolean(round?.state.is_open) && !hasEnded;
    this.#closeVote.hidden = !isOpen;
    this.#askAgain.hidden = !round || isOpen || this.#isRevealed;
    this.#reveal.hidden = !round || isOpen || this.#isRevealed;
    showText(
      this.#toggleTally,
      round && (round.isTallyShown ? "Hide the tally" : "Show the tally"),
    );
    this.#count.hidden = !round;
    this.#tally.hidden = !round?.isTallyShown;
    if (!round) return;
    const name = this.#rounds.length > 1 ? `Vote ${this.#rounds.length}` : "The vote";
    const state = `${name} is ${isOpen ? "open" : "closed"}.`;
    this.#count.replaceChildren(
      element("strong", {}, `${totalOf(round).toLocaleString("en")} voted`),
      element("span", {}, isOpen && server ? `${state} ${connected}.` : state),
    );
    const answer = this.#isRevealed ? round.answer : null;
    this.#tally.replaceChildren(...(round.isTallyShown ? [tallyTable(this.#rounds, answer)] : []));
  }
}
