// Draws a frame's charts with Plotly, in place.
import { arrange, el } from "./dom.js";
import { Spots } from "./spots.js";

const LEGEND_ROW_PX = 24;
const LEGEND_GAP_PX = 4;
const PLOTLY_CONFIG = {
  displayModeBar: false,
  doubleClick: false,
  showAxisDragHandles: false,
  showTips: false,
};

/** A copy of a chart in a page's colours, with its type and margins `scale` times as large. */
export function dressed({ data, layout }, { colour, paper, family, scale, width, height }) {
  const enlarge = (part, inFont) => {
    if (Array.isArray(part)) return typeof part[0] === "object" ? part.map(enlarge) : part;
    if (part === null || typeof part !== "object") return part;
    const entries = Object.entries(part).map(([name, item]) => {
      if (name === "size" && inFont === true) return [name, item * scale];
      return [name, enlarge(item, name.endsWith("font"))];
    });
    return Object.fromEntries(entries);
  };
  const copy = enlarge({ data, layout: { ...layout, meta: undefined, datarevision: undefined } });
  const margin = copy.layout.margin ?? {};
  for (const side of "lrtb") if (side in margin) margin[side] *= scale;
  copy.layout = { plot_bgcolor: paper, ...copy.layout, paper_bgcolor: paper, width, height };
  copy.layout.font = { ...copy.layout.font, color: colour, family };
  return copy;
}

class Chart {
  constructor() {
    this.plot = el("div.ml-plot", { role: "img" });
    /** Lies exactly over the plot's area, for handles and spots. */
    this.over = el("div.ml-over");
    this.node = el("div.ml-chart", {}, this.plot, this.over);
  }

  get meta() {
    return this.chart.layout.meta ?? {};
  }

  async draw(chart, look) {
    const size = { width: this.node.clientWidth, height: this.node.clientHeight };
    const scale = size.width < 430 ? Math.min(1, size.width / 340) : look.scale;
    const signature = JSON.stringify([chart, look, size]);
    if (signature === this.signature || !size.width) return;
    this.signature = signature;
    this.node.classList.toggle("ml-kept", Boolean(chart.kept));
    const { data, layout } = dressed(chart, { ...look, ...size, scale });
    // A narrow map's legend takes one more row.
    if (chart.layout.meta?.map && size.width < 450 * scale)
      layout.margin.b += LEGEND_ROW_PX * scale;
    // Another kind of chart starts afresh, or an axis title may stay where the last one had it.
    const kind = JSON.stringify([
      layout.xaxis?.type,
      layout.yaxis?.type,
      layout.yaxis?.title?.text,
    ]);
    if (kind !== this.kind) Plotly.purge(this.plot);
    this.kind = kind;
    this.plot.setAttribute("aria-label", plainText(chart.layout.title?.text ?? "A chart"));
    await this.react(data, layout, JSON.stringify([kind, look, size, layout.margin.b]));
    this.chart = chart;
    const area = this.plot.querySelector(".nsewdrag");
    this.over.hidden = !area || !(this.meta.map || this.meta.spots || this.meta.grid);
    if (this.over.hidden) return;
    const [left, top, width, height] = ["x", "y", "width", "height"].map(
      (name) => `${area.getAttribute(name)}px`,
    );
    Object.assign(this.over.style, { left, top, width, height });
  }

  /**
   * Draw, with the room under the plot that its labels and legend take in this font and width.
   * The room is kept for the next chart of this `shape`, so that a drag draws each frame once.
   * A map's room only grows, or the map would change its size under the hand.
   */
  async react(data, layout, shape) {
    const draw = (b) =>
      Plotly.react(this.plot, data, { ...layout, margin: { ...layout.margin, b } }, PLOTLY_CONFIG);
    if (shape !== this.shape) Object.assign(this, { shape, room: layout.margin.b });
    await draw(this.room);
    const [legend, area] = [".legend .bg", ".nsewdrag"].map((one) => this.plot.querySelector(one));
    if (layout.margin.autoexpand !== false || !legend || !area) return;
    const bottom = (node) => node.getBoundingClientRect().bottom;
    const labels = [area, ...this.plot.querySelectorAll(".xtick text, .g-xtitle text")];
    const depth = Math.max(...labels.map(bottom)) - bottom(area);
    const needed = depth + Number(legend.getAttribute("height")) + LEGEND_GAP_PX;
    const spare = this.room - needed;
    if (spare >= -LEGEND_GAP_PX && (layout.yaxis.scaleanchor || spare < LEGEND_ROW_PX)) return;
    this.room = Math.round(needed);
    await draw(this.room);
  }

  get ranges() {
    return [this.plot.layout.xaxis.range, this.plot.layout.yaxis.range];
  }

  /** The data's coordinates under a pointer. */
  locate({ clientX, clientY }) {
    const box = this.over.getBoundingClientRect();
    const shares = [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height];
    return this.ranges.map(([from, to], axis) => from + shares[axis] * (to - from));
  }

  /** The style that puts an element over the box x0, x1, y0, y1 of the data. */
  cover([x0, x1, y0, y1]) {
    const [[left, right], [bottom, top]] = this.ranges;
    const across = [x0, x1].map((x) => (100 * (x - left)) / (right - left));
    const down = [y0, y1].map((y) => (100 * (top - y)) / (top - bottom));
    return {
      left: `${Math.min(...across)}%`,
      top: `${Math.min(...down)}%`,
      width: `${Math.abs(across[1] - across[0])}%`,
      height: `${Math.abs(down[1] - down[0])}%`,
    };
  }
}

export function plainText(markup) {
  const spaced = markup.replaceAll("<br>", " ");
  return new DOMParser().parseFromString(spaced, "text/html").body.textContent;
}

/** An image that is decoded already replaces the last one without a blank between them. */
function decoded(charts) {
  const sources = charts.flatMap((chart) => chart.layout.images ?? []).map((one) => one.source);
  return Promise.allSettled(sources.map((src) => Object.assign(new Image(), { src }).decode()));
}

export class Charts {
  /** `onTap(value)` hears of a tap on a spot that has a value. */
  constructor(onTap) {
    this.node = el("div.ml-charts");
    this.charts = [];
    this.drawn = [];
    this.turn = Promise.resolve();
    this.spots = new Spots(this.node, onTap);
    this.observer = new ResizeObserver(() => this.redraw());
    this.observer.observe(this.node);
    this.theme = matchMedia("(prefers-color-scheme: dark)");
    this.theme.onchange = () => this.redraw();
  }

  /** Resolves once the charts, or newer ones, are on screen. */
  draw(charts) {
    this.charts = charts;
    const ready = document.hidden ? null : decoded(charts);
    this.turn = Promise.allSettled([this.turn, ready]).then(
      () => charts === this.charts && this.paint(),
    );
    return this.turn;
  }

  redraw() {
    return this.draw(this.charts);
  }

  async paint() {
    const { charts } = this;
    for (const gone of this.drawn.splice(charts.length)) Plotly.purge(gone.plot);
    while (this.drawn.length < charts.length) this.drawn.push(new Chart());
    this.node.dataset.count = charts.length;
    arrange(this.node, [...this.drawn.map((one) => one.node), this.spots.tip]);
    const style = getComputedStyle(this.node);
    const look = {
      colour: style.color,
      family: style.fontFamily,
      paper: "rgba(0,0,0,0)",
      scale: Number(style.getPropertyValue("--ml-chart-scale")) || 1,
    };
    await Promise.all(this.drawn.map((one, place) => one.draw(charts[place], look)));
    this.spots.lay(this.drawn.filter((one) => one.chart));
    this.onPaint?.();
  }

  close() {
    this.observer.disconnect();
    this.theme.onchange = null;
    this.draw([]);
  }
}
