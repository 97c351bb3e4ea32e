/**
 * The polynomial hash of Java's String.hashCode, modulo 2³², in at most 7 digits of base 36.
 * @param {string} text
 */
export function shortHash(text) {
  const hash = [...text].reduce((sum, character) => (sum * 31 + character.charCodeAt(0)) >>> 0, 0);
  return hash.toString(36);
}
