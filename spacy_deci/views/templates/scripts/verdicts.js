// The verdicts of the errors page, and their totals.

import { catalog } from "deci/data.js";
import { createElement, createNote } from "deci/dom.js";
import { formatNumber } from "deci/format.js";
import { createLink } from "deci/router.js";

export const VERDICT_SYMBOLS = { right: "✓", reversed: "⇄", wrong: "✕", missed: "?" };

export function createVerdictBadge(verdict, count) {
  const words = [
    VERDICT_SYMBOLS[verdict],
    count !== undefined && formatNumber(count),
    verdict,
  ].filter(Boolean);
  return createElement("span", { class: `badge ${verdict}` }, words.join(" "));
}

/** Create a badge for each verdict that occurs in the document `index`. */
export function createVerdictBadges(index) {
  const counts = catalog.documents[index].verdictCounts;
  const verdicts = Object.keys(VERDICT_SYMBOLS).filter((verdict) => counts[verdict]);
  return verdicts.map((verdict) => createVerdictBadge(verdict, counts[verdict]));
}

/** Create the totals of the documents `indices`, each a link that filters by its verdict. */
export function createVerdictFilter(route, indices) {
  const countLinks = (verdict) =>
    indices.reduce((sum, index) => sum + (catalog.documents[index].verdictCounts[verdict] ?? 0), 0);
  const createOption = (verdict, content) => {
    const attributes = {
      "data-verdict": verdict ?? "all",
      "aria-current": route.verdict === verdict && "true",
    };
    return createLink({ ...route, verdict, page: undefined, link: undefined }, attributes, content);
  };
  const verdicts = Object.keys(VERDICT_SYMBOLS);
  const total = verdicts.reduce((sum, verdict) => sum + countLinks(verdict), 0);
  return createElement(
    "nav",
    { class: "segments", id: "verdicts", "aria-label": "Filter by verdict" },
    createOption(undefined, createNote(`All ${formatNumber(total)}`)),
    verdicts.map((verdict) =>
      createOption(verdict, createVerdictBadge(verdict, countLinks(verdict))),
    ),
  );
}
