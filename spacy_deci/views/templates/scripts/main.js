// The entry point: renders the header, and the view that the route selects.

import { catalog, summary } from "deci/data.js";
import { createDocumentView } from "deci/document_view.js";
import { createElement, setChildren } from "deci/dom.js";
import { createListView } from "deci/list_view.js";
import { createOverview } from "deci/overview.js";
import { initializeReviewBar } from "deci/review_bar.js";
import { createLink, getRoute, navigate, parsePositiveInteger } from "deci/router.js";
import { SEARCH_SCOPES } from "deci/search.js";

const PAGE_TITLE = document.title;
const main = document.querySelector("main");
const searchForm = document.getElementById("search");
let renderCount = 0;

function getViewName(route) {
  if (route.doc !== undefined) return "document";
  if (route.view === "documents") return "documents";
  if (summary) return "overview";
  return catalog.documents.length === 1 ? "document" : "documents";
}

function createView(route) {
  const viewName = getViewName(route);
  if (viewName === "overview") return createOverview(route);
  if (viewName === "documents") return createListView(route);
  const index = parsePositiveInteger(route.doc ?? "1", Infinity) - 1;
  if (index < catalog.documents.length) return createDocumentView(route, index);
  const message = `This page has no document ${route.doc}.`;
  return { title: "Not found", element: createElement("p", { class: "empty" }, message) };
}

function renderHeader(route) {
  const viewName = getViewName(route);
  const createTab = (view, label) =>
    createLink({ view }, { id: `${view}-tab`, "aria-current": viewName === view && "page" }, label);
  setChildren(
    document.getElementById("tabs"),
    summary && createTab("overview", "Overview"),
    !searchForm.hidden && createTab("documents", "Documents"),
  );
  searchForm.elements.q.value = route.q ?? "";
  searchForm.elements.in.value = SEARCH_SCOPES.has(route.in) ? route.in : "";
}

/** After the view is replaced, focus the control that had the focus, or else the heading. */
function restoreFocus(previousElement) {
  if (document.activeElement !== document.body || previousElement === document.body) return;
  const selector = previousElement.id ? `#${previousElement.id}` : `[rel="${previousElement.rel}"]`;
  (document.querySelector(selector) ?? main.querySelector("h2"))?.focus({ preventScroll: true });
}

async function render() {
  const renderId = ++renderCount;
  const route = getRoute();
  main.ariaBusy = "true";
  const view = await createView(route);
  if (renderId !== renderCount) return;
  const previousElement = document.activeElement;
  renderHeader(route);
  document.title = `${view.title} · ${PAGE_TITLE}`;
  setChildren(main, view.element);
  scrollTo(0, 0);
  view.mount?.();
  if (history.state?.scrollY) scrollTo(0, history.state.scrollY);
  restoreFocus(previousElement);
  main.ariaBusy = "false";
}

function initializeSearch() {
  const { q: queryInput, in: scopeSelect } = searchForm.elements;
  const submitSearch = () => {
    const q = queryInput.value.trim() || undefined;
    navigate({ view: "documents", q, in: (q && scopeSelect.value) || undefined });
  };
  setChildren(
    scopeSelect,
    [...SEARCH_SCOPES].map(([value, label]) => createElement("option", { value }, label)),
  );
  searchForm.hidden = !summary && catalog.documents.length < 2;
  searchForm.onsubmit = (event) => {
    event.preventDefault();
    submitSearch();
  };
  scopeSelect.onchange = () => {
    if (queryInput.value.trim()) submitSearch();
  };
}

history.scrollRestoration = "manual";
addEventListener("popstate", render);
initializeSearch();
if (catalog.kind !== "errors") initializeReviewBar();
await render();
