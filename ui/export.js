// Saves a chart from the browser, dark on white and at the size of a slide.
if (!window.marginLabExport) {
  window.marginLabExport = true;
  document.addEventListener("click", async (event) => {
    const button = event.target.closest(".export button");
    if (!button) return;
    const { chart, format, name } = button.dataset;
    const plot = document.querySelector(`.st-key-chart_${chart} .js-plotly-plot`);
    if (!plot) return;
    const layout = {
      ...structuredClone(plot.layout),
      template: {},
      font: { color: "#1b2330", size: 16, family: "Helvetica, Arial, sans-serif" },
      paper_bgcolor: "#ffffff",
      plot_bgcolor: "#ffffff",
      margin: Object.fromEntries([..."lrtb"].map((side) => [side, plot.layout.margin[side] + 16])),
      updatemenus: [],
      sliders: [],
    };
    const isSquare = layout.yaxis?.scaleanchor === "x";
    const size = isSquare ? { width: 600, height: 600 } : { width: 960, height: 540 };
    const image = { format, ...size, scale: format === "png" ? 2 : 1 };
    // Plotly's own download clicks on the page behind the menu, which would close it.
    const link = document.createElement("a");
    link.href = await window.Plotly.toImage({ data: plot.data, layout }, image);
    link.download = `${name}.${format}`;
    link.click();
  });
}
