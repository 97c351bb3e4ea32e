// The lecturer's side of a room. This browser keeps the record, and tells the server what to show.
// A server that has restarted, or another replica, thus has the whole room from the first message.
import { NetworkError, request, transfer } from "../requests/http.js";
import { readStored, writeStored } from "../state/storage.js";
import { readLocal, watchLocal, writeLocal } from "./local_store.js";
import { randomId } from "./names.js";
import { addRound, countBallots, isExpired } from "./room_record.js";
import { RoomSocket } from "./room_socket.js";

/** @import { Question } from "../types.js" */
/** @import { LecturerView, RoomRecord, Round } from "./types.js" */

/** While votes pour in, the record is saved no more often than this. */
const SAVE_MS = 250;
const ROUTE_CHECK_MS = 5000;
const REQUEST_TIMEOUT_MS = 15_000;

export class LecturerRoom {
  /** @type {RoomRecord | null} Null unless this tab runs the room. */
  record = null;
  phones = 0;
  /** Why there is no connection, if there is none. */
  problem = "";
  /** @type {{ questionId: string, reason: string } | null} A question that the server refused. */
  refused = null;
  /** The id of the server that has the room. Empty while there is no connection. */
  server = "";
  /** @type {RoomSocket<LecturerView> | null} */
  #socket = null;
  /** Stored as the mark of the tab that runs the room. */
  #tab = randomId();
  #isSaveDue = false;
  #listening = new AbortController();
  #routeCheck = setInterval(() => this.#checkRoute(), ROUTE_CHECK_MS);
  #root;
  #onChange;

  /**
   * @param {URL} root
   * @param {() => void} onChange
   */
  constructor(root, onChange) {
    this.#root = root;
    this.#onChange = onChange;
    const { signal } = this.#listening;
    watchLocal(this.#name("tab"), () => this.#release(), signal);
    addEventListener("pagehide", () => this.#save(), { signal });
    if (readStored("runsVote")) this.takeOver();
  }

  /** Whether the room is over, so that only its tallies are left. */
  get hasEnded() {
    return Boolean(this.record) && !this.#socket;
  }

  /** Run this browser's room from this tab, if it has one. Any other tab lets go of it. */
  takeOver() {
    const stored = /** @type {RoomRecord | null} */ (readLocal(this.#name("room")));
    if (stored && (!isExpired(stored) || readStored("runsVote"))) this.#run(stored);
  }

  /** Start a room with a new code. It throws what `request` does. */
  async create() {
    const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    const response = await request(new URL("vote", this.#root), { method: "POST", signal });
    const { key, code } = await transfer(response.json());
    this.#run({ key, code, lastUsed: Date.now(), rounds: [] });
  }

  /** @param {Question | null} question */
  roundsOf(question) {
    return this.record?.rounds.filter((round) => round.questionId === question?.id) ?? [];
  }

  /** @param {Question} question */
  ask(question) {
    if (!this.record) return;
    this.refused = null;
    addRound(this.record, question);
    this.#publish();
  }

  /** @param {Round} round */
  closeVote(round) {
    round.state.is_open = false;
    this.#publish();
  }

  /** @param {Round} round */
  toggleTally(round) {
    round.isTallyShown = !round.isTallyShown;
    this.#save();
    this.#onChange();
  }

  /**
   * Give phones the answer and the link, which closes the vote, or take these back.
   * @param {Question} question
   * @param {boolean} isRevealed
   */
  setRevealed(question, isRevealed) {
    const round = this.roundsOf(question).at(-1);
    const solution = isRevealed ? { answer: question.answer, link: question.link } : null;
    if (!round || JSON.stringify(solution) === JSON.stringify(round.state.solution)) return;
    round.state.solution = solution;
    if (isRevealed) {
      round.state.is_open = false;
      round.answer = question.answer;
    }
    this.#publish();
  }

  /** Have the server and this browser forget the room. */
  end() {
    this.#socket?.send({ end: true });
    writeLocal(this.#name("room"), null);
    this.#release();
  }

  close() {
    this.#save();
    this.#listening.abort();
    clearInterval(this.#routeCheck);
    this.#disconnect();
  }

  /** @param {string} name Two labs on one host have a room each. */
  #name(name) {
    return this.#root.pathname + name;
  }

  /** @param {RoomRecord} record */
  #run(record) {
    this.#disconnect();
    this.record = record;
    writeStored("runsVote", true);
    writeLocal(this.#name("tab"), this.#tab);
    if (isExpired(record)) this.problem = "This room has ended.";
    else this.#connect(record);
  }

  #release() {
    this.#disconnect();
    this.record = null;
    writeStored("runsVote", false);
    this.#onChange();
  }

  /** @param {RoomRecord} record */
  #connect(record) {
    this.#socket = new RoomSocket(new URL(`vote/${record.code}/lecturer`, this.#root), {
      greeting: () => {
        // A laptop that wakes the next day must not bring its room back.
        if (isExpired(record)) return { key: record.key, end: true };
        const round = record.rounds.at(-1);
        return { key: record.key, round: round?.state, ballots: round?.ballots ?? {} };
      },
      onView: (/** @type {LecturerView} */ view) => this.#receive(record, view),
      onLost: (reason, isFinal) => this.#lose(record, reason, isFinal),
    });
  }

  #disconnect() {
    this.#socket?.close();
    this.#socket = null;
    this.server = "";
    this.problem = "";
    this.phones = 0;
  }

  /**
   * @param {RoomRecord} record
   * @param {LecturerView} view
   */
  #receive(record, { server, phones, rounds }) {
    Object.assign(this, { server, phones, problem: "" });
    for (const { id, ballots } of rounds) {
      const round = record.rounds.findLast(({ state }) => state.id === id);
      if (!round) continue;
      const hasNewBallots = countBallots(round, ballots);
      if (hasNewBallots) record.lastUsed = Date.now();
      if (hasNewBallots || !round.isAccepted) this.#saveSoon();
      round.isAccepted = true;
    }
    this.#onChange();
  }

  /**
   * @param {RoomRecord} record
   * @param {string} reason
   * @param {boolean} isFinal
   */
  #lose(record, reason, isFinal) {
    // A page that Back has restored was not listening when another tab took over.
    if ((readLocal(this.#name("tab")) ?? this.#tab) !== this.#tab) {
      this.#release();
      return;
    }
    if (isFinal) this.#disconnect();
    const newest = record.rounds.at(-1);
    if (isFinal && newest && !newest.isAccepted) {
      // The question was refused, and the room goes on without it.
      record.rounds.pop();
      this.refused = { questionId: newest.questionId, reason };
      this.#save();
      this.#connect(record);
    } else {
      Object.assign(this, { server: "", problem: reason });
    }
    this.#onChange();
  }

  /** When a replica comes back, the proxy sends it new phones of its rooms. So follow them there. */
  async #checkRoute() {
    if (!this.record || !this.server) return;
    try {
      const address = new URL(`vote/${this.record.code}/server`, this.#root);
      const response = await request(address, { signal: AbortSignal.timeout(ROUTE_CHECK_MS) });
      const { server } = await transfer(response.json());
      if (this.server && server !== this.server) this.#socket?.reconnect();
    } catch (error) {
      if (!(error instanceof NetworkError)) throw error;
      this.#socket?.send({}); // If this gets no answer either, the panel says so.
    }
  }

  #publish() {
    if (!this.record) return;
    if (this.#socket) this.record.lastUsed = Date.now();
    this.#save();
    this.#socket?.send({ round: this.record.rounds.at(-1)?.state });
    this.#onChange();
  }

  #saveSoon() {
    if (!this.#isSaveDue) setTimeout(() => this.#save(), SAVE_MS);
    this.#isSaveDue = true;
  }

  #save() {
    this.#isSaveDue = false;
    if (this.record) writeLocal(this.#name("room"), this.record);
  }
}
