// Share and Present: links to what is on screen, and a QR code that a phone can follow.
import { copyable, dialog, el, encode } from "./dom.js";

const ON_THIS_MACHINE = /^(localhost|.+\.localhost|127\..+|0\.0\.0\.0|\[::1?\])$/;
// The server answers this without a worker, so a longer silence means that it is away.
const ADDRESS_PATIENCE_MS = 5000;

const isOnThisMachine = (address) => ON_THIS_MACHINE.test(new URL(address).hostname);

/** The `hosts` by which other devices reach the server, and whether it listens on `loopback`. */
async function serverAddresses(root) {
  if (!isOnThisMachine(root)) return { hosts: [new URL(root).hostname] };
  const signal = AbortSignal.timeout(ADDRESS_PATIENCE_MS);
  return fetch(new URL("stage/address", root), { signal })
    .then((answer) => (answer.ok ? answer.json() : { hosts: [] }))
    .catch(() => ({ hosts: [] }));
}

function qrCode(root, link) {
  const image = el("img.ml-qr", { alt: "A QR code of the link" });
  image.src = new URL(`stage/qr?${encode({ text: link })}`, root);
  image.onerror = () =>
    image.replaceWith(
      el("p", {}, "There is no QR code: the link is too long, or the server is away."),
    );
  const network = "Phones must be on the same network as this computer.";
  return [image, isOnThisMachine(root) && el("p.ml-note", {}, network)];
}

function howToLetOthersIn(loopback) {
  const finding = "This link works only on this computer, so there is no QR code.";
  if (!loopback) {
    const remedy = "Open the lab by this computer's address on your network, and share from there.";
    return el("p", {}, `${finding} ${remedy}`);
  }
  const command = (words) => el("p", {}, el("code", {}, words));
  return [
    el("p", {}, `${finding} To open the lab to everyone on your network, start it again with:`),
    command("margin-lab --classroom"),
    el("p", {}, "Or, in a clone:"),
    command("make run FLAGS=--classroom"),
  ];
}

/** `links` has the page's `lab` and `stage` addresses. The text and the QR code hold one link. */
export async function share(node, root, links) {
  const content = dialog(node, "Share");
  const { hosts, loopback } = await serverAddresses(root);
  const menu = (entries) =>
    el(
      "select",
      { onchange: () => draw() },
      entries.map(([value, words]) => el("option", { value }, words)),
    );
  const target = menu([
    ["lab", "the full lab"],
    ["stage", "the stage, for phones"],
  ]);
  target.value = location.href.startsWith(new URL("stage/", root).href) ? "stage" : "lab";
  const host = menu(hosts.map((name) => [name, name]));
  const shown = el("div.ml-stack");
  const draw = () => {
    const link = new URL(links[target.value]);
    if (hosts.length) link.hostname = host.value;
    const below = hosts.length ? qrCode(root, link.href) : howToLetOthersIn(loopback);
    shown.replaceChildren(copyable(link.href, "The link"), el("div", {}, below));
  };
  draw();
  content.append(el("label.ml-row", {}, "The link opens", target), shown);
  if (hosts.length > 1) {
    shown.before(el("label.ml-row", {}, "This computer has several addresses:", host));
  }
}

/** `link()` gives the stage's address for the `choices`, which are form elements. */
export function present(node, link, ...choices) {
  const open = el("a.ml-button.ml-primary", { target: "_blank" }, "Open the stage");
  const embed = el("div");
  const update = () => {
    open.href = link();
    const source = open.href.replaceAll("&", "&amp;");
    const frame = `<iframe src="${source}" width="1280" height="720"></iframe>`;
    embed.replaceChildren(copyable(frame, "The iframe"));
  };
  const form = el("div.ml-stack", { onchange: update }, choices);
  const place = isOnThisMachine(location.href)
    ? "a slide that you show on this computer"
    : "a slide or a course page";
  const hint = el("p.ml-note", {}, `Or put it in ${place}:`);
  dialog(node, "Present", form, open, hint, embed);
  update();
}
