// The ways from one view of a page to another: its tabs, and Next if the views are steps.
import { button, element, firstClickOnly, showText, updateChildren } from "../common/dom.js";
/** @import { PageSpec, ViewSpec } from "../types.js" */

export class ViewTabs {
  /** Holds the tabs, if there are any. The stage puts its actions after them. */
  node = element("div.ml-tabs");
  #tabList = element("div.ml-tab-list", { role: "tablist", "aria-label": "Views" });
  #nextButton = button(".ml-primary", "", null, { hidden: true });
  /** Leads from a step to the page on which it stands alone. The page gives it its address. */
  ownPageLink = element("a", { hidden: true });
  /** What goes under the sentence. */
  onward = element("div.ml-onward", { hidden: true }, this.#nextButton, this.ownPageLink);
  #spec;
  #showsTabs;
  #onChoose;

  /**
   * @param {PageSpec} spec
   * @param {{ isAlone: boolean, onChoose: (view: ViewSpec) => void }} options With `isAlone`, there
   *   are no tabs.
   */
  constructor(spec, { isAlone, onChoose }) {
    this.#spec = spec;
    this.#showsTabs = spec.views.length > 1 && !isAlone;
    this.#onChoose = onChoose;
    this.#tabList.onkeydown = (event) => this.#moveFocus(event);
  }

  /** @param {ViewSpec} openView */
  show(openView) {
    const { views, numbered: areSteps } = this.#spec;
    const openIndex = views.indexOf(openView);
    const tabs = views.map((view, index) =>
      button(
        "",
        areSteps ? `${index + 1}. ${view.title}` : view.title,
        () => this.#onChoose(view),
        {
          role: "tab",
          "aria-selected": view === openView,
          tabIndex: view === openView ? 0 : -1,
          "data-view": view.key,
        },
      ),
    );
    const next = areSteps ? views.at(openIndex + 1) : undefined;
    const focused = document.activeElement;
    const losesFocus = this.node.contains(focused) || (focused === this.#nextButton && !next);
    updateChildren(this.#tabList, tabs);
    updateChildren(this.node, this.#showsTabs ? [this.#tabList] : []);
    if (losesFocus) tabs[openIndex].focus();
    // On a phone the tabs are one row, which scrolls. The open one goes to its middle.
    const [row, tab] = [this.node, tabs[openIndex]].map((node) => node.getBoundingClientRect());
    if (this.#showsTabs) this.node.scrollLeft += tab.x + tab.width / 2 - (row.x + row.width / 2);

    showText(this.#nextButton, next && `Next: ${next.title} →`);
    this.#nextButton.onclick = firstClickOnly(() => next && this.#onChoose(next));
    const page = openView.own_page;
    showText(this.ownPageLink, page ? `Open the page “${page.title}”` : "");
    this.onward.hidden = !next && !page;
  }

  /**
   * The tabs are one tab stop. The arrow keys move among them, and Enter opens one.
   * @param {KeyboardEvent} event
   */
  #moveFocus(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const tabs = [...this.#tabList.querySelectorAll("button")];
    const index = tabs.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    /** @type {Record<string, number | undefined>} */
    const targets = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 };
    const target = targets[event.key];
    if (target === undefined) return;
    event.preventDefault();
    tabs.at(target % tabs.length)?.focus();
  }
}
