import assert from "node:assert/strict";
import { test } from "node:test";
import {
  RECONNECT_MS,
  SILENCE_AFTER_STOP_MS,
  SILENCE_MS,
  StudyClient,
} from "#web/requests/study_client.js";
import { FakeBrowser } from "./fake_browser.js";
import { forSeeds } from "./random.js";

/** @import { Frame, StudyUpdate } from "#web/types.js" */

/** @param {StudyUpdate} update */
const line = (update) => `${JSON.stringify(update)}\n`;
const RUNNING = line({ study: { state: "running", done: 0.5 }, charts: [] });

/** @param {() => unknown} [draw] */
function setUp(draw) {
  const browser = new FakeBrowser();
  /** @type {Frame[]} */
  const drawn = [];
  const counts = {
    ends: 0,
    get reconnects() {
      return browser.requests.filter(({ method }) => method === "POST").length - 1;
    },
  };
  const client = new StudyClient("study/example", "T", {
    onFrame: async (frame) => {
      await draw?.();
      drawn.push(frame);
    },
    onStatus: () => {},
    onEnd: () => counts.ends++,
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

test("a study asks for the only type that jupyter-server-proxy passes on as it comes", () => {
  const { browser, client } = setUp();
  client.follow("n=1");
  assert.equal(browser.lastRequest.headers.get("Accept"), "text/event-stream");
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

test("a silent stream is opened again, but not one with a heartbeat or a slow line", async () => {
  const { browser, client, drawn, counts } = setUp();
  client.follow("n=1");
  for (const bytes of ["\n", RUNNING.slice(0, 9), RUNNING.slice(9), "\n"]) {
    await browser.lastRequest.send(bytes);
    await browser.advance(SILENCE_MS - 1);
  }
  assert.deepEqual([client.isReconnecting, counts.reconnects], [false, 0]);
  await browser.advance(1 + RECONNECT_MS);
  assert.ok(browser.requests[0].wasAborted);
  assert.deepEqual([client.isReconnecting, counts.reconnects], [true, 1]);
  await browser.advance(SILENCE_MS + RECONNECT_MS); // Not even the headers come.
  await browser.lastRequest.send(RUNNING);
  assert.deepEqual([client.isReconnecting, counts.reconnects, drawn.length], [false, 2, 2]);
});

test("a picture that is slow to draw is not taken for silence", async () => {
  const { browser, client } = setUp(() => new Promise(() => {}));
  client.follow("n=1");
  await browser.lastRequest.send(RUNNING);
  await browser.advance(10 * SILENCE_MS);
  assert.ok(browser.requests[0].isOpen);
});

test("Stop works on a dead connection, and nothing starts the study again", async () => {
  for (const trouble of ["silent", "unreachable", "reconnecting"]) {
    const { browser, client, counts } = setUp();
    client.follow("n=1");
    await browser.lastRequest.send(RUNNING);
    if (trouble === "reconnecting") await browser.lastRequest.fail();
    client.stop();
    if (trouble === "unreachable") await browser.lastRequest.fail();
    if (trouble === "silent") {
      assert.ok(client.isStopping);
      await browser.advance(SILENCE_AFTER_STOP_MS);
    }
    assert.deepEqual([client.status.state, client.status.done], ["stopped", 0.5]);
    await browser.advance(10 * SILENCE_MS);
    assert.deepEqual([client.isStreaming, counts.reconnects], [false, 0]);
  }
});

test("a picture stays until a server that lost its results has caught up", async () => {
  const { browser, client, drawn } = setUp();
  client.noteFrame({ study: { state: "stopped", done: 0.28 } });
  client.follow("n=1");
  assert.equal(client.shareLost, 0);
  await browser.lastRequest.send(line({ study: { state: "waiting", done: 0 } }));
  await browser.lastRequest.send(line({ study: { state: "running", done: 0.1 }, charts: [] }));
  assert.deepEqual([client.shareLost, client.shareShown, drawn.length], [0.28, 0.28, 0]);
  await browser.lastRequest.send(RUNNING);
  assert.deepEqual([client.shareLost, client.shareShown, drawn.length], [0, 0.5, 1]);
});

test("results count as lost only if the same study now has fewer", async () => {
  for (const isSameStudy of [true, false]) {
    const { client } = setUp();
    client.noteFrame({ study: { state: "finished", done: 1 } });
    client.noteChange({ isSameStudy });
    client.noteFrame({ study: { state: "idle", done: 0 } });
    assert.equal(client.shareLost, isSameStudy ? 1 : 0);
  }
  const { browser, client } = setUp();
  client.noteFrame({ study: { state: "stopped", done: 0.28 } });
  client.follow("n=1");
  await browser.lastRequest.send(line({ study: { state: "stopped", done: 0, note: "Failed." } }));
  assert.equal(client.shareLost, 0);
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
