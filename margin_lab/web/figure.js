// A chart as a picture for a slide: dark on white, at one size, with its settings under it.
import { dressed, plainText } from "./charts.js";
import { button, el, once, save } from "./dom.js";

const SLIDE = { colour: "#1b2330", paper: "#ffffff", family: "Helvetica, Arial, sans-serif" };
const SCALE = 1.15;
const MAP_SIDE = 560;
const EDGE_PX = 16;
const LINE_PX = 17;
const LETTER_PX = 6.6;

/** Text that Plotly shows letter for letter. */
function literal(text) {
  return text.replaceAll(/[&<>$%]/g, (letter) => `&#${letter.charCodeAt(0)};`);
}

function wrapped(parts, joint, letters) {
  const pieces = parts.flatMap((part) => part.match(new RegExp(`.{1,${letters}}`, "gsu")) ?? []);
  const lines = [];
  for (const piece of pieces) {
    const fits = lines.length && lines.at(-1).length + joint.length + piece.length <= letters;
    lines.push(fits ? lines.pop() + joint + piece : piece);
  }
  return lines;
}

function forSlide(chart, title, settings) {
  const { data, layout } = dressed(chart, { ...SLIDE, scale: SCALE });
  const { margin } = layout;
  Object.assign(margin, { l: margin.l + EDGE_PX, r: margin.r + EDGE_PX });
  const isMap = layout.yaxis?.scaleanchor === "x";
  const width = Math.round(isMap ? MAP_SIDE + margin.l + margin.r : 960);
  const inner = isMap ? MAP_SIDE + margin.t + margin.b : 540;
  const head = wrapped(title.split(" "), " ", Math.floor(width / 13));
  const foot = wrapped(settings, ";  ", Math.floor((width - 24) / LETTER_PX));
  const [above, below] = [head.length * 28, foot.length * LINE_PX + 12];
  const height = Math.round(inner + above + below);
  if (head.length) {
    const font = { size: 22, weight: 700 };
    const place = { x: 0.5, xanchor: "center", y: 1, yanchor: "top", yref: "container" };
    const text = head.map(literal).join("<br>");
    layout.title = {
      ...place,
      xref: "container",
      pad: { t: head.length > 1 ? 30 : 14 },
      font,
      text,
    };
  }
  layout.legend = { ...layout.legend, y: below / height };
  Object.assign(margin, { t: margin.t + above, b: margin.b + below });
  return { figure: { data, layout }, width, height, foot };
}

/** The SVG of a chart, with the lines of its foot added where no part of the chart can be. */
async function withFoot({ figure, width, height, foot }) {
  const markup = await Plotly.toImage(figure, {
    format: "svg",
    width,
    height,
    imageDataOnly: true,
  });
  const image = new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
  foot.forEach((line, place) => {
    const text = document.createElementNS(image.namespaceURI, "text");
    text.setAttribute("x", 12);
    text.setAttribute("y", height - 10 - LINE_PX * (foot.length - 1 - place));
    text.setAttribute("style", `font: 13px ${SLIDE.family}; fill: #4a5565; white-space: pre`);
    text.textContent = line;
    image.append(text);
  });
  const svg = new XMLSerializer().serializeToString(image);
  return `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
}

async function asPng(source, width, height) {
  const image = Object.assign(new Image(), { src: source });
  await image.decode();
  const canvas = el("canvas", { width: 2 * width, height: 2 * height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL();
}

/** A title box, and buttons for each chart. A study may draw more before one is pressed. */
export function figureButtons(picture, name) {
  const title = el("input", { type: "text", placeholder: "Title (optional)", maxLength: 120 });
  title.setAttribute("aria-label", "Title of the figure");
  const rows = picture.frame.charts.map((chart, place) => {
    const saveAs = async (format) => {
      const { charts, settings = [] } = picture.frame;
      const caption = charts[place].settings ?? settings;
      const slide = forSlide(charts[place], title.value.trim(), caption);
      const svg = await withFoot(slide);
      const image = format === "svg" ? svg : await asPng(svg, slide.width, slide.height);
      save(image, `${name}-${place + 1}.${format}`);
    };
    const saver = (format) =>
      button(
        "",
        format.toUpperCase(),
        once(() => saveAs(format)),
      );
    const heading = chart.layout.title?.text ?? `Chart ${place + 1}`;
    const label = el("span", {}, plainText(chart.settings ? `${chart.name}, ${heading}` : heading));
    return el("div.ml-row", {}, label, saver("svg"), saver("png"));
  });
  return el("section", {}, el("h3", {}, "Pictures"), title, rows);
}
