// Small helpers for building the page. Strings always go in as text.

/** An element from "tag.class.class", its properties or attributes, and its children. */
export function el(kind, properties = {}, ...children) {
  const [tag, ...classes] = kind.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") node.setAttribute(name, value);
    else node[name] = value;
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export function button(kind, text, onclick, properties = {}) {
  return el(`button${kind}`, { type: "button", onclick, ...properties }, text);
}

/**
 * A handler that ignores a double click's second click, which may land on something new.
 * It returns nothing, since false would cancel the click of a link or a tick box inside.
 */
export const once = (act) => (event) => {
  if (event.detail < 2) act(event);
};

const filled = new WeakMap();

/** Show HTML that the server has made safe, or hide the node if there is none. */
export function fill(node, html) {
  if (filled.get(node) !== html) node.innerHTML = html ?? "";
  filled.set(node, html);
  node.hidden = !html;
}

export function say(node, text) {
  node.textContent = text ?? "";
  node.hidden = !text;
}

/** Make these the node's children. One that is already in place keeps its focus and its drag. */
export function arrange(node, children) {
  for (const child of [...node.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, place) => {
    if (node.children[place] !== child) node.insertBefore(child, node.children[place] ?? null);
  });
}

export function save(href, name) {
  el("a", { href, download: name }).click();
}

/** Text with a Copy button. `navigator.clipboard` is missing on plain HTTP, and this is not. */
export function copyable(text, label, rows = 3) {
  const box = el("textarea.ml-copy", { readOnly: true, value: text, rows, "aria-label": label });
  const copy = button("", "Copy", () => {
    box.focus();
    box.setSelectionRange(0, box.value.length);
    copy.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  });
  return el("div.ml-copyable", {}, box, copy);
}

/** A modal box over `root`. It closes on Escape, on its cross, and on a tap outside it. */
export function dialog(root, title, ...content) {
  const close = button(".ml-close", "✕", () => box.close(), { "aria-label": "Close" });
  const inner = el("div", {}, el("header", {}, el("h2", {}, title), close), ...content);
  const box = el("dialog.ml-dialog", { "aria-label": title }, inner);
  box.onclick = once((event) => event.target === box && box.close());
  box.onclose = () => box.remove();
  root.append(box);
  box.showModal();
  return inner;
}

/** The target of a link to the lab: from inside a course page, a new tab. */
export const OUTWARD = window.top === window ? "_self" : "_blank";

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A query with commas left as they are, as the server writes it. */
export const encode = (parts) => String(new URLSearchParams(parts)).replaceAll("%2C", ",");
export const decode = (query) => Object.fromEntries(new URLSearchParams(query));

/** The tab's own storage. A browser may refuse it, above all inside another site's frame. */
export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(`margin-lab:${key}`));
  } catch {
    return null;
  }
}

export function remember(key, value) {
  try {
    sessionStorage.setItem(`margin-lab:${key}`, JSON.stringify(value));
  } catch {
    // The address bar still holds this page's settings.
  }
}
