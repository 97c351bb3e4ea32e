// Times the next key press or move of the mouse. window.painted resolves, once the page is at rest,
// to the milliseconds until its first new picture and until its last.
() => {
  const REST_MS = 300;
  const TIMEOUT_MS = 60000;
  const lab = document.querySelector(".ml");
  const app = document.querySelector('[data-testid="stApp"]');
  const stop = new AbortController();
  const paints = [];
  let moved;
  let unpainted = 0;
  let busy = performance.now();

  for (const kind of ["keydown", "pointermove"]) {
    const options = { capture: true, signal: stop.signal };
    addEventListener(kind, (event) => (moved ??= event.timeStamp), options);
  }
  const drawn = () => {
    if (moved === undefined) return;
    unpainted++;
    // A task that is queued from an animation frame runs after that frame is painted.
    requestAnimationFrame(() =>
      setTimeout(() => {
        unpainted--;
        paints.push((busy = performance.now()) - moved);
      }),
    );
  };
  // The lab says when all charts of a frame are drawn. On a page of Streamlit's own charts, a run
  // gives one picture, which is complete with the last change to any chart.
  const inChart = (change) => change.target.parentElement?.closest(".js-plotly-plot");
  const observer = new MutationObserver((changes) => changes.some(inChart) && drawn());
  if (lab) addEventListener("ml-painted", drawn, { signal: stop.signal });
  else observer.observe(app, { subtree: true, childList: true, attributes: true });
  const idle = () =>
    lab ? lab.dataset.state === "ready" : app.dataset.testScriptState === "notRunning";

  const armed = performance.now();
  window.painted = new Promise((resolve, reject) => {
    const timer = setInterval(() => {
      const now = performance.now();
      if (unpainted || !idle()) busy = now;
      const done = paints.length && now - busy > REST_MS;
      if (!done && now - armed < TIMEOUT_MS) return;
      clearInterval(timer);
      observer.disconnect();
      stop.abort();
      if (done) resolve([paints.at(lab ? 0 : -1), paints.at(-1)]);
      else reject(new Error("No chart changed after the move."));
    }, 50);
  });
};
