// Searches the glossary: on its own page, or in a dialog of the exported course.
import { element, showHtml, showText } from "../common/dom.js";
import { openDialog } from "../tools/dialog.js";

/** @import { SafeHtml } from "../types.js" */

/** @param {string} text Capitals, accents, subscripts and the kind of apostrophe do not count. */
function folded(text) {
  return text.normalize("NFKD").replaceAll(/\p{M}/gu, "").replaceAll("’", "'").toLowerCase();
}

/**
 * A box that hides each entry which lacks one of the typed words.
 * @param {ParentNode} scope What holds the glossary.
 */
export function glossarySearch(scope) {
  const input = element("input.ml-search", {
    type: "text",
    role: "searchbox",
    placeholder: "Search, as in gamma or noise",
    autocapitalize: "off",
    "aria-label": "Search the glossary",
  });
  const status = element("span.ml-note", { role: "status" });
  input.oninput = () => {
    const words = folded(input.value).split(/\s+/).filter(Boolean);
    let count = 0;
    for (const group of scope.querySelectorAll(".glossary > div")) {
      const before = count;
      for (const entry of group.querySelectorAll("section")) {
        const text = folded(`${entry.textContent} ${entry.dataset.also ?? ""}`);
        entry.hidden = !words.every((word) => text.includes(word));
        count += Number(!entry.hidden);
      }
      group.previousElementSibling?.toggleAttribute("hidden", count === before);
    }
    const found = count === 1 ? "1 entry" : `${count || "No"} entries`;
    showText(status, words.length ? found : "");
  };
  return element("div.ml-chips", {}, input, status);
}

/**
 * @param {HTMLElement} parent
 * @param {SafeHtml} html
 */
export function openGlossary(parent, html) {
  const entries = element("div");
  showHtml(entries, html);
  const search = glossarySearch(entries);
  openDialog(parent, "Glossary", search, entries).dialog.classList.add("ml-broad", "ml-glossary");
  search.querySelector("input")?.focus();
}
