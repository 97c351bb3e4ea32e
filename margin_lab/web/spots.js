// Tooltips for the cells, leaves and nodes of a chart.
//
// A figure's `layout.meta` lists them: `spots`, each {key, box, text, value}, or a `grid` with
// {edges, rows}. Spots with one key light up together, in every chart of the same setting. A spot
// with a `label` is a button that is not part of the figure, and so is seen only where it works.
import { arrange, button, clamp, el, once, say } from "./dom.js";

function cellAt({ edges, rows }, x, y) {
  const count = edges.length - 1;
  const placeOf = (at) => edges.findLastIndex((edge) => edge <= at);
  const [i, j] = [x, y].map((at) => clamp(placeOf(at), 0, count - 1));
  const lines = rows.map(([label, values]) => `${label}: ${inWords(values[i * count + j])}`);
  return { box: [edges[i], edges[i + 1], edges[j], edges[j + 1]], text: lines.join("\n") };
}

function inWords(value) {
  if (typeof value !== "number") return value;
  const short = Number.isInteger(value) ? value : Number(value.toPrecision(3));
  return String(short).replace("-", "−");
}

function spotAt(meta, x, y) {
  const area = ({ box }) => Math.abs((box[1] - box[0]) * (box[3] - box[2]));
  const between = (at, a, b) => (at - a) * (at - b) <= 0;
  const under = (meta.spots ?? []).filter(
    ({ box, label }) => !label && between(x, box[0], box[1]) && between(y, box[2], box[3]),
  );
  return under.sort((a, b) => area(a) - area(b))[0] ?? (meta.grid && cellAt(meta.grid, x, y));
}

export class Spots {
  constructor(frame, onTap) {
    Object.assign(this, { frame, onTap, charts: [], lights: [] });
    this.tip = el("div.ml-tip", { role: "status", hidden: true });
  }

  lay(charts) {
    const same =
      charts.length === this.charts.length && charts.every((one) => one.laid === one.chart);
    if (same) return;
    this.charts = charts;
    this.clear();
    for (const chart of charts) {
      chart.laid = chart.chart;
      const point = (event) => {
        const onHandle = event.target.closest("[data-handle]");
        this.light(chart, onHandle ? null : spotAt(chart.meta, ...chart.locate(event)));
      };
      chart.over.onpointermove = chart.over.onpointerdown = point;
      chart.over.onpointerleave = (event) => event.pointerType === "mouse" && this.clear();
      this.layButtons(chart);
    }
  }

  tappable(chart) {
    if (!this.onTap || chart.chart.kept) return [];
    return (chart.meta.spots ?? []).filter((spot) => "value" in spot);
  }

  /** Whether a part of a figure answers a tap. */
  get canTap() {
    return this.charts.some((chart) => this.tappable(chart).some((spot) => !spot.label));
  }

  /** Spots that do something are buttons, so that the keyboard reaches them too. */
  layButtons(chart) {
    chart.buttons ??= chart.over.appendChild(el("div.ml-spots"));
    const nodes = this.tappable(chart).map((spot, place) => {
      const node = chart.buttons.children[place] ?? button(".ml-spot", "");
      node.textContent = spot.label ?? "";
      node.onclick = once(() => this.onTap(spot.value));
      node.onfocus = () => this.light(chart, spot);
      node.onblur = () => this.clear();
      node.setAttribute("aria-label", spot.text);
      Object.assign(node.style, chart.cover(spot.box));
      return node;
    });
    arrange(chart.buttons, nodes);
  }

  clear() {
    for (const light of this.lights.splice(0)) light.remove();
    say(this.tip, "");
  }

  light(chart, spot) {
    this.clear();
    if (!spot) return;
    const glow = (on, { box }) => {
      this.lights.push(on.over.appendChild(el("div.ml-light")));
      Object.assign(this.lights.at(-1).style, on.cover(box));
    };
    glow(chart, spot);
    for (const other of this.charts.filter((one) => one.chart.kept === chart.chart.kept)) {
      for (const twin of other.meta.spots ?? []) {
        if (twin !== spot && twin.key === spot.key) glow(other, twin);
      }
    }
    say(this.tip, spot.text);
    const [lit, frame] = [this.lights[0], this.frame].map((node) => node.getBoundingClientRect());
    const { offsetWidth: width, offsetHeight: height } = this.tip;
    const above = lit.top - frame.top - height - 6;
    const left = clamp(lit.left + (lit.width - width) / 2 - frame.left, 0, frame.width - width);
    const top = above > 0 ? above : Math.min(lit.bottom - frame.top + 6, frame.height - height);
    Object.assign(this.tip.style, { left: `${left}px`, top: `${top}px` });
  }
}
