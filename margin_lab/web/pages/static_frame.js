// The page of a user's table. Streamlit has computed its frame, and gets each change as an event.
import { FrameView } from "../charts/frame_view.js";
import { button, element, firstClickOnly, showText, updateChildren } from "../common/dom.js";
import { copyableText, openDialog } from "../tools/dialog.js";
import { saveFile } from "../tools/downloads.js";
import { figureExportSection } from "../tools/figure_export.js";
import { TablePreview } from "./table_preview.js";

/** @import { StaticFrameOptions, TableChanges, TableMenu } from "../types.js" */
/** @import { TableNote, TablePage } from "../types.js" */

const CODE_BOX_ROWS = 22;
const CLASS_TABLE = { tabIndex: 0, role: "group", "aria-label": "The classes" };
const SHARE_NOTE = "The link opens this view. It holds neither your file nor your choices.";
const PREVIEW_NOTE =
  "Mark the rows that are the header or are skipped, and set each column's type.";

export class StaticFrame {
  #node;
  #options;
  /** @type {TablePage} */
  #page;
  /** @type {[number, string, TableChanges][]} The events that the server has yet to confirm. */
  #pending = [];
  #frameView = new FrameView({ onTap: (branch) => this.#send({ branch }) });
  #preview = new TablePreview((changes) => this.#send(changes));
  #tabs = element("div.ml-tabs", { role: "tablist" });
  #tools = element("nav.ml-tools", { "aria-label": "Tools" });
  #warnings = element("div.ml-notices", { role: "alert" });
  #message = element("p.ml-notices", { role: "alert" });
  #panel = element("div.ml-panel");
  #reading = element("section.ml-stack.own-reading");

  /**
   * @param {HTMLElement} node
   * @param {StaticFrameOptions} options
   */
  constructor(node, options) {
    this.#node = node;
    this.#options = options;
    this.#page = JSON.parse(options.page);
    const { chartsNode, textNode } = this.#frameView;
    const working = element("div.ml-working.own-working", { role: "status" }, "Working…");
    const main = element("div.ml-main", {}, this.#message, this.#warnings, chartsNode);
    const side = element("div.ml-side", {}, this.#panel);
    node.append(
      element("header.ml-head", {}, element("h1", {}, this.#page.title), this.#tabs, this.#tools),
      element("div.ml-body", {}, main, textNode, side, this.#reading),
      working,
    );
    this.update(options);
  }

  /** @param {StaticFrameOptions} options */
  async update(options) {
    this.#options = options;
    this.#page = JSON.parse(options.page);
    this.#pending = this.#pending.filter(([number]) => number > this.#page.last_event);
    if (this.#pending.length) {
      options.send?.(JSON.stringify(this.#pending));
      return; // This page is out of date, and would undo on screen what the user has just chosen.
    }
    const { output, message, warnings, menus, buttons } = this.#page;
    this.#node.dataset.state = "working";
    const focused =
      this.#node.contains(document.activeElement) && document.activeElement?.ariaLabel;
    this.#showHead();
    showText(this.#message, message);
    this.#warnings.replaceChildren(...warnings.map((note) => this.#note(note)));
    this.#warnings.hidden = !warnings.length;
    const buttonNodes = buttons.map((note) => this.#button(note));
    const actions = element("div.ml-chips", {}, buttonNodes);
    const [source, ...others] = menus.map((menu) => this.#menu(menu));
    const label = this.#page.reading?.label ?? "";
    const change = button("", "Change", () => this.#reading.scrollIntoView({ behavior: "smooth" }));
    const labelLine = element("p.own-note", { hidden: !label }, `The label is “${label}”.`, change);
    this.#panel.replaceChildren(source, labelLine, ...others, actions);
    this.#showReading();
    for (const control of this.#node.querySelectorAll("select, input, button")) {
      if (focused && control.ariaLabel === focused && control instanceof HTMLElement) {
        control.focus({ preventScroll: true });
      }
    }
    this.#frameView.chartsNode.hidden = this.#frameView.textNode.hidden = !output;
    const wasDrawn = await this.#frameView.show(output?.frame ?? {});
    this.#frameView.announceSentence();
    if (wasDrawn && !this.#pending.length) this.#node.dataset.state = "ready";
  }

  close() {
    this.#frameView.close();
  }

  /**
   * Streamlit passes on only the last of several quick events, so each repeats the unconfirmed.
   * @param {TableChanges} changes
   */
  #send(changes) {
    this.#node.dataset.state = "working";
    const number = (this.#pending.at(-1)?.[0] ?? this.#page.last_event) + 1;
    this.#pending.push([number, this.#page.source, changes]);
    this.#options.send?.(JSON.stringify(this.#pending));
  }

  #showHead() {
    const { views, view: openView, output, link } = this.#page;
    const tabs = views.map(([view, title]) => {
      const properties = { role: "tab", "aria-selected": view === openView, "aria-label": title };
      return button("", title, () => this.#send({ view }), properties);
    });
    this.#tabs.replaceChildren(...tabs);

    const name = `your_data-${openView}`;
    const address = new URL(this.#options.root + link, location.href).href;
    const share = () => {
      const box = copyableText(address, { label: "The link" });
      openDialog(this.#node, "Share", element("p", {}, SHARE_NOTE), box);
    };
    const exportFiles = () => {
      const csv = () => `data:text/csv;charset=utf-8,${encodeURIComponent(output?.csv ?? "")}`;
      const numbers = button("", "Numbers as CSV", () => saveFile(csv(), `${name}.csv`));
      const data = [element("h3", {}, "Data"), element("div.ml-chips", {}, numbers)];
      const pictures = figureExportSection(this.#frameView, name);
      openDialog(this.#node, "Export", pictures, element("section", {}, data));
    };
    const code = () => {
      const box = copyableText(output?.script ?? "", { label: "The script", rows: CODE_BOX_ROWS });
      const { dialog } = openDialog(this.#node, "Code", element("div.ml-code", {}, box));
      dialog.classList.add("ml-broad");
    };
    // An upload never reaches the stage's address, so this page presents itself.
    const present = () =>
      document.fullscreenElement ? document.exitFullscreen() : this.#node.requestFullscreen();
    this.#tools.replaceChildren(
      button(".ml-tool", "Share", share),
      button(".ml-tool", "Present", present, { disabled: !output || !document.fullscreenEnabled }),
      button(".ml-tool", "Export", exportFiles, { disabled: !output }),
      button(".ml-tool", "Code", code, { disabled: !output }),
    );
  }

  #showReading() {
    const { reading } = this.#page;
    this.#reading.hidden = !reading;
    if (!reading) return;
    const { description, menus, preview, notes, classes } = reading;
    if (preview) this.#preview.show(preview);
    const classRows = classes.map((cells, index) =>
      element(
        "tr",
        {},
        cells.map((cell) => element(index ? "td" : "th", {}, cell)),
      ),
    );
    updateChildren(this.#reading, [
      element("h2", {}, "How the table was read"),
      element("p", {}, description, preview?.rows.length ? ` ${PREVIEW_NOTE}` : ""),
      element(
        "div.ml-chips",
        {},
        menus.map((menu) => this.#menu(menu)),
      ),
      ...(preview?.rows.length ? [this.#preview.node] : []),
      ...notes.map((note) => this.#note(note)),
      element("div.own-table", CLASS_TABLE, element("table", {}, classRows)),
    ]);
  }

  /** @param {TableNote} note */
  #note(note) {
    return element("p.own-note", {}, note.text, note.undo && this.#button(note));
  }

  /** @param {TableNote} note */
  #button({ undo, changes }) {
    return button(
      "",
      undo,
      firstClickOnly(() => this.#send(changes)),
      { "aria-label": undo },
    );
  }

  /** @param {TableMenu} menu */
  #menu({ name, label, options, value, most }) {
    /**
     * @param {unknown} shown
     * @param {string} blank The words of an extra option, whose value is undefined.
     * @param {(value: unknown) => unknown} toChoice
     */
    const select = (shown, blank, toChoice) => {
      const index = options.findIndex(([, option]) => option === shown);
      const node = element("select", { "aria-label": label }, [
        ...options.map(([words]) => element("option", {}, words)),
        (index < 0 || most > 1) && element("option", { disabled: index < 0 }, blank),
      ]);
      node.selectedIndex = index < 0 ? options.length : index;
      node.onchange = () => this.#send({ [name]: toChoice(options[node.selectedIndex]?.[1]) });
      return node;
    };
    /** @type {HTMLElement[]} */
    let inputs = [select(value, "choose…", (chosen) => chosen)];
    if (Array.isArray(value)) {
      inputs = [...value, undefined].slice(0, most).map((shown, place) =>
        select(shown, shown ? "(remove)" : "add…", (chosen) => {
          const list = [...new Set(value.toSpliced(place, 1, chosen))].filter(Boolean);
          return list.length ? list : null;
        }),
      );
    } else if (!options.length) {
      const box = element("input.ml-value", { type: "text", "aria-label": label });
      box.value = String(value ?? "");
      box.onchange = () => {
        const number = Number(box.value.replace(",", ".") || Number.NaN);
        if (Number.isFinite(number)) this.#send({ [name]: number });
        else box.value = String(value ?? "");
      };
      inputs = [box];
    }
    const heading = element("div.ml-heading", {}, element("span", {}, label), inputs);
    return element("div.ml-choice", {}, heading);
  }
}
