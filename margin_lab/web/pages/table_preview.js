// A table's first rows as they were read, with a menu for each row's role and each column's type.
import { element } from "../common/dom.js";
import { optionElements } from "../controls/inputs.js";

/** @import { TableChanges, TablePreviewData } from "../types.js" */

const COLUMNS_PER_PAGE = 50;
const ROLES = ["header", "data", "skipped"];

/**
 * @param {string} label
 * @param {string[]} options
 * @param {string} value If it is no option, it is shown but cannot be chosen.
 * @param {(value: string) => void} onChoose
 */
function menu(label, options, value, onChoose) {
  const node = element("select", { "aria-label": label, onchange: () => onChoose(node.value) }, [
    !options.includes(value) && element("option", { value, disabled: true }, value || "choose…"),
    ...optionElements(options.map((option) => [option, option])),
  ]);
  node.value = value;
  return node;
}

export class TablePreview {
  #pager = element("div");
  #scroller = element("div.own-table.own-preview", {
    tabIndex: 0,
    role: "group",
    "aria-label": "First and last rows",
  });
  node = element("div.ml-stack", {}, this.#pager, this.#scroller);
  #firstColumn = 0;
  #onChange;

  /** @param {(changes: TableChanges) => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @param {TablePreviewData} preview */
  show(preview) {
    const { rows, columns, types } = preview;
    const width = columns.length || Math.max(0, ...rows.map((row) => row.cells.length));
    if (this.#firstColumn >= width) this.#firstColumn = 0;
    const count = Math.min(COLUMNS_PER_PAGE, width - this.#firstColumn);
    const places = Array.from({ length: count }, (_, index) => this.#firstColumn + index);
    this.#showPager(preview, width);

    const heads = columns.slice(places[0], places[0] + count).map(({ name, type }) => {
      const choose = menu(`Type of ${name}`, types, type, (chosen) =>
        this.#onChange({ column_types: { [name]: chosen } }),
      );
      return element("th", { title: name, "data-type": type }, name, choose);
    });
    const firstHeader = rows.find((row) => row.role === "header")?.number ?? 0;
    const lines = rows.map((row, index) => {
      const roles = row.number < firstHeader ? ROLES.filter((role) => role !== "data") : ROLES;
      const choose = menu(`Row ${row.number}`, roles, row.role, (role) => {
        row.role = role;
        preview.skipped = preview.skipped.filter((number) => number !== row.number);
        if (role === "skipped") preview.skipped.push(row.number);
        const header = rows.filter((one) => one.role === "header").map((one) => one.number);
        this.#onChange({ header_row: header, skip_rows: preview.skipped });
      });
      const cells = places.map((place) =>
        element("td", { "data-type": columns[place]?.type ?? "" }, row.cells[place]),
      );
      const number = element("th", {}, `${row.number} `, choose);
      const line = element("tr", { "data-role": row.role }, number, cells);
      line.classList.toggle("own-after-gap", index > 0 && row.number > rows[index - 1].number + 1);
      return line;
    });
    const head = element("thead", {}, element("tr", {}, element("th", {}, "row"), heads));
    this.#scroller.replaceChildren(element("table", {}, head, element("tbody", {}, lines)));
  }

  /**
   * A menu of the pages of a wide table's columns.
   * @param {TablePreviewData} preview
   * @param {number} width
   */
  #showPager(preview, width) {
    /** @type {string[]} */
    const pages = [];
    for (let first = 0; first < width; first += COLUMNS_PER_PAGE) {
      pages.push(`columns ${first + 1} to ${Math.min(first + COLUMNS_PER_PAGE, width)}`);
    }
    const choose = menu("Columns", pages, pages[this.#firstColumn / COLUMNS_PER_PAGE], (name) => {
      this.#firstColumn = pages.indexOf(name) * COLUMNS_PER_PAGE;
      this.show(preview);
    });
    this.#pager.replaceChildren(choose);
    this.#pager.hidden = pages.length < 2;
  }
}
