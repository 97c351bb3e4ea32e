// Saves a chart from the browser, dark on white and at the size of a slide.
if (!window.marginLabExport) {
  window.marginLabExport = true;
  document.addEventListener("click", (event) => {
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
      margin: { l: 24, r: 24, t: 44, b: 24 },
      updatemenus: [],
      sliders: [],
    };
    const isSquare = layout.yaxis?.scaleanchor === "x";
    window.Plotly.downloadImage(
      { data: plot.data, layout },
      { format, filename: name, width: isSquare ? 600 : 960, height: isSquare ? 600 : 540, scale: format === "png" ? 2 : 1 },
    );
  });
}
