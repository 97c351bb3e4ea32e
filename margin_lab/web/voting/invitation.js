// How phones get into a room: a QR code, and an address and a code to type.
import { element } from "../common/dom.js";
import { encodeQuery } from "../common/query.js";
import { optionElements } from "../controls/inputs.js";
import { adviceForLocalLink, isLocal, serverAddresses } from "../tools/links.js";
import { spacedCode } from "./names.js";

const QR_RETRY_MS = 2000;

/**
 * An address whose line breaks come before its path. Phones assume HTTPS, so that is left out.
 * @param {URL} address
 */
function addressToType({ origin, pathname }) {
  return [origin.replace("https://", ""), element("wbr"), pathname];
}

export class Invitation {
  /** Chooses among the addresses of a computer that has several. */
  hostMenu = element("label.ml-row.ml-note", { hidden: true }, "Phones join at");
  /** @type {{ hosts: string[], loopback?: boolean } | null} Null until the server has said. */
  #addresses = null;
  #host = element("select");
  #root;
  #onChange;

  /**
   * @param {URL} root
   * @param {() => void} onChange
   */
  constructor(root, onChange) {
    this.#root = root;
    this.#onChange = onChange;
    this.#host.onchange = onChange;
    this.hostMenu.append(this.#host);
  }

  /** Ask where phones can reach the server, as Share does. */
  async refresh() {
    const addresses = await serverAddresses(this.#root);
    if (JSON.stringify(addresses) === JSON.stringify(this.#addresses)) return;
    this.#addresses = addresses;
    this.#host.replaceChildren(...optionElements(addresses.hosts.map((host) => [host, host])));
    this.hostMenu.hidden = addresses.hosts.length < 2;
    this.#onChange();
  }

  /**
   * @param {HTMLElement} node It is left as it is, unless what it should show has changed.
   * @param {string} code
   */
  draw(node, code) {
    const content = JSON.stringify([code, this.#host.value, this.#addresses]);
    if (!this.#addresses || node.dataset.content === content) return;
    node.dataset.content = content;
    const address = new URL("vote", this.#root);
    const shortCode = element("strong.ml-room-code", {}, spacedCode(code));
    if (!this.#addresses.hosts.length) {
      const finding = element("strong", {}, "Phones cannot reach this server.");
      const advice = adviceForLocalLink(this.#addresses.loopback ?? false);
      const trial = element("p", {}, `To try it here, open ${address} and type `, shortCode);
      node.replaceChildren(
        element("div.ml-unreachable", { role: "alert" }, finding, advice, trial),
      );
      return;
    }
    address.hostname = this.#host.value;
    const words = element("p.ml-join-words", {}, [
      element("span.ml-join-hint", {}, "Scan the QR code, or open"),
      element("span.ml-join-address", {}, addressToType(address)),
      element("span.ml-join-hint", {}, "and type"),
      shortCode,
      isLocal(this.#root) &&
        element("span.ml-join-hint", {}, "Phones must be on the same network as this computer."),
    ]);
    node.replaceChildren(this.#qrCode(`${address}/${code}`), words);
  }

  /** @param {string} link */
  #qrCode(link) {
    const src = new URL(`stage/qr?${encodeQuery({ text: link })}`, this.#root).href;
    const image = element("img.ml-join-qr", { alt: "A QR code that joins the vote", src });
    const retry = () => image.parentNode && image.setAttribute("src", src);
    image.onerror = () => setTimeout(retry, QR_RETRY_MS);
    return image;
  }
}
