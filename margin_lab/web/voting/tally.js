// The tallies of a question as bars, with its votes side by side.
import { element } from "../common/dom.js";
import { choiceLetter } from "../lecture/link.js";
import { totalOf } from "./room_record.js";

/** @import { Round } from "./types.js" */

/**
 * A bar is the choice's share of its own vote, so votes of different sizes can be compared.
 * @param {Round} round
 * @param {number} choice
 */
function bar(round, choice) {
  const count = round.counts[choice];
  const percent = count && (100 * count) / totalOf(round);
  const fill = element("span.ml-bar");
  fill.style.width = `${percent}%`;
  const share = percent < 0.5 ? "<1" : Math.round(percent);
  const label = count > 0 && element("small", {}, ` (${share}%)`);
  return element("td", {}, fill, element("b", {}, String(count)), label);
}

/**
 * The newest two of a question's votes, in a column each.
 * @param {Round[]} rounds
 * @param {number | null} answer The choice to mark as right.
 */
export function tallyTable(rounds, answer) {
  const shown = rounds.slice(-2);
  const titles = shown.map((round) => element("th", {}, `Vote ${rounds.indexOf(round) + 1}`));
  const rows = shown[0].counts.map((_, choice) => {
    const isRight = choice === answer;
    const letter = element("th", { scope: "row" }, choiceLetter(choice), isRight && "✓");
    const bars = shown.map((round) => bar(round, choice));
    return element("tr", { className: isRight ? "ml-right" : "" }, letter, bars);
  });
  const head = shown.length > 1 && element("thead", {}, element("tr", {}, element("td"), titles));
  return element("table.ml-tally", { "aria-label": "Tally" }, head, element("tbody", {}, rows));
}
