// Share and Present: links to what is on screen, and a QR code that a phone can follow.
import { copyable, dialog, el, encode } from "./dom.js";

const ON_THIS_MACHINE = /^(localhost|.+\.localhost|127\..+|0\.0\.0\.0|\[::1?\])$/;

async function phoneAddresses(root, link) {
  if (!ON_THIS_MACHINE.test(new URL(link).hostname)) return [link];
  const { hosts } = await fetch(new URL("stage/address", root)).then((answer) => answer.json());
  return hosts.map((hostname) => Object.assign(new URL(link), { hostname }).href);
}

function qrCode(root, link, isLocal) {
  const image = el("img.ml-qr", { alt: "A QR code of the stage's link" });
  image.src = new URL(`stage/qr?${encode({ text: link })}`, root);
  image.onerror = () =>
    image.replaceWith(
      el("p", {}, "There is no QR code: the link is too long, or the server is away."),
    );
  const network = `Phones must be on the same network as this computer, ${new URL(link).host}.`;
  return [image, isLocal && el("p.ml-note", {}, network)];
}

/** `links` has the page's `lab` and `stage` addresses. */
export async function share(node, root, links) {
  const code = el("div.ml-qr-place");
  dialog(node, "Share", copyable(links.lab, "The link"), code);
  const addresses = await phoneAddresses(root, links.stage).catch(() => []);
  const draw = (link) =>
    code.replaceChildren(el("div", {}, qrCode(root, link, link !== links.stage)));
  if (!addresses.length) {
    code.append(
      "This page's address works only on this computer, so a QR code of it would lead nowhere. " +
        "Open the page by this computer's name or its address on your network, and share from " +
        "there. The server must listen on that network: start it without --server.address.",
    );
    return;
  }
  draw(addresses[0]);
  if (addresses.length === 1) return;
  const options = addresses.map((value) => el("option", { value }, new URL(value).host));
  const select = el("select", { onchange: () => draw(select.value) }, options);
  code.after(el("label.ml-row", {}, "This computer has several addresses:", select));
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
  const hint = el("p.ml-note", {}, "Or put it in a slide or a course page:");
  dialog(node, "Present", form, open, hint, embed);
  update();
}
