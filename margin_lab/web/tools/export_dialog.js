// The dialogs of Export and Code: pictures, tables, an HTML file, and the Python behind a view.
import { element } from "../common/dom.js";
import { shortHash } from "../common/hash.js";
import { decodeQuery } from "../common/query.js";
import { checkboxes } from "../controls/inputs.js";
import { ResultsLost, request, transfer } from "../requests/http.js";
import { copyableText, openDialog } from "./dialog.js";
import { downloadButton, explainFailure } from "./downloads.js";
import { figureExportSection } from "./figure_export.js";

/** @import { Lab } from "../pages/lab.js" */
/** @import { Frame, PageSpec } from "../types.js" */

/** The kinds of control that an HTML file can offer as a slider. */
const SLIDER_KINDS = ["Number", "GridNumber", "TreePenalty"];
const MOST_FILE_SLIDERS = 2;
const LONGEST_FILE_NAME = 70;
/** An underscore, and a 32-bit hash in base 36. */
const HASH_LENGTH = 8;
const CODE_BOX_ROWS = 22;

/**
 * The start of a file's name: the page, the view, and the settings that are not defaults. If that
 * is too long or has awkward characters, a hash of the link keeps different settings apart.
 * @param {PageSpec} spec
 * @param {string} link
 */
function baseFileName(spec, link) {
  const { view, ...values } = decodeQuery(link);
  const changed = Object.entries(values)
    .filter(([name, value]) => spec.controls[name]?.default !== value)
    .map(([name, value]) => `${name}=${value}`);
  const full = [spec.slug || "home", view, ...changed].join("_");
  const safe = full.replaceAll(/[^\w.=,-]+/g, "-");
  if (safe === full && full.length <= LONGEST_FILE_NAME) return full;
  return `${safe.slice(0, LONGEST_FILE_NAME - HASH_LENGTH)}_${shortHash(link)}`;
}

/**
 * The address of a file that the server makes from the settings. A study's files hold the results
 * that are drawn, although other visitors may have run it further.
 * @param {Lab} lab
 * @param {"numbers" | "sample" | "file" | "code"} kind
 * @param {object} [parts] More parts for the query.
 */
function fileAddress(lab, kind, parts = {}) {
  const chunks = lab.isReady && lab.frameView.drawnFrame?.chunks;
  return lab.linkTo(`take/${lab.pageName}/${kind}`, chunks ? { ...parts, chunks } : parts);
}

/**
 * Checkboxes for the sliders of an HTML file. Checking one too many unchecks the oldest.
 * @param {Lab} lab
 * @param {Frame} frame If it holds a study's results, which are of one setting, there are none.
 */
function sliderChooser(lab, frame) {
  const sliders = frame.chunks
    ? []
    : lab.applicableControls.filter((control) => SLIDER_KINDS.includes(control.kind));
  let chosen = sliders.slice(0, 1).map((control) => control.name);
  const list = checkboxes(
    "sliders",
    sliders.map((control) => [control.name, control.short]),
    (checked) => {
      const oldestFirst = new Set([...chosen.filter((name) => checked.includes(name)), ...checked]);
      chosen = [...oldestFirst].slice(-MOST_FILE_SLIDERS);
      list.check(chosen);
    },
  );
  list.check(chosen);
  return { node: list.node, isEmpty: !sliders.length, chosen: () => chosen };
}

/**
 * @param {Lab} lab
 * @param {Frame} frame The frame on screen.
 */
function exportSections(lab, frame) {
  const baseName = baseFileName(lab.settings.spec, frame.link ?? lab.settings.query());
  const problem = element("p.ml-problem", { role: "alert", hidden: true });
  /** @param {unknown} error */
  const explain = (error) => {
    if (error instanceof ResultsLost) lab.studyBar?.client.noteLoss(); // This offers Run again.
    return explainFailure(error);
  };
  const sliders = sliderChooser(lab, frame);
  const numbers = downloadButton({
    label: "Numbers as CSV",
    address: () => fileAddress(lab, "numbers"),
    fileName: `${baseName}.csv`,
    problem,
    explain,
  });
  const sample = downloadButton({
    label: "Sample as CSV",
    address: () => fileAddress(lab, "sample"),
    fileName: `${baseName}_sample.csv`,
    problem,
    explain,
  });
  const page = downloadButton({
    label: "Save as HTML",
    address: () =>
      fileAddress(lab, "file", { ...lab.display, show: sliders.chosen().join(",") || "none" }),
    fileName: `${baseName}.html`,
    problem,
    explain,
  });
  const invitation = sliders.isEmpty ? "" : " Choose up to two sliders for it:";
  return [
    figureExportSection(lab.frameView, baseName),
    element("section", {}, [
      element("h3", {}, "Data"),
      element("div.ml-chips", {}, numbers, frame.has_sample && sample),
    ]),
    element("section", {}, [
      element("h3", {}, "One file to take home"),
      element("p.ml-note", {}, `It opens with no network.${invitation}`),
      sliders.node,
      page,
    ]),
    problem,
  ];
}

/**
 * Open the Export dialog. It offers its files once the frame of the newest settings is drawn.
 * @param {Lab} lab
 */
export async function openExportDialog(lab) {
  const status = element("p", { role: "status" }, "Waiting for the picture of these settings…");
  openDialog(lab.node, "Export", status);
  await lab.whenReady();
  const { drawnFrame, newestFrame } = lab.frameView;
  if (newestFrame?.refusal) status.textContent = `There is nothing to save. ${newestFrame.refusal}`;
  else if (!drawnFrame) status.textContent = "There is no chart to save yet.";
  else status.replaceWith(...exportSections(lab, drawnFrame));
}

/** @param {Lab} lab */
export async function openCodeDialog(lab) {
  const content = element("div.ml-code", {}, "Fetching the code…");
  openDialog(lab.node, "Code", content).dialog.classList.add("ml-broad");
  // A study's code runs as many chunks as are drawn, and only its frame tells how many those are.
  const awaitsFirstRows = lab.settings.view.is_study && lab.studyBar?.client.isStreaming;
  if (lab.studyBar && !awaitsFirstRows) await lab.whenReady();
  try {
    const response = await request(fileAddress(lab, "code"));
    const code = await transfer(response.text());
    content.replaceChildren(copyableText(code, { label: "The script", rows: CODE_BOX_ROWS }));
  } catch (error) {
    content.textContent = explainFailure(error);
  }
}
