// Times the next key press or move of the mouse. window.painted resolves, once the page has been
// idle for QUIET_MS, to the milliseconds until its first new picture and until its last.
() => {
  const QUIET_MS = 300;
  const TIMEOUT_MS = 60000;
  const lab = document.querySelector(".ml");
  const app = document.querySelector('[data-testid="stApp"]');
  const stop = new AbortController();
  const paintDelays = [];
  let movedAt;
  let pendingPaints = 0;
  let lastBusyAt = performance.now();

  for (const kind of ["keydown", "pointermove"]) {
    const options = { capture: true, signal: stop.signal };
    addEventListener(kind, (event) => (movedAt ??= event.timeStamp), options);
  }
  const onDrawn = () => {
    if (movedAt === undefined) return;
    pendingPaints++;
    // A task that is queued from an animation frame runs after that frame is painted.
    requestAnimationFrame(() =>
      setTimeout(() => {
        pendingPaints--;
        lastBusyAt = performance.now();
        paintDelays.push(lastBusyAt - movedAt);
      }),
    );
  };
  // The lab says when all charts of a frame are drawn. On a page of Streamlit's own charts, a run
  // gives one picture, which is complete with the last change to any chart.
  const inChart = (change) => change.target.parentElement?.closest(".js-plotly-plot");
  const observer = new MutationObserver((changes) => changes.some(inChart) && onDrawn());
  if (lab) addEventListener("ml-painted", onDrawn, { signal: stop.signal });
  else observer.observe(app, { subtree: true, childList: true, attributes: true });
  const isIdle = () =>
    lab ? lab.dataset.state === "ready" : app.dataset.testScriptState === "notRunning";

  const startedAt = performance.now();
  window.painted = new Promise((resolve, reject) => {
    const timer = setInterval(() => {
      const now = performance.now();
      if (pendingPaints || !isIdle()) lastBusyAt = now;
      const done = paintDelays.length && now - lastBusyAt > QUIET_MS;
      if (!done && now - startedAt < TIMEOUT_MS) return;
      clearInterval(timer);
      observer.disconnect();
      stop.abort();
      if (done) resolve([paintDelays.at(lab ? 0 : -1), paintDelays.at(-1)]);
      else reject(new Error("No chart changed after the move."));
    }, 50);
  });
};
