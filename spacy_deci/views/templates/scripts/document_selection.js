// The documents that a route selects: by search, row, field value, verdict and review status.

import { catalog, summary } from "deci/data.js";
import { findReviewedIndices } from "deci/review_store.js";
import { searchDocuments } from "deci/search.js";

/** Return the evidence of the row that the route's `cause` and `effect` name, by document index.
 * With `group`, return that of the cause row and of the effect row with this name. */
function findEvidence({ cause, effect, group }) {
  if ([cause, effect, group].every((name) => name === undefined)) return undefined;
  const rows = summary ? [summary.effects, summary.causes, summary.pairs].flat() : [];
  const isSelected = (row) =>
    group === undefined
      ? row.cause === cause && row.effect === effect
      : row.name === group && !(row.cause && row.effect);
  const evidence = rows.filter(isSelected).flatMap((row) => row.evidence);
  return new Map(evidence.map(([index, ...eventIndices]) => [index, eventIndices]));
}

/** Return {index, evidence} for each selected document. `evidence`, if the route names a row, is
 * the indices of the cause and the effect that put the document in it. */
export async function selectDocuments(route) {
  const evidence = findEvidence(route);
  const filters = [];
  if (evidence) filters.push((index) => evidence.has(index));
  if (route.value !== undefined) {
    const field = summary?.fields.find(({ name }) => name === route.by);
    filters.push((index) => field?.values[field.valueIndices[index]] === route.value);
  }
  if (route.verdict)
    filters.push((index) => catalog.documents[index].verdictCounts?.[route.verdict]);
  if (route.status) {
    const reviewedIndices = findReviewedIndices();
    filters.push((index) => reviewedIndices.has(index) === (route.status === "reviewed"));
  }
  const indices = (await searchDocuments(route)).filter((index) =>
    filters.every((filter) => filter(index)),
  );
  return indices.map((index) => ({ index, evidence: evidence?.get(index) }));
}

export function describeSelection({ cause, effect, group, by, value, q, status, verdict }) {
  const causeLabel = summary?.hasRootCauses ? "Root cause" : "Cause";
  const parts = [
    cause !== undefined &&
      (effect === undefined ? `${causeLabel}: ${cause}` : `${cause} → ${effect}`),
    cause === undefined && effect !== undefined && `Effect: ${effect}`,
    group !== undefined && `Cause or effect: ${group}`,
    value !== undefined && `${by}: ${value}`,
    q && `Search: ${q}`,
    status && (status === "reviewed" ? "Reviewed" : "Not reviewed"),
    verdict && `Documents with ${verdict} links`,
  ];
  return parts.filter(Boolean).join(" · ") || "All documents";
}

/** Return the route of an entry of `selectDocuments(route)`. `doc` counts from 1. */
export function getDocumentRoute(route, { index, evidence }) {
  return { ...route, doc: index + 1, link: evidence?.join("-") };
}
