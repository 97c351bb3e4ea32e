// An exported file has no server to ask. It holds its frames, each as gzipped JSON in base 64.

/**
 * The inverse of `packed` in margin_lab/frames/documents.py.
 * @param {string} packed
 * @returns {Promise<object>}
 */
export async function unpackFrame(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}
