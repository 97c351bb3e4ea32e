// The menu of lessons.
import { element } from "../common/dom.js";

/** @import { LessonMenu } from "../types.js" */

/**
 * The children of its `select`. Lessons that follow each other in one chapter form a group.
 * @param {LessonMenu} menu
 */
export function menuEntries({ lessons, chapters }) {
  /** @type {(HTMLOptionElement | HTMLOptGroupElement)[]} */
  const entries = [];
  for (const [index, [value, title]] of lessons.entries()) {
    const option = element("option", { value }, `${index + 1}. ${title}`);
    const label = chapters[index];
    if (!label) entries.push(option);
    else if (label === chapters[index - 1]) entries.at(-1)?.append(option);
    else entries.push(element("optgroup", { label }, option));
  }
  return entries;
}
