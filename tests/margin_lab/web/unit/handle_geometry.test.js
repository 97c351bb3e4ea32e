import assert from "node:assert/strict";
import { test } from "node:test";
import { handlesOf } from "#web/handles/handle_geometry.js";
import { addRegion, canAddRegion } from "#web/handles/noise_regions.js";
import { snap } from "#web/handles/values.js";
import { parseRows, Settings } from "#web/state/settings.js";
import { BOUNDARIES, CONTROL_NAMES, SPEC } from "./example_spec.js";
import { forSeeds } from "./random.js";

/** @import { NumberControl, Point, Values } from "#web/types.js" */
/** @import { Random } from "./random.js" */

const ROUNDING = 1e-9;
/** Half of the step of the example's sliders. */
const HALF_STEP = 0.005 + ROUNDING;

/** @param {Values} values */
function settingsWith(values) {
  const settings = new Settings(SPEC, { persistent: false });
  settings.change(values);
  return settings;
}

/**
 * @param {Settings} settings
 * @param {string} id
 */
function handleById(settings, id) {
  const handle = handlesOf(settings, CONTROL_NAMES).find((one) => one.id === id);
  assert.ok(handle, id);
  return handle;
}

/**
 * @param {Settings} settings
 * @param {string} id
 * @param {Point} point
 */
function dragTo(settings, id, point) {
  const { move } = handleById(settings, id);
  assert.ok(move);
  settings.change(move(...point));
}

/**
 * Drag, add or remove something. A drag often ends on the map's edge or on an axis.
 * @param {Settings} settings
 * @param {Random} random
 */
function randomGesture(settings, random) {
  const coordinate = () => (random.chance(0.3) ? random.choice([-1, 0, 1]) : random.uniform(-1, 1));
  const { move, add, remove } = random.choice(handlesOf(settings, CONTROL_NAMES));
  if (random.chance(0.1) && canAddRegion(settings)) {
    settings.change(addRegion(settings, [coordinate(), coordinate()]));
  } else if (add) settings.change(add());
  else if (remove && random.chance(0.2)) settings.change(remove());
  else if (move) settings.change(move(coordinate(), coordinate()));
}

/**
 * @param {NumberControl} control
 * @param {number} value
 */
function assertAllowed({ name, low, high, step }, value) {
  assert.ok(low <= value && value <= high, `${name} = ${value} is out of range`);
  assert.ok(Math.abs(value / step - Math.round(value / step)) < ROUNDING, `${name} = ${value}`);
  assert.match(String(value), /^-?\d+(\.\d\d?)?$/);
}

/**
 * The implicit equation of each boundary, which is 0 on it.
 * @type {Record<string, (get: (name: string) => number, x: number, y: number) => number>}
 */
const EQUATIONS = {
  line: (get, x, y) => y - get("line_offset") - get("line_slope") * x,
  wave: (get, x, y) => y - get("wave_amplitude") * Math.sin(Math.PI * get("wave_frequency") * x),
  circle: (get, x, y) => x ** 2 + y ** 2 - get("circle_radius") ** 2,
  corner: (get, x, y) => Math.max(x - get("corner_x1"), y - get("corner_x2")),
  checker: (get, x, y) => (x - get("checker_x1")) * (y - get("checker_x2")),
};

test("snap gives the nearest allowed value, as a scan of all of them does", () =>
  forSeeds(300, (random) => {
    const step = random.choice([0.01, 0.05, 0.25]);
    const value = random.uniform(-2, 3);
    const allowed = Array.from({ length: Math.round(3 / step) + 1 }, (_, k) => -1 + k * step);
    allowed.sort((a, b) => Math.abs(a - value) - Math.abs(b - value));
    assert.ok(Math.abs(snap({ low: -1, high: 2, step }, value) - allowed[0]) < ROUNDING);
    assert.ok(Object.is(snap({ low: -1, high: 1, step }, -step / 3), 0));
  }));

test("no sequence of gestures gives a value that the server would refuse", () =>
  forSeeds(120, (random) => {
    const settings = settingsWith({ boundary: random.choice([...BOUNDARIES, "spline", "spline"]) });
    for (let step = 0; step < 40; step++) {
      randomGesture(settings, random);
      for (const control of Object.values(SPEC.controls)) {
        const text = settings.value(control.name);
        if (control.kind === "Number") assertAllowed(control, Number(text));
        if (control.kind !== "Rows") continue;
        const rows = parseRows(text);
        assert.ok(control.fewest <= rows.length && rows.length <= control.most);
        for (const row of rows) {
          assert.equal(row.length, control.parts.length);
          for (const [column, part] of control.parts.entries()) assertAllowed(part, row[column]);
        }
      }
      const xs = settings.rows("spline").map(([x]) => x);
      assert.ok(xs.every((x, index) => index === 0 || xs[index - 1] < x));
      const ids = handlesOf(settings, CONTROL_NAMES).map((handle) => handle.id);
      assert.equal(new Set(ids).size, ids.length);
    }
  }));

test("a boundary's handles lie on the boundary and on the map", () =>
  forSeeds(200, (random) => {
    const [boundary, equation] = random.choice(Object.entries(EQUATIONS));
    const settings = settingsWith({ boundary });
    for (let step = 0; step < 10; step++) {
      randomGesture(settings, random);
      for (const { id, x, y } of handlesOf(settings, ["boundary"])) {
        const residual = equation((name) => Number(settings.value(name)), x, y);
        assert.ok(Math.abs(residual) < ROUNDING, id);
        assert.ok(Math.abs(x) <= 1 && Math.abs(y) <= 1, id);
      }
    }
  }));

test("a handle that is dropped where it lies stays there", () =>
  forSeeds(200, (random) => {
    const settings = settingsWith({ boundary: random.choice(BOUNDARIES) });
    for (let step = 0; step < 15; step++) randomGesture(settings, random);
    for (const { id, x, y, move } of handlesOf(settings, ["boundary", "noise"])) {
      for (const [name, value] of Object.entries(move?.(x, y) ?? {})) {
        if (name !== "cut") assert.equal(value, settings.value(name), id);
      }
    }
  }));

test("a dragged boundary passes through the pointer, to within its sliders' steps", () =>
  forSeeds(200, (random) => {
    const [boundary, equation] = random.choice(Object.entries(EQUATIONS));
    const settings = settingsWith({ boundary });
    const x = random.uniform(0.25, 0.6);
    const y = random.uniform(0.1, 0.6);
    dragTo(settings, random.choice(handlesOf(settings, ["boundary"])).id, [x, y]);
    const residual = equation((name) => Number(settings.value(name)), x, y);
    assert.ok(Math.abs(residual) < 2 * HALF_STEP, `${boundary}: ${residual}`);
  }));

test("a region follows its handles, takes the cross-section along, and keeps typed numbers", () =>
  forSeeds(100, (random) => {
    const other = [0.111, 0.222, 0.333, 0.444, 5];
    const settings = settingsWith({ noise: `${other}_0,0,0.3,0.6789,4` });
    const x = random.uniform(-1, 1);
    const y = random.uniform(-1, 1);
    dragTo(settings, "noise-2", [x, y]);
    const centre = handleById(settings, "noise-2");
    assert.ok(Math.abs(centre.x - x) <= HALF_STEP && Math.abs(centre.y - y) <= HALF_STEP);
    assert.equal(handleById(settings, "cut").x, centre.x);

    const angle = random.uniform(0, 2 * Math.PI);
    dragTo(settings, "rim-2", [centre.x + 0.5 * Math.cos(angle), centre.y + 0.5 * Math.sin(angle)]);
    assert.deepEqual(settings.rows("noise"), [other, [centre.x, centre.y, 0.5, 0.6789, 4]]);
    assert.ok(Math.abs(handleById(settings, "rim-2").x) <= 1);
  }));

test("a point that is added at a + lies there, and removing it restores the spline", () => {
  for (const { x, y, add, row } of handlesOf(settingsWith({ boundary: "spline" }), ["boundary"])) {
    if (!add || !row) continue;
    const settings = settingsWith({ boundary: "spline", ...add() });
    const added = handleById(settings, `spline-${row.index + 1}`);
    assert.ok(Math.abs(added.x - x) <= HALF_STEP && Math.abs(added.y - y) <= HALF_STEP);
    assert.deepEqual(added.remove?.(), { spline: SPEC.controls.spline.default });
  }
});

test("only the controls that are offered have handles", () => {
  const settings = settingsWith({ noise: "0,0,0.3,0.6,4" });
  /** @param {string[]} offered */
  const ids = (offered) => handlesOf(settings, offered).map((handle) => handle.id);
  assert.deepEqual(ids(["gamma"]), []);
  assert.deepEqual(ids(["noise", "cut"]), ["cut", "rim-1", "noise-1"]);
  settings.change({ boundary: "formula" });
  assert.deepEqual(ids(["boundary"]), []);
});
