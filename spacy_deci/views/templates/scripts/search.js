// Search over the documents' texts, phrases and fields.

import { catalog, loadTexts } from "deci/data.js";

const FIELD_PREFIX = "field:";

/** The values of the route's `in` parameter, with their labels. */
export const SEARCH_SCOPES = new Map([
  ["", "Everything"],
  ["text", "Text"],
  ["causes", "Causes"],
  ["effects", "Effects"],
  ...catalog.fieldNames.map((name) => [FIELD_PREFIX + name, `Field: ${name}`]),
]);

/** Return a regular expression's source that matches `text` with any white space or apostrophe. */
export function buildPatternSource(text) {
  const escapeWord = (word) => word.split(/['’]/).map(RegExp.escape).join("['’]");
  const source = text.trim().split(/\s+/).map(escapeWord).join("\\s+");
  // A match starts at the start of a word, so that "ice" does not match "police".
  return /^\s*\p{Script=Latin}/u.test(text) ? `(?<!\\p{Script=Latin})${source}` : source;
}

/** Return a pattern for each word and each quoted phrase of `query`. */
export function parseQuery(query = "") {
  return [...query.matchAll(/["“]([^"“”]*)["”]|[^\s"“”]+/g)]
    .map(([word, phrase]) => phrase ?? word)
    .filter((term) => term.trim())
    .map((term) => new RegExp(buildPatternSource(term), "iu"));
}

function getStrings({ text, causes, effects, fields }, title, scope) {
  if (scope === "text") return [text];
  if (scope === "causes") return causes;
  if (scope === "effects") return effects;
  if (scope)
    return fields.filter(([name]) => FIELD_PREFIX + name === scope).map(([, value]) => value);
  return [text, title, ...fields.map(([, value]) => value), ...causes, ...effects];
}

/** Return the indices of the documents that match every term of the route's `q` parameter. */
export async function searchDocuments(route) {
  const patterns = parseQuery(route.q);
  const indices = [...catalog.documents.keys()];
  if (!patterns.length) return indices;
  const texts = await loadTexts();
  return indices.filter((index) => {
    const strings = getStrings(texts[index], catalog.documents[index].title, route.in);
    return patterns.every((pattern) => strings.some((string) => pattern.test(string)));
  });
}
