// Makes Streamlit's menu work by keyboard. Streamlit runs this module as a component of its own.
//
// Streamlit's skip link leads to its main element, which holds the menu too. And it puts an open
// menu's links at the end of the document, after all that the page has.

const MENU = ".st-key-menu";
const SKIP_LINK = '[data-testid="stSkipToContent"]';
const OPEN_BUTTON = `${MENU} [data-testid="stPopoverButton"][aria-expanded="true"]`;
const OPEN_LINKS = '[data-testid="stPopoverBody"] a:not([disabled])';

/** @param {MouseEvent} event */
function skipMenu(event) {
  if (!(event.target instanceof Element && event.target.closest(SKIP_LINK))) return;
  const block = document.querySelector(MENU)?.closest('[data-testid="stLayoutWrapper"]');
  const content = block?.nextElementSibling;
  if (!(content instanceof HTMLElement)) return;
  event.preventDefault();
  event.stopPropagation();
  content.tabIndex = -1;
  content.addEventListener("blur", () => content.removeAttribute("tabindex"), { once: true });
  content.focus({ preventScroll: true });
}

/**
 * Put an open menu's links between its button and the next one in the tab order.
 * @param {KeyboardEvent} event
 */
function tabThroughMenu(event) {
  const opener = event.key === "Tab" && document.querySelector(OPEN_BUTTON);
  if (!(opener instanceof HTMLElement)) return;
  const stops = [
    opener,
    .../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(OPEN_LINKS)),
  ];
  const index = stops.indexOf(/** @type {HTMLElement} */ (event.target));
  if (index < 0) return;
  const next = stops[index + (event.shiftKey ? -1 : 1)];
  if (next) {
    event.preventDefault();
    next.focus();
  } else {
    // The menu shuts, and the browser goes on from its button.
    opener.focus();
    opener.click();
  }
}

export default function streamlitComponent() {
  const menu = document.querySelector(MENU);
  menu?.setAttribute("role", "navigation");
  menu?.setAttribute("aria-label", "Pages");
  // Streamlit runs this again for each page, and a key must be handled only once.
  const visit = /** @type {{ marginLabMenu?: AbortController }} */ (window);
  visit.marginLabMenu?.abort();
  visit.marginLabMenu = new AbortController();
  const options = { capture: true, signal: visit.marginLabMenu.signal };
  addEventListener("click", skipMenu, options);
  addEventListener("keydown", tabThroughMenu, options);
}
