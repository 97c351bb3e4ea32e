// Helpers that build and update elements. A string always goes in as text, except in `showHtml`.
/** @import { ElementOf, Properties, SafeHtml } from "../types.js" */

/** @typedef {Node | string | false | null | undefined} Child An empty value is left out. */

/**
 * Create an element.
 * @template {string} Selector
 * @param {Selector} selector The tag and its classes, as in "div.ml-row.ml-wide".
 * @param {Properties<ElementOf<Selector>>} [properties]
 * @param {(Child | Child[])[]} children
 * @returns {ElementOf<Selector>}
 */
export function element(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (name.includes("-") || name === "role") node.setAttribute(name, String(value));
    else Reflect.set(node, name, value);
  }
  for (const child of children.flat()) if (child) node.append(child);
  return /** @type {ElementOf<Selector>} */ (node);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * @param {"" | `.${string}`} classes
 * @param {string} text
 * @param {((event: MouseEvent) => void) | null} [onclick]
 * @param {Properties<HTMLButtonElement>} [properties]
 */
export function button(classes, text, onclick = null, properties = {}) {
  const selector = /** @type {"button"} */ (`button${classes}`);
  return element(selector, { type: "button", onclick, ...properties }, text);
}

/**
 * Wrap a click handler so that it ignores the second click of a double click, which may land on
 * whatever the first click has put there.
 *
 * The wrapper returns nothing, since false would cancel the click of a link or a checkbox inside.
 * @param {(event: MouseEvent) => unknown} handler
 * @returns {(event: MouseEvent) => void}
 */
export function firstClickOnly(handler) {
  return (event) => {
    if (event.detail < 2) handler(event);
  };
}

/** @type {WeakMap<HTMLElement, SafeHtml | undefined>} */
const shownHtml = new WeakMap();

/**
 * Show HTML in a node, or hide the node if there is none. Unchanged HTML is not parsed again.
 * @param {HTMLElement} node
 * @param {SafeHtml | undefined} html
 */
export function showHtml(node, html) {
  if (shownHtml.get(node) !== html) node.innerHTML = html ?? "";
  shownHtml.set(node, html);
  node.hidden = !html;
}

/**
 * Show text in a node, or hide the node if there is none. Unchanged text is left in place, or a
 * screen reader would repeat it.
 * @param {HTMLElement} node
 * @param {string | undefined} text
 */
export function showText(node, text) {
  if (node.textContent !== text) node.textContent = text ?? "";
  // A status is spoken only if it was there before its text. An empty one takes no room.
  node.hidden = !text && node.role !== "status";
}

/**
 * @param {HTMLElement} node A button that is either on or off.
 * @param {boolean} isPressed
 */
export function showPressed(node, isPressed) {
  node.setAttribute("aria-pressed", String(isPressed));
}

/**
 * Unlike a disabled button, it keeps the focus. Its handler must ignore the clicks.
 * @param {HTMLElement} node A button that may be out of use just after it is pressed.
 * @param {boolean} isDisabled
 */
export function showDisabled(node, isDisabled) {
  node.setAttribute("aria-disabled", String(isDisabled));
}

/**
 * Have a screen reader read on from a text's first paragraph. It says nothing of their parent.
 * @param {HTMLElement} text
 */
export function focusText(text) {
  const first = text.firstElementChild;
  if (!(first instanceof HTMLElement)) return;
  first.tabIndex = -1;
  first.focus({ preventScroll: true });
}

/**
 * Make these the node's children. Unlike `replaceChildren`, it does not touch a child that is in
 * place already, which therefore keeps its focus and any drag in progress.
 * @param {Element} node
 * @param {Element[]} children
 */
export function updateChildren(node, children) {
  for (const child of [...node.children]) if (!children.includes(child)) child.remove();
  for (const [index, child] of children.entries()) {
    if (node.children[index] !== child) node.insertBefore(child, node.children[index] ?? null);
  }
}

/**
 * Plotly's markup, such as a title, as plain text on one line. A power gets a caret.
 * @param {string} markup
 */
export function plainText(markup) {
  const spaced = markup.replaceAll("<br>", " ").replaceAll("<sup>", "^");
  return new DOMParser().parseFromString(spaced, "text/html").body.textContent ?? "";
}

/** The `target` of a link to the lab. From inside another site's iframe, it opens a new tab. */
export const LAB_LINK_TARGET = window.top === window ? "_self" : "_blank";
