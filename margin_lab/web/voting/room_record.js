// The lecturer's record of a room: its key, and every vote with its tally.
import { choiceLetter } from "../lecture/link.js";
import { randomId } from "./names.js";

/** @import { Question } from "../types.js" */
/** @import { Ballots, RoomRecord, Round } from "./types.js" */

/** `IDLE_HOURS` in margin_lab/voting/limits.py. */
const IDLE_MS = 4 * 3600 * 1000;
const CSV_COLUMNS = ["question", "text", "vote", "letter", "choice", "votes", "is_right"];
/** By this mark, Excel reads the file as UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";

/** @param {RoomRecord} record */
export function isExpired(record) {
  return Date.now() - record.lastUsed > IDLE_MS;
}

/**
 * Start a vote, which ends the one before it.
 * @param {RoomRecord} record
 * @param {Question} question
 */
export function addRound({ rounds }, { id, text, html = "", choices }) {
  for (const round of rounds) round.state.is_open = false;
  // The server reports the ballots of two rounds, and the counts are enough for the older ones.
  for (const round of rounds.filter((one) => one.isAccepted).slice(0, -1)) round.ballots = null;
  rounds.push({
    state: { id: randomId(), question: { text, html, choices }, is_open: true, solution: null },
    questionId: id,
    counts: choices.map(() => 0),
    ballots: {},
    isAccepted: false,
    isTallyShown: false,
    answer: null,
  });
}

/**
 * Count these ballots. One that is known already, or older than its voter's newest, is left out.
 * @param {Round} round
 * @param {Ballots} arrived
 * @returns {boolean} Whether any was new.
 */
export function countBallots({ ballots, counts }, arrived) {
  if (!ballots) return false;
  let isChanged = false;
  for (const [voter, [choice, sequence]] of Object.entries(arrived)) {
    const earlier = ballots[voter];
    if (earlier && earlier[1] >= sequence) continue;
    if (earlier) counts[earlier[0]]--;
    counts[choice]++;
    ballots[voter] = [choice, sequence];
    isChanged = true;
  }
  return isChanged;
}

/** @param {Round} round */
export function totalOf({ counts }) {
  return counts.reduce((sum, count) => sum + count, 0);
}

/**
 * A spreadsheet would run text that starts like a formula, so that gets an apostrophe first.
 * @param {string} text
 */
function csvText(text) {
  const inert = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/.test(text) ? `'${text}` : text;
  return `"${inert.replaceAll('"', '""')}"`;
}

/**
 * A row for each choice in each vote. Questions and their votes are numbered from 1, as asked.
 * @param {Round[]} rounds
 */
export function talliesAsCsv(rounds) {
  const questionIds = [...new Set(rounds.map((round) => round.questionId))];
  const rows = questionIds.flatMap((id, questionIndex) => {
    const votes = rounds.filter((round) => round.questionId === id);
    const answer = votes.find((round) => round.answer !== null)?.answer ?? null;
    return votes.flatMap(({ state: { question }, counts }, voteIndex) =>
      question.choices.map((label, choice) => [
        questionIndex + 1,
        csvText(question.text),
        voteIndex + 1,
        choiceLetter(choice),
        csvText(label),
        counts[choice],
        answer === null ? "" : choice === answer,
      ]),
    );
  });
  return BYTE_ORDER_MARK + [CSV_COLUMNS, ...rows].map((row) => `${row.join(",")}\r\n`).join("");
}
