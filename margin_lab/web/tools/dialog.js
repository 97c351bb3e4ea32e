// The modal dialog in which each tool opens, and a box of text to copy from it.
import { button, element, firstClickOnly } from "../common/dom.js";

/**
 * Open a dialog. It closes on Escape, on its ✕, and on a tap outside it.
 * @param {HTMLElement} parent The page's root, whose styles the dialog inherits.
 * @param {string} title
 * @param {HTMLElement[]} content
 * @returns The dialog, and its body, to which more can be appended.
 */
export function openDialog(parent, title, ...content) {
  // It gets the focus, and Orca says nothing else of the dialog that has opened.
  const close = button(".ml-close", "✕", () => dialog.close(), { "aria-label": `Close: ${title}` });
  const header = element("header", {}, element("h2", {}, title), close);
  const body = element("div", {}, header, content);
  /** @type {HTMLDialogElement} */
  const dialog = element("dialog.ml-dialog", { "aria-label": title }, body);
  // The body fills the dialog, so only a click on the backdrop has the dialog as its target.
  dialog.onclick = firstClickOnly((event) => event.target === dialog && dialog.close());
  dialog.onclose = () => dialog.remove();
  parent.append(dialog);
  dialog.showModal();
  return { dialog, body };
}

/**
 * Text with a Copy button. It uses `execCommand`, as `navigator.clipboard` is missing on plain HTTP.
 * @param {string} text
 * @param {{ label: string, rows?: number }} options
 */
export function copyableText(text, { label, rows = 3 }) {
  const box = element("textarea.ml-copy", {
    readOnly: true,
    value: text,
    rows,
    "aria-label": label,
  });
  const copy = button("", "Copy", () => {
    box.focus();
    box.setSelectionRange(0, box.value.length);
    copy.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  });
  return element("div.ml-copyable", {}, box, copy);
}
