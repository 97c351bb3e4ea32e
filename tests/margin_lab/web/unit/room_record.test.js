import assert from "node:assert/strict";
import { test } from "node:test";
import { countBallots, talliesAsCsv } from "#web/voting/room_record.js";
import { forSeeds } from "./random.js";

/** @import { Ballots, Round } from "#web/voting/types.js" */

/**
 * @param {string} text
 * @param {string[]} choices
 * @returns {Round}
 */
function roundOf(text, choices) {
  return {
    state: { id: "", question: { text, html: "", choices }, is_open: true, solution: null },
    questionId: text,
    counts: choices.map(() => 0),
    ballots: {},
    isAccepted: true,
    isTallyShown: false,
    answer: null,
  };
}

test("each voter's last choice counts once, in whatever order and however often ballots come", () =>
  forSeeds(50, (random) => {
    const choices = [0, 1, 2];
    const expected = [0, 0, 0];
    /** @type {[order: number, ballots: Ballots][]} */
    const messages = [];
    for (let voter = 0; voter < 20; voter++) {
      const history = Array.from({ length: random.choice([1, 2, 4]) }, () =>
        random.choice(choices),
      );
      expected[history[history.length - 1]]++;
      for (const [index, choice] of history.entries()) {
        do messages.push([random.uniform(), { [`voter ${voter}`]: [choice, index + 1] }]);
        while (random.chance(0.3));
      }
    }
    const round = roundOf("Which?", ["a", "b", "c"]);
    for (const [, ballots] of messages.sort(([a], [b]) => a - b)) countBallots(round, ballots);
    assert.deepEqual(round.counts, expected);
  }));

test("the CSV groups a question's votes, and none of its cells starts a formula", () => {
  const first = () => roundOf('=1+1,"x"', [" +1", "-1"]);
  const rounds = [first(), roundOf("η?", ["@a", "b=c"]), { ...first(), counts: [3, 4], answer: 1 }];
  assert.deepEqual(talliesAsCsv(rounds).split("\r\n").slice(1), [
    `1,"'=1+1,""x""",1,A,"' +1",0,false`,
    `1,"'=1+1,""x""",1,B,"'-1",0,true`,
    `1,"'=1+1,""x""",2,A,"' +1",3,false`,
    `1,"'=1+1,""x""",2,B,"'-1",4,true`,
    `2,"η?",1,A,"'@a",0,`,
    `2,"η?",1,B,"b=c",0,`,
    "",
  ]);
});
