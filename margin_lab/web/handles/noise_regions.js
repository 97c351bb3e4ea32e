// The handles of noise regions, which are discs. Moving one takes the cross-section along.
import { formatRows } from "../state/settings.js";
import { removeRow, rowsControl, snap } from "./values.js";

/** @import { Settings } from "../state/settings.js" */
/** @import { Point, Values } from "../types.js" */
/** @import { Handle } from "./handle_geometry.js" */

const NEW_REGION_RADIUS = 0.3;

/**
 * The values that move the cross-section through a noise region's centre, if the view has one.
 * @param {Settings} settings
 * @param {number[]} region
 * @returns {Values}
 */
export function crossSectionThrough(settings, [x]) {
  return settings.view.link_controls.includes("cut") ? { cut: String(x) } : {};
}

/**
 * The values that replace a noise region, or add one after the last.
 * @param {Settings} settings
 * @param {number} index
 * @param {number[]} region Its x, y, radius, depth and flatness.
 * @returns {Values}
 */
function setRegion(settings, index, region) {
  const { parts } = rowsControl(settings, "noise");
  const regions = settings.rows("noise");
  const old = regions[index] ?? [];
  // A number that has not changed may have been typed, and stays off the steps.
  regions[index] = region.map((value, at) => (value === old[at] ? value : snap(parts[at], value)));
  return { noise: formatRows(regions), ...crossSectionThrough(settings, regions[index]) };
}

/**
 * The values that add a noise region, with the default depth and flatness.
 * @param {Settings} settings
 * @param {Point} centre
 */
export function addRegion(settings, centre) {
  const defaults = rowsControl(settings, "noise").parts.map((part) => Number(part.default));
  const [, , , ...profile] = defaults;
  const index = settings.rows("noise").length;
  return setRegion(settings, index, [...centre, NEW_REGION_RADIUS, ...profile]);
}

/**
 * Whether the settings have room for another noise region.
 * @param {Settings} settings
 */
export function canAddRegion(settings) {
  const { most } = rowsControl(settings, "noise");
  return settings.applies("noise") && settings.rows("noise").length < most;
}

/**
 * For each noise region, a handle on its rim, on the side towards x = 0, and one on its centre.
 * @param {Settings} settings
 * @returns {Handle[]}
 */
export function regionHandles(settings) {
  return settings.rows("noise").flatMap(([x, y, radius, ...profile], index) => {
    const row = { name: "noise", index };
    return [
      {
        id: `rim-${index + 1}`,
        label: `Resize noise region ${index + 1}`,
        x: x - Math.sign(x || 1) * radius,
        y,
        row,
        circle: { x, y, radius },
        move: (toX, toY) =>
          setRegion(settings, index, [x, y, Math.hypot(toX - x, toY - y), ...profile]),
      },
      {
        id: `noise-${index + 1}`,
        label: `Move noise region ${index + 1}`,
        text: String(index + 1),
        x,
        y,
        row,
        move: (toX, toY) => setRegion(settings, index, [toX, toY, radius, ...profile]),
        remove: () => removeRow(settings, row),
      },
    ];
  });
}
