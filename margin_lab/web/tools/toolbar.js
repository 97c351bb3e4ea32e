// The buttons Share, Present, Export and Code of a page of views.
//
// The picture may lag behind the settings, and each tool describes the settings. Links and code are
// made from them at once, and Export waits for their frame.
import { button, element, LAB_LINK_TARGET } from "../common/dom.js";
import { checkboxes, optionElements } from "../controls/inputs.js";
import { openCodeDialog, openExportDialog } from "./export_dialog.js";
import { openPresentDialog, openShareDialog } from "./links.js";

/** @import { Lab } from "../pages/lab.js" */

/** Present starts with this many of the view's main controls checked. */
const CONTROLS_ON_STAGE = 2;

/**
 * The link to the lab. Of the ways to present a view, only the covered answer applies there.
 * @param {Lab} lab
 */
function labLink(lab) {
  const { answers } = lab.display;
  return lab.linkTo(lab.settings.spec.slug, answers ? { answers } : {});
}

/** @param {Lab} lab */
function share(lab) {
  const stage = lab.linkTo(`stage/${lab.pageName}`, lab.display);
  openShareDialog(lab.node, lab.root, { lab: labLink(lab), stage });
}

/** @param {Lab} lab */
function present(lab) {
  const { view } = lab.settings;
  const controls = checkboxes(
    "show",
    lab.applicableControls.map((control) => [control.name, control.short]),
  );
  controls.check(view.main_controls.slice(0, CONTROLS_ON_STAGE));
  const answers = checkboxes("answers", [["hide", "Hide the answer at first"]]);
  answers.check([lab.display.answers ?? ""]);
  const picture = element(
    "select",
    { hidden: view.plots < 2 || view.needs_all_plots, "aria-label": "Pictures" },
    optionElements([
      ["0", "Every picture"],
      ["1", "The first picture"],
      ["2", "The second picture"],
    ]),
  );
  const stageLink = () =>
    lab.linkTo(`stage/${lab.pageName}`, {
      show: controls.checked().join(",") || "none",
      ...(picture.value !== "0" && { picture: picture.value }),
      ...(answers.checked().length > 0 && { answers: "hide" }),
    });
  const heading = element("h3", {}, "Controls to show");
  const choices = [heading, controls.node, picture, answers.node];
  openPresentDialog(lab.node, lab.root, { title: view.title, stageLink }, choices);
}

const TOOLS = { Share: share, Present: present, Export: openExportDialog, Code: openCodeDialog };

export class Toolbar {
  /** U+FE0E keeps an iPhone from drawing the arrow as an emoji. */
  #labLink = element("a.ml-tool", { target: LAB_LINK_TARGET }, "Full lab ↗\uFE0E");
  /** @type {((lab: Lab) => unknown) | null} The tool that was pressed, until it opens. */
  #pendingTool = null;
  #lab;

  /** @param {Lab} lab */
  constructor(lab) {
    this.#lab = lab;
    /** @param {keyof typeof TOOLS} name */
    const tool = (name) =>
      button(".ml-tool", name, () => {
        lab.player.pause();
        this.#pendingTool = TOOLS[name];
        this.sync();
      });
    // A lecture has an Export of its own, and a link away from it would be a trap.
    const onStage = lab.isStep ? [] : [tool("Export"), this.#labLink];
    const others = lab.isOnStage ? onStage : [tool("Present"), tool("Export"), tool("Code")];
    this.node = element("nav.ml-tools", { "aria-label": "Tools" }, tool("Share"), others);
  }

  /** A tool that is pressed before the server has read the page's link opens once it has. */
  sync() {
    if (this.#lab.isOpeningLink) return;
    this.#labLink.href = labLink(this.#lab);
    const open = this.#pendingTool;
    this.#pendingTool = null;
    open?.(this.#lab);
  }

  closeDialogs() {
    this.#pendingTool = null;
    for (const dialog of this.#lab.node.querySelectorAll("dialog")) dialog.close();
  }
}
