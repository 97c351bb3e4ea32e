// The one script that draws frames: for the lab, the stage and exported files.
import { el } from "./dom.js";
import { FileView } from "./file.js";
import { Lab } from "./lab.js";
import { Lessons } from "./lessons.js";
import { Still } from "./still.js";

const KINDS = { lab: Lab, stage: Lab, file: FileView, still: Still, lessons: Lessons };

/** Draw into `parent`. `options.kind` says what, and `options.mode` where. */
export function mount(parent, options) {
  const node = el(`div.ml.ml-in-${options.mode}`, { "data-state": "working" });
  parent.replaceChildren(node);
  return new KINDS[options.kind ?? options.mode](node, options);
}
