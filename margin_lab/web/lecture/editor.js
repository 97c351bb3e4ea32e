// The dialog in which the draft is edited, and the ways into it: from Present, and from a lecture.
import { button, element, firstClickOnly, showText } from "../common/dom.js";
import { copyableText, openDialog } from "../tools/dialog.js";
import { downloadButton } from "../tools/downloads.js";
import {
  addSteps,
  clearDraft,
  DraftError,
  draftEntries,
  draftFragment,
  draftHeading,
  isDraftKey,
  setHeading,
} from "./draft.js";
import { lectureFragment } from "./link.js";
import { LONGEST, stepEditor, textBox } from "./step_editor.js";

/** @import { LectureHeading, Step } from "../types.js" */

const EMPTY_DRAFT = "There are no steps yet. On any view or lesson, open Present and add it.";

/**
 * Change the draft, and say so if that failed.
 * @param {() => unknown} change
 * @param {HTMLElement} problem
 */
function attempt(change, problem) {
  try {
    showText(problem, "");
    change();
  } catch (error) {
    if (!(error instanceof DraftError)) throw error;
    showText(problem, error.message);
  }
}

function problemNote() {
  return element("p.ml-problem", { role: "alert", hidden: true });
}

/**
 * The button that saves a lecture as one file, and what goes with it.
 * @param {URL} root The server's base address.
 * @param {() => string} fragment
 */
export function lectureExportSection(root, fragment) {
  const problem = problemNote();
  const save = downloadButton({
    label: "Save the lecture as HTML",
    address: () => new URL("take/lecture/file", root),
    body: fragment,
    fileName: "margin-lab-lecture.html",
    problem,
  });
  const note = "The file opens with no network. It has at most 25 MB, and takes about a minute.";
  return element("section", {}, save, element("p.ml-note", {}, note), problem);
}

/**
 * Open the editor. Every change is stored at once, and those of other tabs show as they are made.
 * @param {HTMLElement} parent The page's root.
 * @param {URL} root The server's base address.
 * @param {(fragment: string) => void} [onClose] Given by the lecture's own page, which then shows
 *   the draft. Any other page opens the lecture in a new tab.
 */
export function openEditor(parent, root, onClose) {
  const problem = problemNote();
  const heading = element("div.ml-row");
  const list = element("ol.ml-steps");
  const empty = element("p", {}, EMPTY_DRAFT);
  const link = element("div");
  const start = element("a.ml-button.ml-primary", { target: "_blank" }, "Open the lecture");
  const clear = button("", "Start a new lecture", () => {
    if (!confirm("Remove every step? Only a link that you have kept can bring them back.")) return;
    attempt(clearDraft, problem);
    draw();
  });
  const footer = element("section", {}, [
    start,
    element("p.ml-note", {}, "Keep this link, which is the lecture. It holds the right answers."),
    link,
    lectureExportSection(root, draftFragment),
    clear,
  ]);

  const showLink = () => {
    start.href = new URL(`stage/lecture#${draftFragment()}`, root).href;
    link.replaceChildren(copyableText(start.href, { label: "The lecture's link", rows: 2 }));
  };
  /** @param {string} title */
  const setTitle = (title) => {
    attempt(() => setHeading({ ...draftHeading(), title }), problem);
    showLink();
  };
  const draw = () => {
    const { title } = draftHeading();
    heading.replaceChildren(textBox("Title of the lecture", title, LONGEST.title, setTitle));
    const entries = draftEntries();
    const items = entries.map((entry, index) => {
      const position = { isFirst: index === 0, isLast: index === entries.length - 1 };
      return stepEditor(entry, position, (change, options) => {
        attempt(change, problem);
        if (!options) return showLink();
        draw();
        const selector = `[data-key="${entry.key}"] [aria-label="${options.focus}"]`;
        /** @type {HTMLElement | null} */ (list.querySelector(selector))?.focus();
      });
    });
    list.replaceChildren(...items);
    empty.hidden = entries.length > 0;
    footer.hidden = !entries.length;
    showLink();
  };
  draw();

  const { dialog } = openDialog(parent, "Lecture", heading, list, empty, problem, footer);
  dialog.classList.add("ml-editor");
  /** @param {StorageEvent} event */
  const followOtherTab = ({ key }) => (key === null || isDraftKey(key)) && draw();
  addEventListener("storage", followOtherTab);
  dialog.addEventListener("close", () => {
    removeEventListener("storage", followOtherTab);
    onClose?.(draftFragment());
  });
  if (!onClose) return;
  start.onclick = (event) => {
    event.preventDefault();
    dialog.close();
  };
}

/**
 * Edit a lecture that is open. If the draft is another one, the user first chooses what happens.
 * @param {HTMLElement} parent
 * @param {URL} root
 * @param {{ heading: LectureHeading, steps: Step[] }} lecture
 * @param {(fragment: string) => void} onClose
 */
export function editLecture(parent, root, { heading, steps }, onClose) {
  if (!steps.length || draftFragment() === lectureFragment(heading, steps)) {
    openEditor(parent, root, onClose);
    return;
  }
  const problem = problemNote();
  const replace = () => {
    clearDraft();
    setHeading(heading);
    addSteps(steps);
  };
  /** @param {() => unknown} change */
  const editAfter = (change) =>
    attempt(() => {
      change();
      dialog.close();
      openEditor(parent, root, onClose);
    }, problem);
  const choices = Object.entries({
    "Edit the draft": () => {},
    "Add this lecture's steps to the draft": () => addSteps(steps),
    "Replace the draft with this lecture": replace,
  }).map(([label, change]) => {
    const choose = firstClickOnly(() => editAfter(change));
    return button("", label, choose);
  });
  const count = draftEntries().length;
  const size = count === 1 ? "one step" : `${count} steps`;
  const finding = `This browser has a draft of ${size}, which differs from this lecture.`;
  const options = element("section", { hidden: !count }, element("p", {}, finding), choices);
  const { dialog } = openDialog(parent, "Edit", options, problem);
  if (!count) editAfter(replace);
}

/**
 * The part of Present that adds what is on screen to the draft.
 * @param {HTMLElement} parent
 * @param {URL} root
 * @param {{ title: string, stageLink: () => string }} source
 */
export function addToLectureSection(parent, root, { title, stageLink }) {
  const problem = problemNote();
  const status = element("span.ml-note", { role: "status" });
  const add = () => {
    const link = `/${stageLink().slice(root.href.length)}`;
    const count = addSteps([{ link, title, question: "", choices: [], answer: null, unused: [] }]);
    status.textContent = `It is step ${count}.`;
  };
  const edit = () => {
    section.closest("dialog")?.close();
    openEditor(parent, root);
  };
  const addOnce = firstClickOnly(() => attempt(add, problem));
  const buttons = [button("", "Add to lecture", addOnce), button("", "Edit the lecture", edit)];
  const section = element("section", {}, element("div.ml-chips", {}, buttons, status), problem);
  return section;
}
