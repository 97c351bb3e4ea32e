// The query of a link, such as "view=cells&gamma=2", and its parts.

/**
 * Write a query. Commas are left unescaped, as in the links that the server writes.
 * @param {object} parts Values by name.
 */
export function encodeQuery(parts) {
  return String(new URLSearchParams(Object.entries(parts))).replaceAll("%2C", ",");
}

/**
 * @param {string} query With or without its "?".
 * @returns {Record<string, string>}
 */
export function decodeQuery(query) {
  return Object.fromEntries(new URLSearchParams(query));
}

/**
 * Join queries, any of which may be empty.
 * @param {string[]} queries
 */
export function joinQueries(...queries) {
  return queries.filter(Boolean).join("&");
}
