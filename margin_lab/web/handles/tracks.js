// The handles that set a level, such as the reach of the band around the boundary. Each slides
// along a straight track, which comes with the map, and stands on the edge of its set.
import { snappedValues } from "./values.js";

/** @import { Settings } from "../state/settings.js" */
/** @import { NumberControl, Track } from "../types.js" */
/** @import { Handle } from "./handle_geometry.js" */

/**
 * The piecewise linear function through the points (xs, ys), which is constant beyond them. Where
 * several xs are equal, the first counts.
 * @param {number} x
 * @param {number[]} xs In rising order.
 * @param {number[]} ys
 */
function interpolate(x, xs, ys) {
  const reached = Math.min(x, xs[xs.length - 1]);
  const next = xs.findIndex((one) => one >= reached);
  if (next === 0) return ys[0];
  const share = (reached - xs[next - 1]) / (xs[next] - xs[next - 1]);
  return ys[next - 1] + share * (ys[next] - ys[next - 1]);
}

/**
 * @param {Settings} settings
 * @param {string} name The control that the handle sets.
 * @param {Track} track
 * @returns {Handle}
 */
export function trackHandle(settings, name, track) {
  const control = /** @type {NumberControl} */ (settings.spec.controls[name]);
  const value = Number(settings.value(name));
  const [startX, startY] = track[0];
  const [endX, endY] = track[track.length - 1];
  const [dx, dy] = [endX - startX, endY - startY];
  /** @type {(x: number, y: number) => number} How far along the track a point is, from 0 to 1. */
  const progress = (x, y) => ((x - startX) * dx + (y - startY) * dy) / (dx ** 2 + dy ** 2);
  const shares = track.map(([x, y]) => progress(x, y));
  const values = track.map((point) => point[2]);
  const share = interpolate(value, values, shares);
  return {
    id: name,
    label: `Move ${control.label}`,
    text: control.short,
    x: startX + share * dx,
    y: startY + share * dy,
    move: (x, y) =>
      snappedValues(settings, { [name]: interpolate(progress(x, y), shares, values) }),
    step: ([right, up], count) => {
      const sign = Math.sign(right * dx + up * dy);
      return snappedValues(settings, { [name]: value + sign * count * control.step });
    },
  };
}
