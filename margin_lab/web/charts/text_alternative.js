// A chart's description, which only a screen reader meets, and the button that opens its data as
// tables, which shows only while it has the focus.
import { button, element, plainText } from "../common/dom.js";
import { openDialog } from "../tools/dialog.js";
import { dataTables } from "./data_tables.js";
import { describe } from "./description.js";

/** @import { Figure } from "../types.js" */
/** @import { DataTable, Row } from "./data_tables.js" */

/** A chart is described once it has not changed for this long, and so never during a drag. */
const REST_MS = 300;
/** A map may have 62,500 cells, which would take a browser many seconds to lay out at once. */
const ROWS_AT_A_TIME = 500;

/** @param {DataTable} table */
function tableElement({ caption, rows }) {
  const columns = [...new Set(rows.flatMap(Object.keys))].filter((title) =>
    rows.some((row) => row[title]),
  );
  /** @param {Row} row */
  const rowElement = (row) =>
    element("tr", {}, ...columns.map((title) => element("td", {}, row[title])));
  const head = element("tr", {}, ...columns.map((title) => element("th", { scope: "col" }, title)));
  const body = element("tbody");
  const addRows = () => {
    const added = rows.slice(body.rows.length, body.rows.length + ROWS_AT_A_TIME).map(rowElement);
    body.append(...added);
    more.textContent = `Show more than ${body.rows.length} of the ${rows.length} rows`;
    more.hidden = body.rows.length === rows.length;
    return added[0];
  };
  const more = button("", "", () => Object.assign(addRows(), { tabIndex: -1 }).focus());
  addRows();
  const parts = [element("caption", {}, caption), element("thead", {}, head), body];
  const scrolling = { tabIndex: 0, role: "group", "aria-label": caption };
  return element("div.ml-data", scrolling, element("table", {}, parts), more);
}

/** @param {Figure} figure */
export function titleOf(figure) {
  return plainText(figure.layout.title?.text || "A chart");
}

export class TextAlternative {
  #description = element("p.ml-unseen");
  #button = button(".ml-data-button", "Data table", () => this.#openTables(), { hidden: true });
  nodes = [this.#description, this.#button];
  /** @type {Figure | null} */
  #figure = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * The old description goes at once, since it may hold an answer that is now hidden.
   * @param {Figure} figure
   * @param {string} title
   */
  show(figure, title) {
    if (figure === this.#figure) return;
    this.#figure = figure;
    this.#description.textContent = "";
    this.#button.hidden = Boolean(figure.layout.meta?.is_covered);
    this.#button.setAttribute("aria-label", `Data table: ${title}`);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#description.textContent = describe(figure);
    }, REST_MS);
  }

  #openTables() {
    const figure = this.#figure;
    const page = this.#button.closest(".ml");
    if (!figure || !(page instanceof HTMLElement)) return;
    const summary = element("p", {}, describe(figure));
    const tables = dataTables(figure).map(tableElement);
    openDialog(page, titleOf(figure), summary, ...tables).dialog.classList.add("ml-broad");
  }
}
