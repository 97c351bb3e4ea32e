// The script's entry point, which loader.js imports. One script draws every frame: in the lab, on
// the stage and in exported files.
//
// common/    helpers for the DOM, numbers and queries
// state/     the settings, and where they are stored
// requests/  all traffic with the server
// charts/    a frame on the page: charts, their descriptions and tables, tooltips and text
// controls/  widgets, presets, Play and Run
// handles/   the handles on the map
// tools/     Share, Present, Export and Code
// lecture/   a list of steps, with its editor and the clicker
// lessons/   a lesson's controls, exercises and menu, and the glossary's search
// pages/     the kinds of page, which put the rest together
import { loadPlotlyBy } from "./charts/chart_group.js";
import { element } from "./common/dom.js";
import { Lecture } from "./lecture/lecture.js";
import { glossarySearch } from "./lessons/glossary.js";
import { ExportedView } from "./pages/exported_view.js";
import { Lab } from "./pages/lab.js";
import { Lessons } from "./pages/lessons.js";
import { StaticFrame } from "./pages/static_frame.js";
/** @import { Options, Page } from "./types.js" */

/**
 * Draw a page into `parent`.
 *
 * The page's root has the class "ml". Its `data-state` is "working" until the full frame of the
 * newest settings is on screen, and then "ready". After a script error it is "failed".
 * @param {Element} parent
 * @param {Options} options
 * @param {() => Promise<unknown>} loadPlotly
 * @returns {Page}
 */
export function mount(parent, options, loadPlotly) {
  loadPlotlyBy(loadPlotly);
  const node = element(`div.ml.ml-in-${options.mode}`, { "data-state": "working" });
  parent.replaceChildren(node);
  if (options.kind === "glossary") {
    node.append(glossarySearch(document));
    node.dataset.state = "ready";
    return { close() {} };
  }
  if (options.kind === "lecture") return new Lecture(node, options);
  if (options.kind === "lessons") return new Lessons(node, options);
  if (options.mode === "file") return new ExportedView(node, options);
  if (options.mode === "static") return new StaticFrame(node, options);
  return new Lab(node, options);
}
