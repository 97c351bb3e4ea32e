// What follows a lesson's question: its formal statements, its exercises and its source.
import { element, showHtml } from "../common/dom.js";
import { Exercise } from "./exercise.js";

/** @import { ExportedParts, ServedParts } from "./lesson_parts.js" */
/** @import { LessonFrame, Statement } from "../types.js" */

export class Further {
  #bodies;
  #exercises;

  /**
   * @param {string} lesson Its key.
   * @param {LessonFrame} frame
   * @param {ServedParts | ExportedParts} parts
   * @param {HTMLElement | null} onward The button to the next lesson.
   */
  constructor(lesson, { statements = [], exercises = [], source_html }, parts, onward) {
    this.#bodies = statements.map(() => element("div.ml-prose"));
    this.#exercises = exercises.map(
      (title, index) => new Exercise({ lesson, index, title }, parts),
    );
    const source = element("div");
    showHtml(source, source_html);
    this.node = element(
      "div.ml-further",
      {},
      statements.map(({ title }, index) =>
        element("details.ml-statement", {}, element("summary", {}, title), this.#bodies[index]),
      ),
      this.#exercises.map((exercise) => exercise.node),
      source,
      exercises.length > 0 && onward,
    );
    this.showStatements(statements);
  }

  /** @param {Statement[]} statements With the numbers of the present settings. */
  showStatements(statements) {
    for (const [index, body] of this.#bodies.entries()) showHtml(body, statements[index]?.html);
  }

  goToExercise() {
    this.#exercises[0].focus();
    this.node.scrollIntoView({ behavior: "smooth" });
  }

  close() {
    for (const exercise of this.#exercises) exercise.close();
    this.node.remove();
  }
}
