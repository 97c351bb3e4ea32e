// Downloads the script, starts it, and reports its errors on the page.
//
// This module imports nothing, because its source is put into the page itself. The stage and
// exported files call `start`, and Streamlit calls the default export as its component.
//
// A download that fails is repeated until the server answers. Any other error is a defect that
// waiting cannot cure, so it is shown on the page and logged to the console.
/** @import { Options, Page, ServedOptions } from "./types.js" */
/** @typedef {{ main: typeof import("./main.js"), loadPlotly: () => Promise<unknown> }} Script */

const RETRY_MS = 1500;
/** The path under which the server offers the script's files. */
const ASSETS_PATH = "stage/assets/";
/** A module's name is this and its path. See frames/documents.py. */
const MODULE_PREFIX = "margin-lab-web/";
const MAIN_MODULE = `${MODULE_PREFIX}main.js`;
/** How the address of one of Streamlit's scripts goes on after the lab's base address. */
const STREAMLIT_SCRIPT = /static\/js\/[^/]+\.js$/;
const LONGEST_ERROR_MESSAGE = 300;
/** Inline, since the style sheet may be what failed to load. */
const BANNER_STYLE = `position: fixed; inset: 0 0 auto; z-index: 1000000; display: flex; gap: 1em;
  align-items: center; justify-content: space-between; padding: 0.6em 1em; background: #fde8c8;
  color: #1b2330; font: 1rem/1.3 system-ui, sans-serif; overflow-wrap: anywhere`;

/** Streamlit may evaluate this module more than once in a visit, so this is kept on the window. */
const visit = /** @type {{ marginLabScript?: Promise<Script> }} */ (window);

/**
 * Show a message at the top of the window, unless one of its class is there already.
 * @param {string} className
 * @param {string} text
 */
function showBanner(className, text) {
  if (document.querySelector(`.${className}`)) return;
  const banner = document.createElement("div");
  banner.className = className;
  banner.setAttribute("role", "alert");
  banner.style.cssText = BANNER_STYLE;
  const close = document.createElement("button");
  close.textContent = "Dismiss";
  close.style.cssText = "flex: none; font: inherit; background: #fff; color: inherit";
  close.onclick = () => banner.remove();
  banner.append(text, close);
  document.body.append(banner);
}

/** @param {unknown} error */
function showScriptError(error) {
  const detail = String(error).slice(0, LONGEST_ERROR_MESSAGE);
  showBanner(
    "ml-script-error",
    `This page's script failed, so what you see may be out of date. Reload the page. (${detail})`,
  );
  for (const page of document.querySelectorAll('.ml[data-state="working"]')) {
    page.setAttribute("data-state", "failed");
  }
}

/**
 * Show the errors that nothing catches. The browser logs these to the console by itself.
 * @param {boolean} sharesPage Whether Streamlit's script runs here too. Its errors are left to it.
 */
function showUncaughtErrors(sharesPage) {
  /** @param {unknown} error */
  const show = (error) => {
    // A stack names one of our modules by its name, or by the address that it was imported from.
    const stack = error instanceof Error ? error.stack : undefined;
    const isOurs = !sharesPage || stack?.includes(MODULE_PREFIX) || stack?.includes("blob:");
    // An event with no error is a warning, such as that of a ResizeObserver that is behind.
    if (error && isOurs) showScriptError(error);
  };
  addEventListener("error", (event) => show(event.error));
  addEventListener("unhandledrejection", (event) => show(event.reason));
}

/**
 * Add an element that loads a file to the page's head, and resolve once the file has loaded.
 * @param {"script" | "link"} tag
 * @param {Record<string, string>} properties
 */
function loadByElement(tag, properties) {
  return new Promise((resolve, reject) => {
    const node = Object.assign(document.createElement(tag), properties);
    node.onload = resolve;
    node.onerror = () => {
      node.remove();
      reject(new Error(`Could not load ${properties.src ?? properties.href}`));
    };
    document.head.append(node);
  });
}

/**
 * Import the main module from the sources of all modules. Each source gets a `blob:` address,
 * which takes the place of its name in the later ones.
 * @param {Record<string, string>} sources By name, each after those that it imports.
 * @returns {Promise<Script["main"]>}
 */
function importFromSources(sources) {
  /** @type {Record<string, string>} */
  const addresses = {};
  for (const [name, source] of Object.entries(sources)) {
    let linked = source;
    for (const [imported, address] of Object.entries(addresses)) {
      linked = linked.replaceAll(`from "${imported}";`, `from "${address}";`);
    }
    addresses[name] = URL.createObjectURL(new Blob([linked], { type: "text/javascript" }));
  }
  return import(addresses[MAIN_MODULE]);
}

/**
 * Download a file, however long the network or the server is away.
 * @param {string} address
 * @returns {Promise<string>} Its text.
 */
async function download(address) {
  try {
    for (;;) {
      const response = await fetch(address).catch(() => null);
      if (response?.status === 404) throw new Error("The server no longer has this page's script.");
      const text = response?.ok && (await response.text().catch(() => null));
      if (text) return text;
      showBanner("ml-download-notice", "No answer from the server. Trying again…");
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  } finally {
    document.querySelector(".ml-download-notice")?.remove();
  }
}

/**
 * Load the script from the server. Plotly is left until the script asks for it.
 *
 * An element does not say why it failed to load. So after a failure its file is downloaded into the
 * browser's cache until that succeeds, and loaded once more. A second failure is final.
 * @param {ServedOptions} options
 * @returns {Promise<Script>}
 */
async function loadFromServer({ root, assets }) {
  /** @param {string} name */
  const addressOf = (name) => new URL(root + ASSETS_PATH + name, location.href).href;
  /**
   * @param {string} address
   * @param {() => Promise<unknown>} load
   */
  const loadFile = (address, load) => load().catch(() => download(address).then(load));

  const src = addressOf(assets.plotly);
  /** @type {Promise<unknown> | undefined} */
  let plotlyLoaded;
  const loadPlotly = () => {
    plotlyLoaded ??= loadFile(src, () => loadByElement("script", { src })).catch(reportFailure);
    return plotlyLoaded;
  };
  const href = addressOf(assets.style);
  const styleLoaded = loadFile(href, () => loadByElement("link", { rel: "stylesheet", href }));
  const imported = download(addressOf(assets.modules)).then(JSON.parse).then(importFromSources);
  const [main] = await Promise.all([imported, styleLoaded]);
  return { main, loadPlotly };
}

/**
 * @param {Options} options
 * @returns {Promise<Script>}
 */
async function load(options) {
  showUncaughtErrors(options.mode === "lab" || options.mode === "static");
  if (options.mode !== "file") return loadFromServer(options);
  return { main: await import(MAIN_MODULE), loadPlotly: async () => {} };
}

/** @param {unknown} error An error that was caught, and that the browser has thus not logged. */
function reportFailure(error) {
  console.error(error);
  showScriptError(error);
}

/**
 * Draw a page into `parent`. The script is loaded once for the whole visit.
 * @param {Element} parent
 * @param {Options} options
 * @returns {Promise<Page | null>} Null if the script failed, or the visitor has left the page.
 */
export async function start(parent, options) {
  try {
    visit.marginLabScript ??= load(options);
    const { main, loadPlotly } = await visit.marginLabScript;
    return parent.isConnected ? main.mount(parent, options, loadPlotly) : null;
  } catch (error) {
    reportFailure(error);
    return null;
  }
}

/**
 * The lab's base address as the browser sees it, with any prefix that a proxy hides from the server.
 * Streamlit's script was loaded from there. The page's address may have changed since.
 */
function rootOfStreamlit() {
  const addresses = performance.getEntriesByType("resource").map((entry) => entry.name);
  const script = addresses.find(
    (address) => address.startsWith(location.origin) && STREAMLIT_SCRIPT.test(address),
  );
  return script?.replace(STREAMLIT_SCRIPT, "");
}

/** @type {WeakMap<Element, Promise<Page | null>>} */
const pagesByParent = new WeakMap();

/**
 * Streamlit's component. Streamlit calls it whenever its data change, and calls the function that
 * it returns when the component leaves the page.
 * @param {object} component
 * @param {Extract<Options, ServedOptions>} component.data
 * @param {HTMLElement} component.parentElement
 * @param {(name: string, value: string) => void} component.setTriggerValue
 */
export default function streamlitComponent({ data, parentElement, setTriggerValue }) {
  const parent = /** @type {Element} */ (parentElement.querySelector(".ml-place"));
  const served = { ...data, root: rootOfStreamlit() ?? data.root };
  /** @type {Options} */
  const options =
    served.mode === "static"
      ? { ...served, send: (value) => setTriggerValue("event", value) }
      : served;
  const started = pagesByParent.get(parent);
  if (!started) pagesByParent.set(parent, start(parent, options));
  else if (options.mode === "static") started.then((page) => page?.update?.(options));
  return () => pagesByParent.get(parent)?.then((page) => page?.close());
}
