// Saves a chart as a picture for a slide: dark on white, at a fixed size, with an optional title
// above it and its settings in a caption below.
import { styledFigure } from "../charts/styling.js";
import { button, element, firstClickOnly, plainText } from "../common/dom.js";
import { saveFile } from "./downloads.js";

/** @import { FrameView } from "../charts/frame_view.js" */
/** @import { Figure } from "../types.js" */

/**
 * @typedef {object} Slide
 * @property {Figure} figure With its title, and with room in its bottom margin for the caption.
 * @property {number} width In pixels, as is the height.
 * @property {number} height
 * @property {string[]} captionLines
 */

const THEME = {
  textColour: "#1b2330",
  background: "#ffffff",
  fontFamily: "Helvetica, Arial, sans-serif",
  scale: 1.15,
};
// Lengths are in pixels. A character's width is a rough mean, by which lines are wrapped.
const CHART = { width: 960, height: 540, mapSide: 560, sidePadding: 16 };
const TITLE = { fontSize: 22, lineHeight: 28, characterWidth: 13, padding: 14, wrappedPadding: 30 };
const CAPTION = { fontSize: 13, lineHeight: 17, characterWidth: 6.6, padding: 12, baseline: 10 };
const CAPTION_COLOUR = "#4a5565";
const PNG_PIXEL_RATIO = 2;
const LONGEST_TITLE = 120;

/**
 * Escape what Plotly would read as markup, LaTeX or a template.
 * @param {string} text
 */
function escapeForPlotly(text) {
  return text.replaceAll(/[&<>$%]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * Fill lines with parts, in order. Only a part that is longer than a line is broken.
 * @param {string[]} parts
 * @param {{ separator: string, lineLength: number }} options The length is in characters.
 */
function wrapLines(parts, { separator, lineLength }) {
  const upToOneLine = new RegExp(`.{1,${lineLength}}`, "gsu");
  /** @type {string[]} */
  const lines = [];
  for (const piece of parts.flatMap((part) => part.match(upToOneLine) ?? [])) {
    const extended = lines.length ? lines.at(-1) + separator + piece : null;
    if (extended && extended.length <= lineLength) lines[lines.length - 1] = extended;
    else lines.push(piece);
  }
  return lines;
}

/**
 * @param {Figure} chart
 * @param {string} title It replaces the chart's own, unless it is empty.
 * @param {string[]} settings The settings in words.
 * @returns {Slide}
 */
function layOutSlide(chart, title, settings) {
  const figure = styledFigure(chart, THEME);
  const { layout } = figure;
  const { margin } = layout;
  margin.l += CHART.sidePadding;
  margin.r += CHART.sidePadding;
  const isMap = layout.yaxis?.scaleanchor === "x";
  const width = Math.round(isMap ? CHART.mapSide + margin.l + margin.r : CHART.width);
  const chartHeight = isMap ? CHART.mapSide + margin.t + margin.b : CHART.height;

  const titleLines = wrapLines(title.split(" "), {
    separator: " ",
    lineLength: Math.floor(width / TITLE.characterWidth),
  });
  const captionLines = wrapLines(settings, {
    separator: ";  ",
    lineLength: Math.floor((width - 2 * CAPTION.padding) / CAPTION.characterWidth),
  });
  const titleHeight = titleLines.length * TITLE.lineHeight;
  const captionHeight = captionLines.length * CAPTION.lineHeight + CAPTION.padding;
  const height = Math.round(chartHeight + titleHeight + captionHeight);

  if (titleLines.length) {
    layout.title = {
      text: titleLines.map(escapeForPlotly).join("<br>"),
      font: { size: TITLE.fontSize, weight: 700 },
      x: 0.5,
      xanchor: "center",
      xref: "container",
      y: 1,
      yanchor: "top",
      yref: "container",
      pad: { t: titleLines.length > 1 ? TITLE.wrappedPadding : TITLE.padding },
    };
  }
  layout.legend = { ...layout.legend, y: captionHeight / height };
  margin.t += titleHeight;
  margin.b += captionHeight;
  return { figure, width, height, captionLines };
}

/**
 * A slide as the data: address of an SVG. The caption is added after Plotly has drawn the rest.
 * @param {Slide} slide
 */
async function renderSvg({ figure, width, height, captionLines }) {
  const markup = await Plotly.toImage(figure, {
    format: "svg",
    width,
    height,
    imageDataOnly: true,
  });
  const image = new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
  const font = `${CAPTION.fontSize}px ${THEME.fontFamily}`;
  for (const [index, line] of captionLines.entries()) {
    const linesBelow = captionLines.length - 1 - index;
    const text = document.createElementNS(image.namespaceURI, "text");
    text.setAttribute("x", String(CAPTION.padding));
    text.setAttribute("y", String(height - CAPTION.baseline - CAPTION.lineHeight * linesBelow));
    text.setAttribute("style", `font: ${font}; fill: ${CAPTION_COLOUR}; white-space: pre`);
    text.textContent = line;
    image.append(text);
  }
  const svg = new XMLSerializer().serializeToString(image);
  return `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
}

/**
 * A slide as the data: address of a PNG.
 * @param {Slide} slide
 */
async function renderPng(slide) {
  const image = element("img", { src: await renderSvg(slide) });
  await image.decode();
  const width = PNG_PIXEL_RATIO * slide.width;
  const height = PNG_PIXEL_RATIO * slide.height;
  const canvas = element("canvas", { width, height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
  return canvas.toDataURL();
}

/**
 * A box for a title, and buttons that save each chart on screen.
 * @param {FrameView} frameView
 * @param {string} baseName The start of the files' names.
 */
export function figureExportSection(frameView, baseName) {
  const title = element("input", {
    type: "text",
    placeholder: "Title (optional)",
    maxLength: LONGEST_TITLE,
    "aria-label": "Title of the figure",
  });
  /**
   * @param {number} index
   * @param {"svg" | "png"} format
   */
  const saveButton = (index, format) => {
    const save = async () => {
      // The frame is read at the click, since a study may have drawn more since the dialog opened.
      const frame = frameView.drawnFrame;
      const chart = frame?.charts?.[index];
      if (!chart) return;
      const slide = layOutSlide(chart, title.value.trim(), chart.settings ?? frame.settings ?? []);
      const image = await (format === "svg" ? renderSvg(slide) : renderPng(slide));
      saveFile(image, `${baseName}-${index + 1}.${format}`);
    };
    return button("", format.toUpperCase(), firstClickOnly(save));
  };
  const rows = (frameView.drawnFrame?.charts ?? []).map((chart, index) => {
    const heading = chart.layout.title?.text ?? `Chart ${index + 1}`;
    const name = plainText(chart.settings ? `${chart.name}, ${heading}` : heading);
    const buttons = [saveButton(index, "svg"), saveButton(index, "png")];
    return element("div.ml-row", {}, element("span", {}, name), buttons);
  });
  return element("section", {}, element("h3", {}, "Pictures"), title, rows);
}
