// Persistence of reviews. A review is the list of a document's correct links, as offsets.
// Each has its own key in localStorage, so that two tabs can edit different documents.

import { catalog } from "deci/data.js";

const KEY_PREFIX = "deci-review";
const COLLECTION_PREFIX = `${KEY_PREFIX}/${catalog.id}/`;
const PENDING_KEY = `${KEY_PREFIX}-pending/${catalog.id}`;

/** The values that localStorage refused, by key. `null` is a removal. */
const unsavedValues = new Map();
const documentDigests = new Set(catalog.documents.map(({ digest }) => digest));

/** Dispatches "change" after an edit in this tab or in another. */
export const reviewEvents = new EventTarget();

/** Return `read(localStorage)`, or `fallback` if the browser denies access to it. */
function readStorage(read, fallback) {
  try {
    return read(localStorage);
  } catch {
    return fallback;
  }
}

function readValue(key) {
  if (unsavedValues.has(key)) return unsavedValues.get(key);
  return readStorage((storage) => storage.getItem(key), null);
}

function writeValue(key, value) {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, value);
    unsavedValues.delete(key);
  } catch {
    unsavedValues.set(key, value);
  }
}

function setPending(isPending) {
  writeValue(PENDING_KEY, isPending ? "true" : null);
  reviewEvents.dispatchEvent(new Event("change"));
}

const listKeys = () => new Set([...readStorage(Object.keys, []), ...unsavedValues.keys()]);
const getKey = (index) => COLLECTION_PREFIX + catalog.documents[index].digest;

/** Return the stored review of the document `index`, or null. */
export const getReview = (index) => JSON.parse(readValue(getKey(index)));

/** Store the review of the document `index`, or delete it if `review` is null. */
export function setReview(index, review) {
  writeValue(getKey(index), review && JSON.stringify(review));
  setPending(true);
}

/** Return the indices of the documents that were reviewed here or in the page's input. */
export function findReviewedIndices() {
  const keys = listKeys();
  const isStored = (key) => keys.has(key) && readValue(key) !== null;
  const indices = [...catalog.documents.keys()];
  return new Set(indices.filter((i) => catalog.documents[i].isReviewed || isStored(getKey(i))));
}

export const hasPendingEdits = () => readValue(PENDING_KEY) !== null;
export const hasUnsavedEdits = () => unsavedValues.size > 0 && hasPendingEdits();
export const markDownloaded = () => setPending(false);

/** Map the digest of each document that was reviewed only in another collection, such as this
 * one before it grew, to the key of that review. */
export function findImportableReviews() {
  const keys = listKeys();
  const importableKeys = new Map();
  for (const key of keys) {
    const [prefix, , digest] = key.split("/");
    if (
      prefix === KEY_PREFIX &&
      documentDigests.has(digest) &&
      !keys.has(COLLECTION_PREFIX + digest)
    ) {
      importableKeys.set(digest, key);
    }
  }
  for (const { digest, isReviewed } of catalog.documents)
    if (isReviewed) importableKeys.delete(digest);
  return importableKeys;
}

export function importReviews() {
  for (const [digest, key] of findImportableReviews()) {
    writeValue(COLLECTION_PREFIX + digest, readValue(key));
  }
  setPending(true);
}

addEventListener("storage", () => reviewEvents.dispatchEvent(new Event("change")));
addEventListener("beforeunload", (event) => {
  if (hasUnsavedEdits()) event.preventDefault();
});
