// A step's question on the projector, and as the vote gets it.
import { element } from "../common/dom.js";
import { shortHash } from "../common/hash.js";
import { choiceLetter } from "./link.js";

/** @import { Question, Step } from "../types.js" */
/** @import { VotePanel } from "../voting/vote_panel.js" */

/**
 * @param {Omit<Question, "id">} question
 * @param {number} [stepIndex] Tells apart two steps that ask the same.
 * @returns {Question}
 */
export function identified(question, stepIndex = 0) {
  const { text, choices, link } = question;
  return { ...question, id: shortHash(JSON.stringify([stepIndex, text, choices, link])) };
}

/**
 * Put a vote's button in a page's header, and its panel beside the page.
 * @param {HTMLElement} node The page's root.
 * @param {VotePanel} vote
 */
export function placeVote(node, vote) {
  node.querySelector(".ml-tools")?.prepend(vote.button);
  node.querySelector(".ml-head")?.after(vote.node);
}

/**
 * The question with its lettered choices. The right one is marked only once it is revealed.
 * @param {Step} step
 * @param {{ isRevealed: boolean }} state
 */
export function questionBar({ question, choices, answer }, { isRevealed }) {
  const items = choices.map((choice, index) => {
    const isRight = isRevealed && index === answer;
    const letter = element("b", {}, `${choiceLetter(index)} `);
    return element("li", { "data-right": isRight }, letter, choice, isRight && " ✓");
  });
  return element("div.ml-question", {}, [
    element("p.ml-prose", {}, question),
    element("ul.ml-choices", {}, items),
  ]);
}
