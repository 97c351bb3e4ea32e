// Streamlit's component: it loads the stage's script from this server, and mounts it.
const mounted = new WeakMap();
const RETRY_MS = 1500;

function added(tag, properties) {
  return new Promise((resolve, reject) => {
    const node = Object.assign(document.createElement(tag), properties, { onload: resolve });
    node.onerror = () => reject(node.remove());
    document.head.append(node);
  });
}

/** Once for the whole visit. A browser remembers a failed import, so each try has its own name. */
async function load({ root, assets }, attempt = 0) {
  const address = (name) => new URL(`${root}stage/assets/${assets[name]}`, location.href).href;
  try {
    const [stage] = await Promise.all([
      import(address("stage.js") + (attempt ? `?${attempt}` : "")),
      window.Plotly ?? added("script", { src: address("plotly.js") }),
      added("link", { rel: "stylesheet", href: address("stage.css") }),
    ]);
    return stage;
  } catch {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    return load({ root, assets }, attempt + 1);
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const options = { ...data, onTap: (value) => setTriggerValue("tapped", value) };
  const place = parentElement.querySelector(".ml-place");
  window.marginLabStage ??= load(data);
  if (mounted.has(place)) mounted.get(place).then((page) => page?.update?.(options));
  else {
    const started = ({ mount }) => (place.isConnected ? mount(place, options) : null);
    mounted.set(place, window.marginLabStage.then(started));
  }
  return () => mounted.get(place).then((page) => page?.close());
}
