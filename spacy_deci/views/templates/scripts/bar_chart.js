// A chart of the largest rows of one section of the summary.

import { summary } from "deci/data.js";
import { createCard, createElement, createNote } from "deci/dom.js";
import { formatCount, formatNumber, formatShare } from "deci/format.js";
import { createLink, parsePositiveInteger } from "deci/router.js";

const MAX_ROW_COUNT = 2000;

/** Return the number of rows to show. The route's parameter of the name `section` overrides it. */
export function getRowLimit(route, section) {
  return parsePositiveInteger(route[section], summary.top);
}

/** Return the route that lists the documents of `row`, within the current search. */
export function getRowRoute(route, { cause, effect }) {
  return { view: "documents", q: route.q, in: route.in, cause, effect };
}

function createBar(route, row, maxCount, documentCount) {
  const count = row.evidence.length;
  return createElement(
    "li",
    {},
    createLink(
      getRowRoute(route, row),
      {},
      createElement(
        "span",
        { class: "label" },
        createElement("span", { class: "name" }, row.name),
        row.wordings &&
          createElement(
            "span",
            { class: "note wordings", title: row.wordings.join("\n") },
            row.wordings.join(" · "),
          ),
      ),
      createElement(
        "span",
        { class: "track" },
        createElement("span", { class: "bar", style: `width: ${(100 * count) / maxCount}%` }),
      ),
      createElement("span", { class: "count" }, formatNumber(count)),
      createElement("span", { class: "note share" }, formatShare(count, documentCount)),
    ),
  );
}

/** `section` is "causes", "effects" or "pairs". `documentCount` is the base of the shares. */
export function createBarChart(route, section, rows, documentCount) {
  const shownRows = rows.slice(0, getRowLimit(route, section));
  const maxCount = Math.max(...shownRows.map((row) => row.evidence.length));
  const bars = shownRows.map((row) => createBar(route, row, maxCount, documentCount));
  const createLimitLink = (limit, name) =>
    createLink(
      { ...route, [section]: limit },
      { keepScroll: true, id: `${section}-${name}` },
      `Show ${name}`,
    );
  const footer = createElement(
    "footer",
    { class: "note" },
    createElement(
      "span",
      {},
      `${formatNumber(shownRows.length)} of ${formatCount(rows.length, "row")}`,
    ),
    shownRows.length < Math.min(rows.length, MAX_ROW_COUNT) &&
      createLimitLink(Math.min(3 * shownRows.length, MAX_ROW_COUNT), "more"),
    shownRows.length > summary.top && createLimitLink(undefined, "fewer"),
  );
  return createCard(
    {
      id: section,
      title: summary.headings[section],
      aside: createNote(`documents, and % of all ${formatNumber(documentCount)}`),
    },
    createElement("ol", { class: "bars" }, bars),
    footer,
  );
}
