// The buttons Share, Present and Export of the lessons.
import { button, element } from "../common/dom.js";
import { encodeQuery } from "../common/query.js";
import { openDialog } from "./dialog.js";
import { downloadButton } from "./downloads.js";
import { homeworkSection } from "./homework_form.js";
import { openPresentDialog, openShareDialog } from "./links.js";

/** @import { Option } from "../types.js" */

/**
 * @param {HTMLElement} parent
 * @param {URL} root
 */
function openCourseDialog(parent, root) {
  const problem = element("p.ml-problem", { role: "alert", hidden: true });
  const save = downloadButton({
    label: "Save the course as HTML",
    address: () => new URL("take/lessons/file", root),
    fileName: "margin-lab-course.html",
    problem,
  });
  const course = element("section", {}, [
    element("h3", {}, "Every lesson in one file, which opens with no network"),
    save,
    problem,
  ]);
  openDialog(parent, "Export", course, homeworkSection(root));
}

/**
 * @param {HTMLElement} parent The page's root.
 * @param {object} options
 * @param {URL} options.root The server's base address.
 * @param {boolean} options.isOnStage
 * @param {boolean} options.isStep Whether the lesson is in a lecture, which has its own Export.
 * @param {() => Option | undefined} options.chosenLesson Its key and title, once it has arrived.
 */
export function lessonToolbar(parent, { root, isOnStage, isStep, chosenLesson }) {
  /** @param {string} path */
  const linkTo = (path) =>
    new URL(`${path}?${encodeQuery({ lesson: chosenLesson()?.[0] })}`, root).href;
  const stageLink = () => linkTo("stage/lessons");
  const share = () => openShareDialog(parent, root, { lab: linkTo("lessons"), stage: stageLink() });
  const present = () =>
    openPresentDialog(parent, root, { title: chosenLesson()?.[1] ?? "", stageLink });
  /**
   * @param {string} label
   * @param {() => unknown} open
   */
  const tool = (label, open) => button(".ml-tool", label, () => chosenLesson() && open());
  return element("nav.ml-tools", { "aria-label": "Tools" }, [
    tool("Share", share),
    !isOnStage && tool("Present", present),
    !isStep && tool("Export", () => openCourseDialog(parent, root)),
  ]);
}
