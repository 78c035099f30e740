// A document's title, with links to its list and to its neighbours in that list.

import { catalog } from "deci/data.js";
import { createElement, createNote } from "deci/dom.js";
import { describeSelection, getDocumentRoute, selectDocuments } from "deci/document_selection.js";
import { formatNumber } from "deci/format.js";
import { createLink, getRoute } from "deci/router.js";

export async function createDocumentNavigation(route, doc) {
  const heading = createElement("h2", { tabindex: -1 }, doc.title);
  if (catalog.documents.length === 1) return createElement("div", { class: "title" }, heading);

  const entries = await selectDocuments(route);
  const position = entries.findIndex((entry) => entry.index === doc.index);
  const createStep = (entry, symbol, attributes) =>
    entry
      ? createLink(
          () => getDocumentRoute(getRoute(), entry),
          { class: "button", ...attributes },
          symbol,
        )
      : createElement("span", { class: "button disabled", "aria-hidden": "true" }, symbol);
  const getListRoute = () => ({
    ...getRoute(),
    view: "documents",
    doc: undefined,
    link: undefined,
  });
  return createElement(
    "div",
    { class: "title" },
    createElement(
      "nav",
      { class: "steps", "aria-label": "Documents in the list" },
      createStep(
        entries.findLast(({ index }) => index < doc.index),
        "‹",
        { rel: "prev", "aria-label": "Previous document" },
      ),
      createStep(
        entries.find(({ index }) => index > doc.index),
        "›",
        { rel: "next", "aria-label": "Next document" },
      ),
    ),
    createElement(
      "div",
      {},
      heading,
      createNote(
        position >= 0 && `${formatNumber(position + 1)} of ${formatNumber(entries.length)} in `,
        createLink(getListRoute, { id: "back-to-list" }, describeSelection(route)),
      ),
    ),
  );
}
