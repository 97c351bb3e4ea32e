// What a view can be taken away as. Each tool describes the settings, which the picture may lag
// behind: links and code are made from them at once, and Export waits for their frame.
import { OUTWARD, button, copyable, decode, dialog, el, encode, save, say } from "./dom.js";
import { figureButtons } from "./figure.js";
import { present, share } from "./share.js";
import { ticks } from "./widgets.js";

const SLIDERS = ["Number", "Ladder", "TreePenalty"];
const LONGEST_NAME = 70;

/** A file's name: the view, and the settings that are not defaults. A long one ends in a hash. */
function fileName({ spec }, link) {
  const { view, ...parts } = decode(link);
  const changed = Object.entries(parts).filter(
    ([name, value]) => spec.controls[name]?.default !== value,
  );
  const full = [spec.slug || "home", view, ...changed.map((pair) => pair.join("="))].join("_");
  const safe = full.replaceAll(/[^\w.=,-]+/g, "-");
  if (safe === full && full.length <= LONGEST_NAME) return full;
  const hash = [...link].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) >>> 0, 0);
  return `${safe.slice(0, LONGEST_NAME - 8)}_${hash.toString(36)}`;
}

async function taken(address) {
  const response = await fetch(address).catch(() => null);
  if (response?.ok) return response;
  if (!response || response.status === 503)
    throw new Error("The server is busy or away. Try again.");
  throw new Error((await response.json()).error);
}

/** A button that fetches a file, and says in `problem` why it could not. */
export function downloadButton(words, address, name, problem) {
  const node = button("", words, async () => {
    Object.assign(node, { disabled: true, textContent: "Making it…" });
    say(problem, "");
    try {
      const href = URL.createObjectURL(await (await taken(address())).blob());
      save(href, name);
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      say(problem, error.message);
    }
    Object.assign(node, { disabled: false, textContent: words });
  });
  return node;
}

export class Tools {
  constructor(lab) {
    this.lab = lab;
    const tool = (words, open) =>
      button(".ml-tool", words, () => {
        lab.player.pause();
        this.pending = open;
        this.sync();
      });
    this.toLab = el("a.ml-tool", { target: OUTWARD }, "Full lab ↗");
    const tools = lab.onStage
      ? [tool("Share", this.share), tool("Export", this.export), this.toLab]
      : ["Share", "Present", "Export", "Code"].map((words) =>
          tool(words, this[words.toLowerCase()]),
        );
    this.node = el("nav.ml-tools", { "aria-label": "Tools" }, tools);
  }

  /** The address of a page or route for the settings, with more `parts`. */
  address(prefix, parts = {}, suffix = "") {
    const { root, settings } = this.lab;
    const page = settings.spec.slug || (prefix && "home");
    const query = [settings.query(), encode(parts)].filter(Boolean).join("&");
    return new URL(`${prefix}${page}${suffix}?${query}`, root).href;
  }

  get answers() {
    const { answers } = this.lab.display;
    return answers ? { answers } : {};
  }

  /** A study's files hold the rows that are drawn, although others may have run it further. */
  get drawnRows() {
    const { picture, node } = this.lab;
    const chunks = node.dataset.state === "ready" && picture.frame?.chunks;
    return chunks ? { chunks } : {};
  }

  /** A tool that is pressed before the server has read the page's link opens once it has. */
  sync() {
    if (this.lab.opening) return;
    this.toLab.href = this.address("", this.answers);
    const { pending } = this;
    this.pending = null;
    pending?.call(this);
  }

  close() {
    this.pending = null;
    for (const box of this.lab.node.querySelectorAll("dialog")) box.close();
  }

  share() {
    const { node, root, display } = this.lab;
    share(node, root, {
      lab: this.address("", this.answers),
      stage: this.address("stage/", display),
    });
  }

  options(wanted = () => true) {
    const { settings } = this.lab;
    const { front, more } = settings.view;
    const controls = [...front, ...more].map((name) => settings.spec.controls[name]);
    const usable = controls.filter((control) => settings.applies(control.name) && wanted(control));
    return usable.map((control) => [control.name, control.short]);
  }

  present() {
    const { view } = this.lab.settings;
    const shown = ticks("show", this.options(), () => {});
    shown.show(view.front.slice(0, 2));
    const hidden = ticks("answers", [["hide", "Hide the sentence until it is tapped"]], () => {});
    hidden.show([this.lab.display.answers]);
    const pictures = ["Every picture", "The first picture", "The second picture"];
    const picture = el(
      "select",
      { hidden: view.plots < 2 || view.together, "aria-label": "Pictures" },
      pictures.map((words, value) => el("option", { value }, words)),
    );
    const link = () =>
      this.address("stage/", {
        show: shown.ticked().join(",") || "none",
        ...(Number(picture.value) && { picture: picture.value }),
        ...(hidden.ticked().length && { answers: "hide" }),
      });
    present(
      this.lab.node,
      link,
      el("h3", {}, "Controls to show"),
      shown.node,
      picture,
      hidden.node,
    );
  }

  async export() {
    const waiting = el("p", { role: "status" }, "Waiting for the picture of these settings…");
    dialog(this.lab.node, "Export", waiting);
    await this.lab.ready();
    const { frame, latest } = this.lab.picture;
    if (latest?.refusal) waiting.textContent = `There is nothing to save. ${latest.refusal}`;
    else if (!frame) waiting.textContent = "There is no chart to save yet.";
    else waiting.replaceWith(...this.exportChoices(frame));
  }

  exportChoices(frame) {
    const { settings, picture, display } = this.lab;
    const name = fileName(settings, frame.link);
    const problem = el("p.ml-problem", { role: "alert", hidden: true });
    const take = (words, what, ending, parts = () => ({})) => {
      const address = () => this.address("take/", { ...parts(), ...this.drawnRows }, `/${what}`);
      return downloadButton(words, address, name + ending, problem);
    };
    const options = this.options(
      (control) => !settings.view.is_study && SLIDERS.includes(control.kind),
    );
    let order = options.slice(0, 1).map(([first]) => first);
    const sliders = ticks("sliders", options, (ticked) => {
      order = [...new Set([...order.filter((one) => ticked.includes(one)), ...ticked])].slice(-2);
      sliders.show(order);
    });
    sliders.show(order);
    const shown = () => ({ ...display, show: order.join(",") || "none" });
    const data = [
      take("Numbers as CSV", "numbers", ".csv"),
      frame.has_sample && take("Sample as CSV", "sample", "_sample.csv"),
    ];
    const hint = `It opens with no network.${options.length ? " Choose up to two sliders for it:" : ""}`;
    return [
      figureButtons(picture, name),
      el("section", {}, el("h3", {}, "Data"), el("div.ml-chips", {}, data)),
      el(
        "section",
        {},
        el("h3", {}, "One file to take home"),
        el("p.ml-note", {}, hint),
        sliders.node,
        take("Save as HTML", "file", ".html", shown),
      ),
      problem,
    ];
  }

  async code() {
    const place = el("div.ml-code", {}, "Fetching the code…");
    dialog(this.lab.node, "Code", place).parentNode.classList.add("ml-broad");
    try {
      if (this.lab.settings.view.is_study && !this.lab.study.stream) await this.lab.ready();
      const response = await taken(this.address("take/", this.drawnRows, "/code"));
      place.replaceChildren(copyable(await response.text(), "The script", 22));
    } catch (error) {
      place.textContent = error.message;
    }
  }
}
