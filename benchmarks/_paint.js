// Times the next key press. window.painted resolves to the milliseconds until the frame that
// follows the last change to any chart, once the script has ended and the charts are at rest.
() => {
  const REST_MS = 500;
  const PATIENCE_MS = 60000;
  const app = document.querySelector('[data-testid="stApp"]');
  const inChart = (node) => node.parentElement?.closest(".js-plotly-plot");
  let pressed, painted, unpainted = 0, busy = performance.now();

  addEventListener("keydown", (event) => (pressed = event.timeStamp), { capture: true, once: true });
  const observer = new MutationObserver((changes) => {
    if (pressed === undefined || !changes.some((change) => inChart(change.target))) return;
    unpainted++;
    // A task that is queued from an animation frame runs after that frame is painted.
    requestAnimationFrame(() =>
      setTimeout(() => {
        unpainted--;
        painted = busy = performance.now();
      }),
    );
  });
  observer.observe(app, { subtree: true, childList: true, attributes: true });

  const armed = performance.now();
  window.painted = new Promise((resolve, reject) => {
    const timer = setInterval(() => {
      const now = performance.now();
      if (unpainted || app.dataset.testScriptState !== "notRunning") busy = now;
      const done = painted !== undefined && now - busy > REST_MS;
      if (!done && now - armed < PATIENCE_MS) return;
      clearInterval(timer);
      observer.disconnect();
      if (done) resolve(painted - pressed);
      else reject(new Error("No chart changed after the key press."));
    }, 50);
  });
}
