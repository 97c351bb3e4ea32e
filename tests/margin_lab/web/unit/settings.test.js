import assert from "node:assert/strict";
import { test } from "node:test";
import { parseNumber } from "#web/common/numbers.js";
import { decodeQuery, encodeQuery } from "#web/common/query.js";
import { formatRows, parseRows, Settings } from "#web/state/settings.js";
import { BOUNDARIES, SPEC } from "./example_spec.js";
import { FakeBrowser } from "./fake_browser.js";
import { forSeeds } from "./random.js";

/** @import { Random } from "./random.js" */

/** Few values each, so that a random walk often returns to an earlier one. */
const VALUES = {
  gamma: ["0.5", "1", "2"],
  n: ["100", "500", "2000"],
  boundary: BOUNDARIES.slice(0, 3),
  line_slope: ["0.5", "-1"],
  circle_radius: ["0.6", "0.2"],
  noise: ["none", "0,0.5,0.3,0.6,4"],
};

const fresh = () => new Settings(SPEC, { persistent: false });

/**
 * @param {Settings} settings
 * @param {Random} random
 */
function changeOneControl(settings, random) {
  const [name, values] = random.choice(Object.entries(VALUES));
  settings.change({ [name]: random.choice(values) });
}

/**
 * Do some of all that a user can do.
 * @param {Settings} settings
 * @param {Random} random
 */
function useAtRandom(settings, random) {
  for (let step = 0; step < 12; step++) {
    const draw = random.uniform();
    if (draw < 0.15) settings.openView(random.choice(SPEC.views).key);
    else if (draw < 0.3) settings.setComparing(random.chance(0.7));
    else changeOneControl(settings, random);
  }
}

test("the user's value comes before the view's default, and that before the control's", () => {
  const settings = fresh();
  assert.equal(settings.value("n"), "500");
  settings.openView("large");
  assert.equal(settings.value("n"), "2000");
  settings.change({ n: "100" });
  assert.equal(settings.value("n"), "100");
});

test("a link holds the chosen boundary's values only, and the others are remembered", () => {
  const settings = fresh();
  settings.change({ line_slope: "2", boundary: "circle" });
  assert.match(settings.query(), /circle_radius=0.6/);
  assert.doesNotMatch(settings.query(), /line_slope/);
  settings.change({ boundary: "line" });
  assert.match(settings.query(), /line_slope=2/);
});

test("a view's own default is not a difference between A and B", () => {
  const settings = fresh();
  settings.setComparing(true);
  settings.change({ gamma: "2" });
  settings.openView("large");
  const differences = Object.keys(decodeQuery(settings.query())).filter((name) =>
    name.startsWith("a."),
  );
  assert.deepEqual(differences, ["a.gamma"]);
});

test("a study suspends a comparison, and its link does not end it", () => {
  const settings = fresh();
  settings.setComparing(true);
  settings.change({ gamma: "2" });
  settings.openView("race");
  assert.doesNotMatch(settings.query(), /pin|a\.gamma/);
  settings.adoptLink(settings.query());
  settings.openView("plain");
  assert.match(settings.query(), /pin=1&a\.gamma=1$/);
});

test("opening a link of defaults leaves other views their own", () => {
  const settings = fresh();
  settings.adoptLink(fresh().query());
  settings.openView("large");
  assert.equal(settings.value("n"), "2000");
});

test("setting A stays as it was kept, however B moves", () =>
  forSeeds(300, (random) => {
    const settings = fresh();
    for (let step = 0; step < 4; step++) changeOneControl(settings, random);
    const kept = decodeQuery(settings.query());
    settings.setComparing(true);
    for (let step = 0; step < 10; step++) {
      changeOneControl(settings, random);
      const link = decodeQuery(settings.query());
      for (const [name, value] of Object.entries(kept)) {
        assert.equal(link[`a.${name}`] ?? link[name], value, name);
        assert.notEqual(link[`a.${name}`], link[name]);
      }
    }
  }));

test("anyone who opens a link gets the same link, whatever they had set before", () =>
  forSeeds(1000, (random) => {
    const sender = fresh();
    const receiver = fresh();
    useAtRandom(sender, random);
    useAtRandom(receiver, random);
    receiver.adoptLink(sender.query());
    assert.equal(receiver.query(), sender.query());
  }));

test("persistent settings outlast a reload, and others neither read nor write them", () =>
  forSeeds(50, (random) => {
    new FakeBrowser();
    const settings = new Settings(SPEC, { persistent: true });
    const initial = settings.query();
    useAtRandom(settings, random);
    const onStage = fresh();
    assert.equal(onStage.query(), initial);
    useAtRandom(onStage, random);
    assert.equal(new Settings(SPEC, { persistent: true }).query(), settings.query());
  }));

test("settings work when the browser refuses storage", () => {
  Object.defineProperty(globalThis, "sessionStorage", {
    configurable: true,
    get() {
      throw new Error("Access is denied.");
    },
  });
  const settings = new Settings(SPEC, { persistent: true });
  settings.change({ n: "100" });
  assert.equal(settings.value("n"), "100");
});

test("rows and queries read back as they were written", () =>
  forSeeds(200, (random) => {
    const row = () => [random.uniform(-1, 1), random.uniform(-1e-8, 1e-8)];
    const rows = Array.from({ length: random.choice([0, 1, 3]) }, row);
    assert.deepEqual(parseRows(formatRows(rows)), rows);
    const pieces = ["η", "+", " ", "&", "=", ",", "%2C", "%", "#", "?", "\n", "x1"];
    const parts = { eta: Array.from({ length: 8 }, () => random.choice(pieces)).join("") };
    assert.deepEqual(decodeQuery(encodeQuery(parts)), parts);
  }));

test("typed numbers may have a comma, spaces or a true minus sign, and must be in range", () => {
  const count = { low: 0, high: 10_000, whole: true };
  const slope = { low: -3, high: 3, whole: false };
  assert.equal(parseNumber(count, "1,234"), 1234);
  assert.equal(parseNumber(count, "1 234"), 1234);
  assert.equal(parseNumber(slope, "1,234"), 1.234);
  assert.equal(parseNumber(slope, "−0.5"), -0.5);
  for (const typed of ["", " ", "1,5", "-1", "10001", "many", "Infinity"]) {
    assert.equal(parseNumber(count, typed), null, typed);
  }
});
