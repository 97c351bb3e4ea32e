// The dialogs of Share and Present: links to what is on screen, as text, a QR code or an iframe.
import { element } from "../common/dom.js";
import { encodeQuery } from "../common/query.js";
import { optionElements } from "../controls/inputs.js";
import { addToLectureSection } from "../lecture/editor.js";
import { copyableText, openDialog } from "./dialog.js";

const LOCAL_HOSTNAME = /^(localhost|.+\.localhost|127\..+|0\.0\.0\.0|\[::1?\])$/;
/** The server gives its addresses without a worker, so a longer silence means that it is away. */
const ADDRESS_TIMEOUT_MS = 5000;

/**
 * Whether an address leads to the server only from the computer on which the server runs.
 * @param {string | URL} address
 */
export function isLocal(address) {
  return LOCAL_HOSTNAME.test(new URL(address).hostname);
}

/**
 * The hosts by which other devices reach the server, and whether it listens on loopback only.
 * @param {URL} root
 * @returns {Promise<{ hosts: string[], loopback?: boolean }>}
 */
export async function serverAddresses(root) {
  if (!isLocal(root)) return { hosts: [root.hostname] };
  const signal = AbortSignal.timeout(ADDRESS_TIMEOUT_MS);
  return fetch(new URL("stage/address", root), { signal })
    .then((response) => (response.ok ? response.json() : { hosts: [] }))
    .catch(() => ({ hosts: [] }));
}

/**
 * @param {URL} root
 * @param {string} link
 */
function qrCode(root, link) {
  const src = new URL(`stage/qr?${encodeQuery({ text: link })}`, root).href;
  const image = element("img.ml-qr", { alt: "A QR code of the link", src });
  const failure = "There is no QR code: the link is too long, or the server is away.";
  image.onerror = () => image.replaceWith(element("p", {}, failure));
  const note = "Phones must be on the same network as this computer.";
  return element("div", {}, image, isLocal(root) && element("p.ml-note", {}, note));
}

/**
 * What to do when no other device can follow the link.
 * @param {boolean} listensOnLoopback
 */
export function adviceForLocalLink(listensOnLoopback) {
  const finding = "This link works only on this computer, so there is no QR code.";
  if (!listensOnLoopback) {
    const remedy = "Open the lab by this computer's address on your network, and share from there.";
    return element("div", {}, element("p", {}, `${finding} ${remedy}`));
  }
  const remedy = "To open the lab to everyone on your network, start it again with:";
  return element("div", {}, [
    element("p", {}, `${finding} ${remedy}`),
    element("p", {}, element("code", {}, "margin-lab --classroom")),
    element("p", {}, "Or, in a clone:"),
    element("p", {}, element("code", {}, "make run FLAGS=--classroom")),
  ]);
}

/**
 * Open the Share dialog. Its text and its QR code always hold the same link.
 * @param {HTMLElement} parent
 * @param {URL} root The server's base address.
 * @param {{ lab: string, stage: string }} links What is on screen, in the lab and on the stage.
 */
export async function openShareDialog(parent, root, links) {
  const { body } = openDialog(parent, "Share");
  const { hosts, loopback = false } = await serverAddresses(root);
  const targets = optionElements([
    ["lab", "the full lab"],
    ["stage", "the stage, for phones"],
  ]);
  const target = element("select", {}, targets);
  target.value = location.href.startsWith(new URL("stage/", root).href) ? "stage" : "lab";
  const host = element("select", {}, optionElements(hosts.map((name) => [name, name])));
  const result = element("div.ml-stack");
  const update = () => {
    const link = new URL(target.value === "stage" ? links.stage : links.lab);
    if (hosts.length) link.hostname = host.value;
    result.replaceChildren(
      copyableText(link.href, { label: "The link" }),
      hosts.length ? qrCode(root, link.href) : adviceForLocalLink(loopback),
    );
  };
  target.onchange = update;
  host.onchange = update;
  update();
  body.append(element("label.ml-row", {}, "The link opens", target), result);
  if (hosts.length > 1) {
    result.before(element("label.ml-row", {}, "This computer has several addresses:", host));
  }
}

/**
 * Open the Present dialog.
 * @param {HTMLElement} parent
 * @param {URL} root The server's base address.
 * @param {{ title: string, stageLink: () => string }} source What is on screen. Its link is asked
 *   for again whenever one of the `choices` changes.
 * @param {HTMLElement[]} [choices] Form elements.
 */
export function openPresentDialog(parent, root, source, choices = []) {
  const open = element("a.ml-button.ml-primary", { target: "_blank" }, "Open the stage");
  const embedding = element("div");
  const update = () => {
    open.href = source.stageLink();
    const address = open.href.replaceAll("&", "&amp;");
    const iframe = `<iframe src="${address}" width="1280" height="720"></iframe>`;
    embedding.replaceChildren(copyableText(iframe, { label: "The iframe" }));
  };
  const form = element("div.ml-stack", { onchange: update }, choices);
  const destination = isLocal(location.href)
    ? "a slide that you show on this computer"
    : "a slide or a course page";
  const hint = element("p.ml-note", {}, `You can also put it in ${destination}:`);
  const lecture = addToLectureSection(parent, root, source);
  openDialog(parent, "Present", form, open, lecture, hint, embedding);
  update();
}
