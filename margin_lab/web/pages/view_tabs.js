// The ways from one view of a page to another: its tabs, and Next if the views are steps.
import { button, element, firstClickOnly, showText, updateChildren } from "../common/dom.js";
/** @import { PageSpec, ViewSpec } from "../types.js" */

export class ViewTabs {
  node = element("div.ml-tabs", { role: "tablist" });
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
          "data-view": view.key,
        },
      ),
    );
    const hadFocus = this.node.contains(document.activeElement);
    updateChildren(this.node, this.#showsTabs ? tabs : []);
    if (hadFocus) tabs[openIndex].focus();

    const next = areSteps ? views.at(openIndex + 1) : undefined;
    showText(this.#nextButton, next && `Next: ${next.title} →`);
    this.#nextButton.onclick = firstClickOnly(() => next && this.#onChoose(next));
    const page = openView.own_page;
    showText(this.ownPageLink, page ? `Open the page “${page.title}”` : "");
    this.onward.hidden = !next && !page;
  }
}
