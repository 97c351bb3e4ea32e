import assert from "node:assert/strict";
import { test } from "node:test";
import {
  DEBOUNCE_MS,
  FIRST_BACKOFF_MS,
  FIRST_QUEUED,
  FrameRequester,
  LONGEST_BACKOFF_MS,
  REST_QUEUED,
  TIMEOUT_MS,
} from "#web/requests/frame_requester.js";
import { FakeBrowser, flush } from "./fake_browser.js";
import { forSeeds } from "./random.js";

/** @import { Arrival } from "#web/requests/frame_requester.js" */

/** @typedef {{ link?: string, refusal?: string, charts?: unknown[] }} TestFrame */

const HOUR_MS = 3_600_000;
/** The longest wait between two attempts, with its jitter. */
const LONGEST_WAIT_MS = 1.5 * LONGEST_BACKOFF_MS;

/** @param {{ drafts?: number, draw?: (frame: TestFrame) => unknown }} [options] */
function setUp({ drafts = 1, draw } = {}) {
  const browser = new FakeBrowser();
  /** @type {(TestFrame & Arrival)[]} */
  const shown = [];
  /** @type {unknown[]} */
  const errors = [];
  const connection = { message: "" };
  /** @type {FrameRequester<TestFrame>} */
  const frames = new FrameRequester("frame/example", {
    countDrafts: () => drafts,
    onFrame: (frame, arrival) => {
      shown.push({ ...frame, ...arrival });
      return draw?.(frame);
    },
    onConnection: (message) => {
      connection.message = message;
    },
    onError: (error) => errors.push(error),
  });
  /** Answer the last request with a frame that tells what was asked for. */
  const answer = () => browser.lastRequest.answer({ link: browser.lastRequest.query, charts: [1] });
  const queries = () => browser.requests.map((request) => request.query);
  return { browser, frames, shown, errors, connection, answer, queries };
}

test("later drafts and the full frame wait until the settings stop changing", async () => {
  const { browser, frames, shown, answer, queries } = setUp({ drafts: 2 });
  frames.request("n=1");
  await answer();
  await browser.advance(DEBOUNCE_MS - 1);
  assert.deepEqual(queries(), ["n=1&draft=0"]);
  await browser.advance(1);
  await answer();
  assert.ok(frames.isPending);
  await answer();
  assert.deepEqual(queries(), ["n=1&draft=0", "n=1&draft=1", "n=1"]);
  assert.deepEqual(
    shown.map((frame) => frame.isFull),
    [false, false, true],
  );
  assert.ok(!frames.isPending);
});

test("a queued frame is announced, and asked for again with the time that it has waited", async () => {
  const { browser, frames, shown, connection, answer, queries } = setUp();
  frames.request("n=1");
  await browser.advance(DEBOUNCE_MS);
  await browser.lastRequest.answer({ waited: 1.5, queued: true }, 202);
  assert.equal(connection.message, FIRST_QUEUED);
  assert.deepEqual(shown, []);
  await answer();
  assert.equal(connection.message, "");
  await browser.lastRequest.answer({ waited: 2, queued: false }, 202);
  assert.equal(connection.message, "");
  await browser.lastRequest.answer({ waited: 3, queued: true }, 202);
  assert.equal(connection.message, REST_QUEUED);
  frames.request("n=2");
  assert.deepEqual(queries(), ["n=1&draft=0", "n=1&draft=0", "n=1", "n=1", "n=1", "n=2&draft=0"]);
  assert.deepEqual(
    browser.requests.map(({ headers }) => headers.get("X-Margin-Lab-Waited")),
    ["0", "1.5", String(DEBOUNCE_MS / 1000), "2", "3", "0"],
  );
  frames.cancel();
  assert.equal(connection.message, "");
});

test("a drag shows the frame in flight, and then skips to the newest settings", async () => {
  const { frames, shown, answer, queries } = setUp();
  for (const query of ["n=1", "n=2", "n=3"]) frames.request(query);
  await answer();
  assert.deepEqual(queries(), ["n=1&draft=0", "n=3&draft=0"]);
  assert.equal(shown[0].isNewest, false);
});

test("a slow draft of old settings is aborted when the drag stops", async () => {
  const { browser, frames, connection, queries } = setUp();
  frames.request("n=1");
  frames.request("n=2");
  await browser.advance(DEBOUNCE_MS);
  assert.ok(browser.requests[0].wasAborted);
  assert.deepEqual(queries(), ["n=1&draft=0", "n=2&draft=0"]);
  assert.equal(connection.message, "");
});

test("a change aborts a full frame at once", async () => {
  const { browser, frames, answer, queries } = setUp();
  frames.request("n=1");
  await answer();
  await browser.advance(DEBOUNCE_MS);
  frames.request("n=2");
  assert.ok(browser.requests[1].wasAborted);
  assert.deepEqual(queries(), ["n=1&draft=0", "n=1", "n=2&draft=0"]);
});

test("one request is enough with skipDrafts, or for a view without drafts", async () => {
  for (const { drafts, skipDrafts, expected } of [
    { drafts: 2, skipDrafts: true, expected: "n=1" },
    { drafts: 0, skipDrafts: false, expected: "n=1&draft=0" },
  ]) {
    const { browser, frames, shown, answer, queries } = setUp({ drafts });
    frames.request("n=1", { skipDrafts });
    await answer();
    await browser.advance(HOUR_MS);
    assert.deepEqual(queries(), [expected]);
    assert.ok(shown[0].isFull);
  }
});

test("a refusal is shown, and is not asked for again", async () => {
  const { browser, frames, shown } = setUp();
  frames.request("n=1");
  await browser.lastRequest.answer({ error: "n is too small." }, 400);
  await browser.advance(HOUR_MS);
  assert.deepEqual(shown, [{ refusal: "n is too small.", isNewest: true, isFull: true }]);
  assert.equal(browser.requests.length, 1);
});

test("every kind of network failure is explained and retried", async () => {
  /** @type {[(browser: FakeBrowser) => Promise<void>, RegExp][]} */
  const failures = [
    [(browser) => browser.lastRequest.fail(), /No answer/],
    [(browser) => browser.advance(TIMEOUT_MS), /No answer/],
    [(browser) => browser.lastRequest.answer({ busy: true }, 503), /busy/],
    [(browser) => browser.lastRequest.answer("<h1>Bad Gateway</h1>", 502), /No answer/],
    [(browser) => browser.lastRequest.answer({ message: "No upstream" }, 502), /No answer/],
    [(browser) => browser.lastRequest.answer('{"charts": ['), /No answer/],
  ];
  for (const [fail, message] of failures) {
    const { browser, frames, shown, errors, connection, answer } = setUp({ drafts: 0 });
    frames.request("n=1");
    await fail(browser);
    assert.match(connection.message, message);
    await browser.advance(LONGEST_WAIT_MS);
    await answer();
    assert.deepEqual([shown.length, connection.message, errors], [1, "", []]);
  }
});

test("a link that is too long for a proxy is refused, and not asked for again", async () => {
  for (const status of [413, 414, 431]) {
    const { browser, frames, shown, connection } = setUp();
    frames.request("n=1");
    await browser.lastRequest.answer("<h1>Request-URI Too Large</h1>", status);
    await browser.advance(HOUR_MS);
    assert.match(shown[0].refusal ?? "", /too long/);
    assert.deepEqual([browser.requests.length, connection.message], [1, ""]);
  }
});

test("the wait between attempts doubles up to its limit, and ends when the network is back", async () => {
  const { browser, frames } = setUp();
  frames.request("n=1");
  await browser.advance(DEBOUNCE_MS);
  for (let failures = 0; failures < 8; failures++) {
    const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** failures, LONGEST_BACKOFF_MS);
    await browser.lastRequest.fail();
    await browser.advance(0.5 * backoff - 1);
    assert.equal(browser.openRequests.length, 0);
    await browser.advance(backoff + 1);
    assert.equal(browser.openRequests.length, 1);
  }
  await browser.lastRequest.fail();
  browser.events.dispatchEvent(new Event("online"));
  assert.equal(browser.openRequests.length, 1);
});

test("a script error is reported once and not retried, and later settings still work", async () => {
  const defect = new TypeError("A defect");
  const throwing = () => {
    throw defect;
  };
  for (const draw of [throwing, async () => throwing()]) {
    const { browser, frames, errors, connection, answer } = setUp({ draw });
    frames.request("n=1");
    await answer();
    await browser.advance(HOUR_MS);
    assert.deepEqual([errors, browser.requests.length, connection.message], [[defect], 1, ""]);
    frames.request("n=2");
    assert.equal(browser.lastRequest.query, "n=2&draft=0");
  }
});

test("nothing is fetched or shown after close", async () => {
  const { browser, frames, shown } = setUp();
  frames.request("n=1");
  frames.close();
  browser.events.dispatchEvent(new Event("online"));
  await browser.advance(HOUR_MS);
  assert.deepEqual([browser.requests.length, browser.openRequests, shown], [1, [], []]);
});

test("under any timing, one request is open at most, and the newest full frame comes last", () =>
  forSeeds(100, async (random) => {
    Math.random = () => random.uniform(); // The jitter is seeded too.
    const drafts = random.choice([0, 1, 2]);
    const { browser, frames, shown, errors, connection, answer } = setUp({ drafts });
    /** @param {TestFrame} frame */
    const settingOf = (frame) => Number(new URLSearchParams(frame.link).get("n"));
    let newest = 0;
    frames.request("n=0");
    for (let step = 0; step < 40; step++) {
      const shownBefore = shown.length;
      const event = random.choice(["change", "change", "wait", "answer", "answer", "fail"]);
      if (event === "change") frames.request(`n=${++newest}`, { skipDrafts: random.chance(0.2) });
      else if (event === "wait") await browser.advance(random.uniform(0, 2 * DEBOUNCE_MS));
      else if (browser.lastRequest.isOpen) {
        await (event === "answer" ? answer() : browser.lastRequest.fail());
      }
      await flush();
      assert.ok(browser.openRequests.length <= 1);
      for (const frame of shown.slice(shownBefore)) {
        assert.equal(frame.isNewest, settingOf(frame) === newest);
      }
    }
    for (let stage = 0; stage <= drafts; stage++) {
      await browser.advance(LONGEST_WAIT_MS);
      if (browser.lastRequest.isOpen) await answer();
    }

    const last = shown[shown.length - 1];
    assert.deepEqual([settingOf(last), last.isFull, frames.isPending], [newest, true, false]);
    if (drafts > 0) assert.doesNotMatch(last.link ?? "", /draft/);
    const order = shown.map(settingOf);
    assert.ok(order.every((setting, index) => index === 0 || order[index - 1] <= setting));
    assert.deepEqual([errors, connection.message], [[], ""]);
  }));
