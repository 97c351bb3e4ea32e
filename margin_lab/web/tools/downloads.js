// Saves files, and fetches those that the server makes.
import { button, element, showText } from "../common/dom.js";
import { NetworkError, Refusal, request, transfer } from "../requests/http.js";

/** Long enough for the browser to have read a file that it is saving. */
const OBJECT_URL_LIFETIME_MS = 60_000;

/**
 * @param {string} href A data: or blob: address.
 * @param {string} fileName
 */
export function saveFile(href, fileName) {
  element("a", { href, download: fileName }).click();
}

/**
 * What to tell the user about a request that failed. A script error is thrown on, to be reported.
 * @param {unknown} error
 */
export function explainFailure(error) {
  if (error instanceof Refusal) return error.message;
  if (error instanceof NetworkError) return "The server is busy or away. Try again.";
  throw error;
}

/**
 * A button that fetches a file from the server and saves it.
 * @param {object} download
 * @param {string} download.label
 * @param {() => string | URL} download.address Called at each click.
 * @param {() => string} [download.body] With it, the request is a POST.
 * @param {string} download.fileName
 * @param {HTMLElement} download.problem Where to say why it failed.
 * @param {(error: unknown) => string} [download.explain] What to say there.
 */
export function downloadButton({
  label,
  address,
  body,
  fileName,
  problem,
  explain = explainFailure,
}) {
  const node = button("", label, async () => {
    node.disabled = true;
    node.textContent = "Making it…";
    showText(problem, "");
    try {
      const response = await request(address(), body && { method: "POST", body: body() });
      const href = URL.createObjectURL(await transfer(response.blob()));
      saveFile(href, fileName);
      setTimeout(() => URL.revokeObjectURL(href), OBJECT_URL_LIFETIME_MS);
    } catch (error) {
      showText(problem, explain(error));
    } finally {
      node.disabled = false;
      node.textContent = label;
    }
  });
  return node;
}
