import assert from "node:assert/strict";
import { test } from "node:test";
import { RECONNECT_MS, StudyClient } from "#web/requests/study_client.js";
import { FakeBrowser } from "./fake_browser.js";
import { forSeeds } from "./random.js";

/** @import { Frame, StudyUpdate } from "#web/types.js" */

/** @param {StudyUpdate} update */
const line = (update) => `${JSON.stringify(update)}\n`;
const RUNNING = line({ study: { state: "running", done: 0.5 }, charts: [] });

/** @param {() => void} [draw] */
function setUp(draw) {
  const browser = new FakeBrowser();
  /** @type {Frame[]} */
  const drawn = [];
  const counts = { ends: 0, reconnects: 0 };
  const client = new StudyClient("study/example", "T", {
    onFrame: async (frame) => {
      draw?.();
      drawn.push(frame);
    },
    onStatus: () => {},
    onEnd: () => counts.ends++,
    onReconnect: () => counts.reconnects++,
  });
  const sent = () => browser.requests.map(({ method, query }) => `${method} ${query}`);
  return { browser, client, drawn, counts, sent };
}

test("every picture is drawn in order, wherever the stream's bytes are cut", () =>
  forSeeds(30, async (random) => {
    const { browser, client, drawn, counts } = setUp();
    const following = client.follow("n=1");
    const bytes = new TextEncoder().encode(
      line({ study: { state: "waiting", place: 2 } }) +
        line({ study: { state: "running", done: 0.5 }, charts: [], sentence: "η ≈ ½" }) +
        "\n" +
        line({ study: { state: "finished", done: 1 }, charts: [], sentence: "γ → ∞" }),
    );
    for (let start = 0; start < bytes.length; ) {
      const end = start + Math.ceil(random.uniform(0, 20));
      await browser.lastRequest.send(bytes.slice(start, end));
      start = end;
    }
    await browser.lastRequest.end();
    await following;
    assert.deepEqual(
      drawn.map((frame) => frame.sentence),
      ["η ≈ ½", "γ → ∞"],
    );
    assert.deepEqual([client.status.state, client.isStreaming], ["finished", false]);
    assert.deepEqual(counts, { ends: 1, reconnects: 0 });
  }));

test("a second Run opens no second stream, and Stop withdraws the same ticket", () => {
  const { client, sent } = setUp();
  client.follow("n=1");
  client.follow("n=1");
  client.stop();
  assert.deepEqual(sent(), ["POST n=1&ticket=T", "DELETE n=1&ticket=T"]);
});

test("a stream that breaks off or ends early is reconnected, unless the view has closed", async () => {
  for (const ending of /** @type {const} */ (["fail", "end"])) {
    for (const closes of [false, true]) {
      const { browser, client, counts } = setUp();
      client.follow("n=1");
      await browser.lastRequest.send(RUNNING);
      await browser.lastRequest[ending]();
      if (closes) client.close();
      await browser.advance(RECONNECT_MS);
      assert.equal(counts.reconnects, closes ? 0 : 1);
    }
  }
});

test("a script error closes the stream, is passed on, and is not retried", async () => {
  const { browser, client, counts } = setUp(() => {
    throw new TypeError("A defect");
  });
  const rejected = assert.rejects(client.follow("n=1"), /A defect/);
  await browser.lastRequest.send(RUNNING);
  await browser.advance(100 * RECONNECT_MS);
  await rejected;
  assert.ok(browser.lastRequest.wasAborted);
  assert.deepEqual([client.status.state, counts.reconnects], ["stopped", 0]);
});

test("a busy or refusing server stops the study and says why", async () => {
  for (const { body, status, note } of [
    { body: { busy: true }, status: 503, note: /busy. Press Run again/ },
    { body: { error: "No study here." }, status: 400, note: /No study here/ },
  ]) {
    const { browser, client, counts } = setUp();
    client.follow("n=1");
    await browser.lastRequest.answer(body, status);
    await browser.advance(RECONNECT_MS);
    assert.match(client.status.note ?? "", note);
    assert.deepEqual(counts, { ends: 1, reconnects: 0 });
  }
});

test("a change withdraws the study only if the new settings do not share it", async () => {
  for (const state of /** @type {const} */ (["idle", "running"])) {
    const { browser, client, sent } = setUp();
    client.follow("n=1");
    await browser.lastRequest.send(RUNNING);
    const stream = browser.lastRequest;
    client.noteChange({ isSameStudy: true });
    client.noteChange({ isSameStudy: state === "running" });
    assert.ok(stream.wasAborted);
    assert.equal(client.status.state, state);
    assert.equal(client.noteFrame({ study: { state } }), state === "running");
    assert.deepEqual(sent().slice(1), state === "idle" ? ["DELETE n=1&ticket=T"] : []);
  }
});
