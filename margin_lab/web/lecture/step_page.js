// Starts the page that a step leads to: a view or a lesson, from the server or from a file.
import { element } from "../common/dom.js";
import { ExportedView } from "../pages/exported_view.js";
import { Lab } from "../pages/lab.js";
import { Lessons } from "../pages/lessons.js";

/** @import { LectureOptions, LectureSpec, StepHost } from "../types.js" */

/**
 * @param {HTMLElement} node An empty root, to which the page adds at least a header with tools.
 * @param {{ options: LectureOptions, lecture: LectureSpec, index: number }} step
 * @param {StepHost} host
 * @returns Null for a step that leads nowhere.
 */
export function startStepPage(node, { options, lecture, index }, host) {
  const { target, options: exported } = lecture.steps[index];
  if (exported?.kind === "lessons") return new Lessons(node, { ...exported, mode: "file" }, host);
  if (exported) return new ExportedView(node, { ...exported, mode: "file" }, host);
  if (target && options.mode === "stage") {
    const spec = lecture.pages?.[target.page].spec;
    if (spec) return new Lab(node, { ...options, kind: undefined, spec }, host);
    return new Lessons(node, { ...options, kind: "lessons" }, host);
  }
  const title = element("h1", {}, host.title);
  node.append(element("header.ml-head", {}, title, element("nav.ml-tools")));
  node.dataset.state = "ready";
  return null;
}
