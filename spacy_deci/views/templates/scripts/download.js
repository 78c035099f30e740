// Export of the collection as corrected JSONL.

import { iterateChunks } from "deci/data.js";
import { buildModel, isConfirmed, isRetained } from "deci/document_model.js";
import { createElement } from "deci/dom.js";
import { getReview, markDownloaded } from "deci/review_store.js";

function applyReview(doc, review) {
  const { characters, events, links } = buildModel(doc, review);
  const sliceText = ({ start, end }) => characters.slice(start, end).join("");
  const addedEvents = events.slice(doc.record.events.length).map((event) => ({
    start: event.start,
    end: event.end,
    text: sliceText(event),
    phrase: sliceText(event.phrase),
    phrase_start: event.phrase.start,
    phrase_end: event.phrase.end,
  }));
  return {
    ...doc.record,
    events: [...doc.record.events, ...addedEvents],
    causal_links: links.filter(isRetained).map((link) => ({
      ...link.source,
      cause: link.cause.index,
      effect: link.effect.index,
      score: isConfirmed(link) ? 1 : link.source.score,
    })),
  };
}

function formatLine(doc) {
  const review = getReview(doc.index);
  const record = review ? applyReview(doc, review) : doc.record;
  const reviewed = Boolean(review || doc.isReviewed);
  const members = JSON.stringify({ text: doc.text, ...record, reviewed }).slice(1);
  // The ID and the fields stay serialized, because parsing would round an integer above 2 ** 53.
  const line = `${doc.identityJson.slice(0, -1)},${members}`;
  // JSON allows these line separators in a string, but some readers split lines at them.
  const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${line.replace(/[\u0085\u2028\u2029]/g, escape)}\n`;
}

export async function downloadCorrections() {
  const parts = [];
  for await (const chunk of iterateChunks()) parts.push(new Blob(chunk.map(formatLine)));
  const href = URL.createObjectURL(new Blob(parts, { type: "application/jsonl" }));
  createElement("a", { href, download: "corrected.jsonl" }).click();
  markDownloaded();
}
