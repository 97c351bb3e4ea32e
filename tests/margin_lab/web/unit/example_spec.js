// A small page like those that the server describes, with every kind of boundary.
/** @import { Control, NumberControl, PageSpec, ViewSpec } from "#web/types.js" */

/**
 * @param {string} name
 * @param {{ low: number, high: number, step?: number, initial: number }} range
 * @returns {NumberControl}
 */
function slider(name, { low, high, step = 0.01, initial }) {
  return { ...named(name, String(initial)), kind: "Number", low, high, step, whole: false };
}

/**
 * @param {string} name
 * @param {string} initial
 */
function named(name, initial) {
  return { name, label: name, short: name, help: "", default: initial };
}

export const BOUNDARIES = ["line", "wave", "circle", "corner", "checker", "spline"];
const COORDINATE = { low: -1, high: 1, initial: 0 };
const INNER_COORDINATE = { low: -0.9, high: 0.9, initial: 0 };

/** @type {Control[]} */
const CONTROLS = [
  slider("gamma", { low: 0, high: 4, step: 0.05, initial: 1 }),
  slider("n", { low: 10, high: 5000, step: 10, initial: 500 }),
  slider("cut", COORDINATE),
  { ...named("boundary", "line"), kind: "Choice", options: BOUNDARIES.map((key) => [key, key]) },
  slider("line_slope", { low: -3, high: 3, initial: 0.5 }),
  slider("line_offset", INNER_COORDINATE),
  slider("wave_frequency", { low: 0.5, high: 4, initial: 1 }),
  slider("wave_amplitude", { low: 0, high: 0.9, initial: 0.4 }),
  slider("circle_radius", { low: 0.1, high: 0.95, initial: 0.6 }),
  ...["corner_x1", "corner_x2", "checker_x1", "checker_x2"].map((name) =>
    slider(name, INNER_COORDINATE),
  ),
  {
    ...named("spline", "-0.9,0_-0.3,0.4_0.3,-0.4_0.9,0"),
    kind: "Rows",
    noun: "point",
    parts: [slider("x", COORDINATE), slider("y", COORDINATE)],
    fewest: 2,
    most: 12,
  },
  {
    ...named("noise", "none"),
    kind: "Rows",
    noun: "region",
    parts: [
      slider("x1", COORDINATE),
      slider("x2", COORDINATE),
      slider("radius", { low: 0.05, high: 1, initial: 0.35 }),
      slider("depth", { low: 0, high: 1, initial: 0.6 }),
      slider("flatness", { low: 1, high: 8, initial: 4 }),
    ],
    fewest: 0,
    most: 5,
  },
];
export const CONTROL_NAMES = CONTROLS.map((control) => control.name);

/**
 * @param {string} key
 * @param {Partial<ViewSpec>} [special]
 * @returns {ViewSpec}
 */
function view(key, special) {
  // A control such as "circle_radius" applies only under the boundary that starts its name.
  const conditions = CONTROL_NAMES.map((name) => {
    const boundary = BOUNDARIES.find((one) => name.startsWith(one));
    return [name, boundary ? { boundary: [boundary] } : {}];
  });
  return {
    key,
    title: key,
    main_controls: CONTROL_NAMES,
    more_controls: [],
    link_controls: CONTROL_NAMES,
    when: Object.fromEntries(conditions),
    tapped: null,
    tap_sets_both: false,
    initial_settings: {},
    presets: [],
    other_runs: [],
    sweeps: [],
    plots: 1,
    drafts: 0,
    is_study: false,
    has_study: false,
    study_controls: [],
    run_hint: "",
    needs_all_plots: false,
    own_page: null,
    ...special,
  };
}

/** @type {PageSpec} */
export const SPEC = {
  slug: "example",
  title: "Example",
  numbered: false,
  views: [
    view("plain"),
    view("large", { initial_settings: { n: "2000" } }),
    view("race", { is_study: true, has_study: true }),
  ],
  controls: Object.fromEntries(CONTROLS.map((control) => [control.name, control])),
  distribution_controls: CONTROL_NAMES.filter((name) => !["n", "cut"].includes(name)),
  formula_examples: [],
};
