import assert from "node:assert/strict";
import { test } from "node:test";
import { judge } from "#web/lessons/typed_answer.js";

test("a number is read however people write it", () => {
  const typed = [
    "0.444",
    " .444 ",
    "0,444",
    "4/9",
    "4 / 9",
    "44.4%",
    "44,4 %",
    "4.44E-1",
    "= 0.444",
  ];
  for (const text of [...typed, "4,44e−1", "4.44×10^-1", "4.44*10^(-1)", "4.44×10⁻¹", "0,8/1,8"]) {
    assert.equal(judge(text, { answer: 4 / 9, tolerance: 0.001 }), "right", text);
  }
  for (const text of ["12,500", "12 500", "12.500", "12,500.0", "12.500,0", "12'500", "1.25e4"]) {
    assert.equal(judge(text, { answer: 12_500, tolerance: 1 }), "right", text);
  }
  for (const text of ["−½", "-1/2", "1/-2", "-0,5"]) {
    assert.equal(judge(text, { answer: -0.5, tolerance: 0.001 }), "right", text);
  }
  assert.equal(judge("10^-3", { answer: 0.001, tolerance: 1e-6 }), "right");
});

test("the tolerance includes its ends and no more", () => {
  const variant = { answer: 0.3, tolerance: 0.1 };
  const verdicts = ["0.2", "0.4", "0.1999", "0.4001", "30"].map((text) => judge(text, variant));
  assert.deepEqual(verdicts, ["right", "right", "wrong", "wrong", "wrong"]);
  assert.equal(judge("0,300", { answer: 300, tolerance: 1 }), "wrong");
});

test("what is not one number gets no verdict", () => {
  const typed = [
    "",
    " ",
    "%",
    "abc",
    "1/0",
    "1/",
    "1/2/3",
    "0x10",
    "Infinity",
    "1,2,3",
    "1 1/2",
    "1½",
  ];
  for (const text of [...typed, "0.3 0.4", "1 2", "2²", "1e999"]) {
    assert.equal(judge(text, { answer: 0, tolerance: 1 }), "unreadable", text);
  }
});
