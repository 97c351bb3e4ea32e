// The handles of each kind of decision boundary. A new kind is listed in BOUNDARY_HANDLES.
import { clamp } from "../common/numbers.js";
import { formatRows } from "../state/settings.js";
import { removeRow, rowsControl, snap, snappedValues } from "./values.js";

/** @import { Settings } from "../state/settings.js" */
/** @import { Point } from "../types.js" */
/** @import { Handle } from "./handle_geometry.js" */

/** The least horizontal distance between spline points, and the least x that is divided by. */
const MIN_GAP = 0.02;
/** The handle that turns a line lies at most this far from x = 0, and from y = 0. */
const SLOPE_HANDLE_MAX_X = 0.7;
const SLOPE_HANDLE_MAX_Y = 0.9;
/** The outermost "+" lies halfway between the last spline point and this x. */
const SPLINE_END_X = 1.2;
/** A gap narrower than this has no room for a "+". An outer gap is partly off the map. */
const MIN_INNER_GAP_TO_ADD = 0.1;
const MIN_OUTER_GAP_TO_ADD = 0.45;

/**
 * The line y = offset + slope · x. One handle shifts it, and one turns it about x = 0.
 * @param {Settings} settings
 * @returns {Handle[]}
 */
function lineHandles(settings) {
  const slope = Number(settings.value("line_slope"));
  const offset = Number(settings.value("line_offset"));
  // The turning handle goes on the side where the line stays in the square for longer.
  const side = slope * offset > 0 ? -1 : 1;
  const distanceToEdge = (SLOPE_HANDLE_MAX_Y + Math.abs(offset)) / Math.abs(slope);
  const slopeX = side * Math.min(SLOPE_HANDLE_MAX_X, distanceToEdge);
  return [
    {
      id: "line-offset",
      label: "Move the line",
      x: 0,
      y: offset,
      move: (x, y) => snappedValues(settings, { line_offset: y - slope * x }),
    },
    {
      id: "line-slope",
      label: "Turn the line",
      x: slopeX,
      y: offset + slope * slopeX,
      move: (x, y) => {
        const run = Math.abs(x) < MIN_GAP ? MIN_GAP * side : x;
        return snappedValues(settings, { line_slope: (y - offset) / run });
      },
    },
  ];
}

/**
 * The wave y = amplitude · sin(π · frequency · x), by its first crest at x = 1 / (2 · frequency).
 * @param {Settings} settings
 * @returns {Handle[]}
 */
function waveHandles(settings) {
  return [
    {
      id: "wave",
      label: "Move the wave's crest",
      x: 0.5 / Number(settings.value("wave_frequency")),
      y: Number(settings.value("wave_amplitude")),
      move: (x, y) =>
        snappedValues(settings, { wave_frequency: 0.5 / Math.max(x, MIN_GAP), wave_amplitude: y }),
    },
  ];
}

/**
 * A circle about the origin, by its point on the diagonal.
 * @param {Settings} settings
 * @returns {Handle[]}
 */
function circleHandles(settings) {
  const coordinate = Number(settings.value("circle_radius")) * Math.SQRT1_2;
  return [
    {
      id: "circle",
      label: "Resize the circle",
      x: coordinate,
      y: coordinate,
      move: (x, y) => snappedValues(settings, { circle_radius: Math.hypot(x, y) }),
    },
  ];
}

/**
 * A boundary of a horizontal and a vertical line, by the point at which they meet.
 * @param {Settings} settings
 * @param {"corner" | "checker"} boundary
 * @returns {Handle[]}
 */
function crossingHandles(settings, boundary) {
  const xName = `${boundary}_x1`;
  const yName = `${boundary}_x2`;
  return [
    {
      id: boundary,
      label: `Move the ${boundary}`,
      x: Number(settings.value(xName)),
      y: Number(settings.value(yName)),
      move: (x, y) => snappedValues(settings, { [xName]: x, [yName]: y }),
    },
  ];
}

/**
 * A handle on each of a spline's points, and a "+" in each gap that has room for another point.
 * @param {Settings} settings
 * @returns {Handle[]}
 */
function splineHandles(settings) {
  const { parts, fewest, most } = rowsControl(settings, "spline");
  const points = settings.rows("spline");
  /**
   * @param {number[][]} before
   * @param {Point} point
   * @param {number[][]} after
   */
  const splineOf = (before, [x, y], after) => ({
    spline: formatRows([...before, [snap(parts[0], x), snap(parts[1], y)], ...after]),
  });

  /** @type {Handle[]} */
  const handles = [];
  const first = [-SPLINE_END_X, points[0][1]];
  const last = [SPLINE_END_X, points[points.length - 1][1]];
  for (let index = 0; index <= points.length && points.length < most; index++) {
    const [leftX, leftY] = points[index - 1] ?? first;
    const [rightX, rightY] = points[index] ?? last;
    const isOuter = index === 0 || index === points.length;
    if (rightX - leftX < (isOuter ? MIN_OUTER_GAP_TO_ADD : MIN_INNER_GAP_TO_ADD)) continue;
    const x = (leftX + rightX) / 2;
    const y = (leftY + rightY) / 2;
    handles.push({
      id: `add-${index}`,
      label: "Add a point here",
      text: "+",
      x,
      y,
      row: { name: "spline", index },
      add: () => splineOf(points.slice(0, index), [x, y], points.slice(index)),
    });
  }

  const xs = points.map(([x]) => x);
  for (const [index, [x, y]] of points.entries()) {
    // A point cannot pass its neighbours. If they leave it no room, it moves only up and down.
    const low = Math.max(-1 - MIN_GAP, ...xs.filter((other) => other < x)) + MIN_GAP;
    const high = Math.min(1 + MIN_GAP, ...xs.filter((other) => other > x)) - MIN_GAP;
    const row = { name: "spline", index };
    handles.push({
      id: `spline-${index + 1}`,
      label: `Move point ${index + 1} of the curve`,
      x,
      y,
      row,
      move: (toX, toY) => {
        const allowedX = low <= high ? clamp(toX, low, high) : x;
        return splineOf(points.slice(0, index), [allowedX, toY], points.slice(index + 1));
      },
      remove: points.length > fewest ? () => removeRow(settings, row) : undefined,
    });
  }
  return handles;
}

/** @type {Record<string, ((settings: Settings) => Handle[]) | undefined>} By the boundary's key. */
const BOUNDARY_HANDLES = {
  line: lineHandles,
  wave: waveHandles,
  circle: circleHandles,
  corner: (settings) => crossingHandles(settings, "corner"),
  checker: (settings) => crossingHandles(settings, "checker"),
  spline: splineHandles,
};

/**
 * The handles of the chosen boundary. A typed η has none.
 * @param {Settings} settings
 */
export function boundaryHandles(settings) {
  return BOUNDARY_HANDLES[settings.value("boundary")]?.(settings) ?? [];
}
