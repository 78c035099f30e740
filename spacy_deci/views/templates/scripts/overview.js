// The collection's overview: coverage, charts, the causal map and the comparison by a field.

import { createBarChart } from "deci/bar_chart.js";
import { createCausalMap } from "deci/causal_map.js";
import { createComparison } from "deci/comparison.js";
import { catalog, summary } from "deci/data.js";
import { createElement, createNote } from "deci/dom.js";
import { formatNumber } from "deci/format.js";
import { findReviewedIndices } from "deci/review_store.js";
import { createLink } from "deci/router.js";
import { searchDocuments } from "deci/search.js";

const isOther = (row) => Number(row.category === "other");

/** Restrict `rows` to the documents `indices`, and sort them by their new counts. */
function restrictRows(rows, indices) {
  return rows
    .map((row) => ({
      ...row,
      wordings: undefined,
      evidence: row.evidence.filter(([index]) => indices.has(index)),
    }))
    .filter((row) => row.evidence.length)
    .sort((a, b) => isOther(a) - isOther(b) || b.evidence.length - a.evidence.length);
}

/** Return the summary's rows and coverage for the documents that match the route's search. */
async function getTables(route) {
  const indices = await searchDocuments(route);
  if (!route.q) return { ...summary, indices };
  const indexSet = new Set(indices);
  const [causes, effects, pairs] = [summary.causes, summary.effects, summary.pairs].map((rows) =>
    restrictRows(rows, indexSet),
  );
  const linkedCount = new Set(causes.flatMap((row) => row.evidence.map(([index]) => index))).size;
  const coverage = [
    summary.coverage[0],
    { count: indices.length, label: `match the search “${route.q}”` },
    { count: linkedCount, label: "of those are counted below" },
  ];
  return { causes, effects, pairs, coverage, indices };
}

function createCoverage(route, coverage) {
  const items = coverage.map(({ count, label }) =>
    createElement("li", {}, createElement("strong", {}, formatNumber(count)), " ", label),
  );
  const clearLink = route.q && createElement("li", {}, createLink({}, {}, "Clear the search"));
  return createElement("ul", { id: "coverage" }, items, clearLink);
}

function createReviewNote() {
  const hasNewReviews = findReviewedIndices()
    .values()
    .some((index) => !catalog.documents[index].isReviewed);
  return (
    hasNewReviews &&
    createElement(
      "p",
      {},
      createNote(
        "These counts do not include your edits. To recount, download the JSONL and run ",
        createElement("code", {}, "deci summary"),
        " on it.",
      ),
    )
  );
}

/** If the summary asks about one section, put its chart first, with the map beside it. */
function arrangeCards(route, tables, mapCard) {
  const [causes, effects, pairs] = ["causes", "effects", "pairs"].map((section) =>
    createBarChart(route, section, tables[section], tables.indices.length),
  );
  const createColumns = (...cards) => createElement("div", { class: "columns" }, cards);
  const comparison = createComparison(route, tables);
  if (!summary.hasQuery) return [createColumns(causes, effects), mapCard, comparison, pairs];
  const [answer, matches] =
    summary.mainSection === "causes" ? [causes, effects] : [effects, causes];
  return [createColumns(answer, mapCard), comparison, createColumns(matches, pairs)];
}

export async function createOverview(route) {
  const tables = await getTables(route);
  const map = createCausalMap(route, tables);
  const element = createElement(
    "div",
    { class: "overview" },
    createElement("h2", { tabindex: -1, class: "visually-hidden" }, "Overview"),
    createCoverage(route, tables.coverage),
    createReviewNote(),
    tables.pairs.length
      ? arrangeCards(route, tables, map.element)
      : createElement("p", { class: "card empty" }, "No matching causal links were found."),
  );
  return { title: "Overview", element, mount: map.mount };
}
