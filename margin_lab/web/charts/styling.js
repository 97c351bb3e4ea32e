// Gives a figure the colours and the type size of the place where it is shown.
/** @import { Figure } from "../types.js" */

/**
 * @typedef {object} Theme
 * @property {string} textColour
 * @property {string} background
 * @property {string} fontFamily
 * @property {number} scale The factor on the sizes of fonts and margins.
 */

/**
 * A copy of a part of a figure, with every font size multiplied by `scale`. Arrays of numbers or
 * strings, which hold the bulk of the data, are shared with the original.
 * @param {unknown} part
 * @param {number} scale
 * @param {boolean} [isFont] Whether the part is a font, such as the value of `tickfont`.
 * @returns {unknown}
 */
function withScaledFonts(part, scale, isFont = false) {
  if (Array.isArray(part)) {
    return typeof part[0] === "object" ? part.map((item) => withScaledFonts(item, scale)) : part;
  }
  if (part === null || typeof part !== "object") return part;
  const entries = Object.entries(part).map(([name, item]) => {
    if (isFont && name === "size") return [name, item * scale];
    return [name, withScaledFonts(item, scale, name.endsWith("font"))];
  });
  return Object.fromEntries(entries);
}

/**
 * A copy of a figure in a theme, ready for Plotly, which changes the figures that it is given.
 * @param {Figure} figure
 * @param {Theme} theme
 * @param {{ width?: number, height?: number }} [size] In pixels.
 * @returns {Figure}
 */
export function styledFigure(figure, { textColour, background, fontFamily, scale }, size = {}) {
  const { meta, datarevision, ...forPlotly } = figure.layout;
  const scaled = withScaledFonts({ data: figure.data, layout: forPlotly }, scale);
  const { data, layout } = /** @type {Figure} */ (scaled);
  for (const side of /** @type {const} */ (["l", "r", "t", "b"])) {
    if (side in layout.margin) layout.margin[side] *= scale;
  }
  return {
    data,
    layout: {
      plot_bgcolor: background,
      ...layout,
      paper_bgcolor: background,
      width: size.width,
      height: size.height,
      font: { ...layout.font, color: textColour, family: fontFamily },
    },
  };
}
