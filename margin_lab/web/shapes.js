// Where the handles of a setting lie on the map, and what moving each one sets.
//
// A handle is {id, label, x, y} with any of: `move(x, y)`, `tap()` and `remove()`, which give new
// values; `row`, the region or point that it belongs to; `ring` or `upright`, a line to drag too.
import { clamp } from "./dom.js";
import { spellRows } from "./settings.js";

const GAP = 0.02;
const NEW_RADIUS = 0.3;

/** A number on a control's steps, within its range. */
function snapped({ low, high, step }, value) {
  return Number((Math.round(clamp(value, low, high) / step) * step).toFixed(6)) + 0;
}

const CROSS = (kind) => (get, set) => [
  {
    id: kind,
    label: `Move the ${kind}`,
    x: get(`${kind}_x1`),
    y: get(`${kind}_x2`),
    move: (x, y) => set({ [`${kind}_x1`]: x, [`${kind}_x2`]: y }),
  },
];

const BOUNDARY_HANDLES = {
  line(get, set) {
    const [slope, offset] = [get("line_slope"), get("line_offset")];
    // On the side where the line stays longer in the square, and never beyond its edge.
    const side = slope * offset > 0 ? -1 : 1;
    const x = side * Math.min(0.7, (0.9 + Math.abs(offset)) / Math.abs(slope));
    const turn = (u, v) => set({ line_slope: (v - offset) / (Math.abs(u) < GAP ? GAP * side : u) });
    const shift = (u, v) => set({ line_offset: v - slope * u });
    return [
      { id: "line-offset", label: "Move the line", x: 0, y: offset, move: shift },
      { id: "line-slope", label: "Turn the line", x, y: offset + slope * x, move: turn },
    ];
  },
  wave: (get, set) => [
    {
      id: "wave",
      label: "Move the wave's crest",
      x: 0.5 / get("wave_frequency"),
      y: get("wave_amplitude"),
      move: (x, y) => set({ wave_frequency: 0.5 / Math.max(x, GAP), wave_amplitude: y }),
    },
  ],
  circle(get, set) {
    const radius = get("circle_radius");
    const [x, y] = [radius * Math.SQRT1_2, radius * Math.SQRT1_2];
    const move = (u, v) => set({ circle_radius: Math.hypot(u, v) });
    return [{ id: "circle", label: "Resize the circle", x, y, move }];
  },
  corner: CROSS("corner"),
  checker: CROSS("checker"),
};

function splineHandles(settings) {
  const { parts, fewest, most } = settings.spec.controls.spline;
  const rows = settings.rows("spline");
  const put = (at, gone, ...points) => {
    const tidy = points.map((point) => point.map((value, axis) => snapped(parts[axis], value)));
    return { spline: spellRows(rows.toSpliced(at, gone, ...tidy)) };
  };
  const points = rows.map(([x, y], at) => {
    const others = rows.map((row) => row[0]);
    const low = Math.max(-1 - GAP, ...others.filter((other) => other < x)) + GAP;
    const high = Math.min(1 + GAP, ...others.filter((other) => other > x)) - GAP;
    return {
      id: `spline-${at + 1}`,
      label: `Move point ${at + 1} of the curve`,
      x,
      y,
      row: ["spline", at],
      move: (u, v) => put(at, 1, [low <= high ? clamp(u, low, high) : x, v]),
      remove: rows.length > fewest && (() => put(at, 1)),
    };
  });
  const ends = [[-1.2, rows[0][1]], ...rows, [1.2, rows.at(-1)[1]]];
  const adders = ends.slice(1).flatMap((right, at) => {
    const [x, y] = right.map((value, axis) => (value + ends[at][axis]) / 2);
    const outer = at === 0 || at === rows.length;
    if (rows.length >= most || right[0] - ends[at][0] < (outer ? 0.45 : 0.1)) return [];
    const tap = () => put(at, 0, [x, y]);
    return [
      { id: `add-${at}`, label: "Add a point here", text: "+", x, y, tap, adds: ["spline", at] },
    ];
  });
  return [...adders, ...points];
}

/** The values that put `region` in a place of the list, and the cross-section through it. */
function withRegion(settings, at, region) {
  const { parts } = settings.spec.controls.noise;
  const old = settings.rows("noise")[at] ?? [];
  const row = region.map((value, part) =>
    value === old[part] ? value : snapped(parts[part], value),
  );
  return {
    noise: spellRows(settings.rows("noise").toSpliced(at, 1, row)),
    ...cutAt(settings, row),
  };
}

export function cutAt(settings, [x]) {
  return settings.view.carried.includes("cut") ? { cut: String(x) } : {};
}

export function newRegion(settings, x, y) {
  const [, , , depth, flatness] = settings.spec.controls.noise.parts.map((part) => +part.default);
  return withRegion(settings, settings.rows("noise").length, [x, y, NEW_RADIUS, depth, flatness]);
}

function regionHandles(settings) {
  const rows = settings.rows("noise");
  return rows.flatMap(([x, y, radius, ...rest], at) => {
    const row = ["noise", at];
    const rim = {
      id: `rim-${at + 1}`,
      label: `Resize noise region ${at + 1}`,
      x: x - Math.sign(x || 1) * radius,
      y,
      row,
      ring: [x, y, radius],
      move: (u, v) => withRegion(settings, at, [x, y, Math.hypot(u - x, v - y), ...rest]),
    };
    const centre = {
      id: `noise-${at + 1}`,
      label: `Move noise region ${at + 1}`,
      text: String(at + 1),
      x,
      y,
      row,
      move: (u, v) => withRegion(settings, at, [u, v, radius, ...rest]),
      remove: () => ({ noise: spellRows(rows.toSpliced(at, 1)) }),
    };
    return [rim, centre];
  });
}

/** The handles for those of the controls that are `offered`. */
export function handlesOf(settings, offered) {
  const get = (name) => Number(settings.value(name));
  const set = (values) => {
    const tidy = ([name, value]) => [name, String(snapped(settings.spec.controls[name], value))];
    return Object.fromEntries(Object.entries(values).map(tidy));
  };
  const has = (name) => offered.includes(name) && settings.applies(name);
  const found = [];
  if (has("cut")) {
    const move = (x) => set({ cut: x });
    const label = "Move the cross-section";
    found.push({ id: "cut", label, text: "↔", x: get("cut"), y: -0.92, upright: true, move });
  }
  if (has("boundary")) {
    const kind = settings.value("boundary");
    if (kind === "spline") found.push(...splineHandles(settings));
    else found.push(...(BOUNDARY_HANDLES[kind]?.(get, set) ?? []));
  }
  return has("noise") ? [...found, ...regionHandles(settings)] : found;
}
