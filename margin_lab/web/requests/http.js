// Requests to the server. Their failures have a class of their own, so that a caller can retry
// those and let every other error through to the loader, which reports it.

/** A proxy's statuses for a request whose body, address or headers are too long. */
const TOO_LONG = [413, 414, 431];
const GONE = 410;
const SERVICE_UNAVAILABLE = 503;
const NO_ANSWER = "No answer from the server.";

/** The server could not be reached, broke off, or is busy. Trying again later may succeed. */
export class NetworkError extends Error {}

/** The server understood the request and refused it. The message says why, for the user. */
export class Refusal extends Error {}

/** The server no longer has the study's results that a file was to hold. */
export class ResultsLost extends Refusal {}

/** The server's queue is full. */
export class ServerBusy extends NetworkError {}

/**
 * Await one step of a transfer, such as reading a body, and turn its failure into a NetworkError.
 * @template T
 * @param {Promise<T>} step
 * @returns {Promise<T>}
 */
export async function transfer(step) {
  try {
    return await step;
  } catch (cause) {
    throw new NetworkError(NO_ANSWER, { cause });
  }
}

/**
 * Like `fetch`, but it resolves to a successful response only.
 * @param {string | URL} address
 * @param {RequestInit} [options]
 * @throws {NetworkError | Refusal}
 */
export async function request(address, options) {
  const response = await transfer(fetch(address, options));
  if (response.ok) return response;
  if (response.status === SERVICE_UNAVAILABLE) throw new ServerBusy("The server is busy.");
  if (TOO_LONG.includes(response.status)) {
    throw new Refusal("This link is too long for the server. Shorten or reset some settings.");
  }
  // Our server explains itself in JSON. Anything else is from a proxy that could not reach it.
  const { error } = await transfer(response.json());
  if (typeof error !== "string") throw new NetworkError(NO_ANSWER);
  throw response.status === GONE ? new ResultsLost(error) : new Refusal(error);
}

/**
 * The values in a response that streams one JSON value on each line. Blank lines are skipped.
 * @param {Response} response
 * @param {<T>(step: Promise<T>) => Promise<T>} watch Is given each wait for more bytes.
 * @returns {AsyncGenerator<unknown>}
 */
export async function* jsonLines(response, watch) {
  if (!response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinishedLine = "";
  for (;;) {
    const { done, value } = await watch(transfer(reader.read()));
    if (done) return;
    const lines = (unfinishedLine + value).split("\n");
    unfinishedLine = lines.pop() ?? "";
    for (const line of lines) if (line.trim()) yield JSON.parse(line);
  }
}
