// A presenter's clicker sends PageDown and PageUp. The space bar does as PageDown does.

/** The space bar types in these. A slider's box takes only numbers, and so has no need of it. */
const TEXT_BOXES = "textarea, input[type=text]:not(.ml-value)";
/** The space bar presses these, which a user who came by the Tab key expects. */
const PRESSABLE = "button, summary, select, input[type=checkbox], input[type=radio]";

/**
 * Take those keys for the whole page, also from a slider or a menu that has the focus.
 * @param {{ onForward: () => void, onBack: () => void }} handlers
 * @returns {AbortController} Aborting it releases the keys.
 */
export function listenToClicker({ onForward, onBack }) {
  const listeners = new AbortController();
  const options = { capture: true, signal: listeners.signal };
  let cameByTab = false;

  /** @param {KeyboardEvent} event */
  const handlerOf = ({ key, shiftKey, target }) => {
    if (key === "PageDown") return onForward;
    if (key === "PageUp") return onBack;
    const needsSpace = cameByTab ? `${TEXT_BOXES}, ${PRESSABLE}` : TEXT_BOXES;
    if (key !== " " || (target instanceof Element && target.matches(needsSpace))) return null;
    return shiftKey ? onBack : onForward;
  };
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    if (event.key === "Tab") cameByTab = true;
    const isShortcut = event.ctrlKey || event.altKey || event.metaKey;
    const handler = handlerOf(event);
    if (!handler || isShortcut || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    if (event.repeat) return; // A key that is held too long must not reveal the next answer.
    // This commits what was typed, and keeps the release of the space bar from pressing a button.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    handler();
  };
  const onPointer = () => {
    cameByTab = false;
  };
  addEventListener("keydown", onKey, options);
  addEventListener("pointerdown", onPointer, options);
  return listeners;
}
