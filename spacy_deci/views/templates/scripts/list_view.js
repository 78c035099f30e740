// The list of the selected documents, each with its evidence or an excerpt.

import { catalog, loadDocument, summary } from "deci/data.js";
import { buildModel } from "deci/document_model.js";
import { describeSelection, getDocumentRoute, selectDocuments } from "deci/document_selection.js";
import { createElement, createNote } from "deci/dom.js";
import { formatCount, formatNumber } from "deci/format.js";
import { findReviewedIndices, getReview } from "deci/review_store.js";
import { createLink, parsePositiveInteger } from "deci/router.js";
import { parseQuery } from "deci/search.js";
import {
  alignToWords,
  createFieldList,
  createMarkedSpans,
  findMatchMarks,
  getLinkMarks,
} from "deci/text_pane.js";
import { createVerdictBadges, createVerdictFilter } from "deci/verdicts.js";

const PAGE_SIZE = 25;
const EXCERPT_LENGTH = 260;
const EXCERPT_LEAD = 80;
const STATUS_LABELS = [
  [undefined, "All"],
  ["unreviewed", "Not reviewed"],
  ["reviewed", "Reviewed"],
];

/** Return the sentences of the two `events`, merged into one extent if they overlap or touch. */
function getSentenceExtents(doc, events) {
  const [first, second] = events
    .map(({ index, phrase }) => {
      const [start, end] = doc.record.events[index].sentence ?? [phrase.start, phrase.end];
      return { start: Math.min(start, phrase.start), end: Math.max(end, phrase.end) };
    })
    .sort((a, b) => a.start - b.start);
  return second.start > first.end + 2
    ? [first, second]
    : [{ start: first.start, end: Math.max(first.end, second.end) }];
}

function createExcerpt(doc, { characters, events }, evidence, patterns) {
  const marks = findMatchMarks(doc.text, patterns);
  if (evidence) {
    const [cause, effect] = evidence.map((index) => events[index]);
    marks.push(...getLinkMarks({ cause, effect }));
    const extents = getSentenceExtents(doc, [cause, effect]);
    return extents.map(({ start, end }, index) => [
      index > 0 && " … ",
      createMarkedSpans(characters, marks, start, end),
    ]);
  }
  const offset = Math.max(0, (marks[0]?.start ?? 0) - EXCERPT_LEAD);
  const extent = alignToWords(characters, {
    start: offset,
    end: Math.min(offset + EXCERPT_LENGTH, characters.length),
  });
  if (!extent) return undefined;
  const { start, end } = extent;
  return [
    offset > 0 && "… ",
    createMarkedSpans(characters, marks, start, end),
    characters.slice(end).join("").trim() && " …",
  ];
}

/** Create the badges of the review status, including that of the link in `evidence`. */
function createReviewBadges({ links }, evidence, isReviewed) {
  const status = links.find((link) => link.id === evidence?.join("-"))?.status;
  return [
    createNote(links.length ? formatCount(links.length, "link") : "no links"),
    isReviewed && createElement("span", { class: "badge accepted" }, "✓ reviewed"),
    ["rejected", "reversed"].includes(status) &&
      createElement("span", { class: `badge ${status}` }, `link ${status}`),
  ];
}

async function createEntry(route, entry, reviewedIndices) {
  const doc = await loadDocument(entry.index);
  const model = buildModel(doc, doc.verdicts ? null : getReview(doc.index));
  const badges = doc.verdicts
    ? createVerdictBadges(doc.index)
    : createReviewBadges(model, entry.evidence, reviewedIndices.has(doc.index));
  return createElement(
    "li",
    {},
    createElement(
      "header",
      {},
      createLink(getDocumentRoute(route, entry), {}, doc.title),
      badges,
      createFieldList(doc.fields),
    ),
    createElement(
      "p",
      { class: "excerpt" },
      createExcerpt(doc, model, entry.evidence, parseQuery(route.q)),
    ),
  );
}

function createStatusFilter(route) {
  const options = STATUS_LABELS.map(([status, label]) =>
    createLink(
      { ...route, status, page: undefined },
      { "aria-current": route.status === status && "true" },
      label,
    ),
  );
  return createElement(
    "nav",
    { class: "segments", id: "statuses", "aria-label": "Filter by review status" },
    options,
  );
}

function createPager(route, page, pageCount) {
  const createStep = (target, label, rel) =>
    target >= 1 &&
    target <= pageCount &&
    createLink({ ...route, page: target }, { class: "button", rel }, label);
  return (
    pageCount > 1 &&
    createElement(
      "nav",
      { class: "pager", "aria-label": "Pages" },
      createStep(page - 1, "‹ Previous", "prev"),
      createNote(`Page ${formatNumber(page)} of ${formatNumber(pageCount)}`),
      createStep(page + 1, "Next ›", "next"),
    )
  );
}

async function createFilter(route) {
  if (catalog.kind !== "errors") return createStatusFilter(route);
  const entries = await selectDocuments({ ...route, verdict: undefined });
  return createVerdictFilter(
    route,
    entries.map(({ index }) => index),
  );
}

export async function createListView(route) {
  const entries = await selectDocuments(route);
  const pageCount = Math.ceil(entries.length / PAGE_SIZE);
  const page = Math.min(parsePositiveInteger(route.page, 1), pageCount);
  const reviewedIndices = findReviewedIndices();
  const pageEntries = entries.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  const items = await Promise.all(
    pageEntries.map((entry) => createEntry(route, entry, reviewedIndices)),
  );
  const title = describeSelection(route);
  const count = `${formatNumber(entries.length)} of ${formatCount(catalog.documents.length, "document")}`;
  const summaryLink = summary &&
    route.q &&
    entries.length > 0 && [
      " · ",
      createLink(
        { view: "overview", q: route.q, in: route.in },
        { id: "summarize-matches" },
        "Chart the search results",
      ),
    ];
  const element = createElement(
    "div",
    { class: "list-view" },
    createElement(
      "div",
      { class: "toolbar" },
      createElement(
        "div",
        {},
        createElement("h2", { tabindex: -1 }, title),
        createNote(createElement("span", { id: "document-count" }, count), summaryLink),
      ),
      await createFilter(route),
    ),
    createElement(
      "ol",
      { id: "documents", class: "card" },
      items.length ? items : createElement("li", { class: "empty" }, "No documents match."),
    ),
    createPager(route, page, pageCount),
  );
  return { title, element };
}
