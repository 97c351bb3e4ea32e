// Runs before Streamlit's script, which would leave the lab blank in an older Safari.
//
// server/streamlit_files.py puts this text in a block at the top of that script.

// Streamlit calls this method of iterators as it starts, and Safari has it only from 18.4.
Object.getPrototypeOf(Object.getPrototypeOf([].keys())).toArray ??= function () {
  return [...this];
};

/** Say why the lab cannot start, with a link to this page's stage, or else to the home page's. */
async function offerStage() {
  const root = new URL("../../", import.meta.url).href;
  const ownStage = `${root}stage/${location.href.slice(root.length)}`;
  const link = Object.assign(document.createElement("a"), {
    href: `${root}stage/home`,
    textContent: "open the stage",
  });
  const message = document.createElement("p");
  message.style.cssText = "font: 1.2rem system-ui; margin: 1em";
  message.append(
    "This browser is too old for the full lab. Update it (an iPhone needs iOS 17), or ",
    link,
    ", which shows one view at a time.",
  );
  document.body.prepend(message);
  if ((await fetch(ownStage, { method: "HEAD" })).ok) link.href = ownStage;
}

// Streamlit also needs the flag v of regular expressions, which cannot be supplied.
if (!("unicodeSets" in RegExp.prototype)) offerStage();
