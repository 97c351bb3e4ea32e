// Values that outlast the tab. A browser may refuse its local storage, and the tab's history entry
// then holds them, which still outlasts a reload.

const PREFIX = "margin-lab:vote:";

/**
 * @param {string} name
 * @returns {unknown} Null if there is none.
 */
export function readLocal(name) {
  const key = PREFIX + name;
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null") ?? history.state?.[key] ?? null;
  } catch {
    return history.state?.[key] ?? null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function writeLocal(name, value) {
  const key = PREFIX + name;
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    history.replaceState({ ...history.state, [key]: value }, "");
  }
}

/**
 * Call `listener` whenever another tab writes this value.
 * @param {string} name
 * @param {() => void} listener
 * @param {AbortSignal} [signal]
 */
export function watchLocal(name, listener, signal) {
  addEventListener("storage", ({ key }) => key === PREFIX + name && listener(), { signal });
}
