// The collection's review status, its download button, and notices about stored reviews.

import { createButton, createElement, createNote, setChildren } from "deci/dom.js";
import { downloadCorrections } from "deci/download.js";
import { formatCount, formatNumber } from "deci/format.js";
import * as store from "deci/review_store.js";
import { createLink, getRoute, navigate } from "deci/router.js";

async function startDownload({ currentTarget: button }) {
  button.disabled = true;
  try {
    await downloadCorrections();
  } finally {
    button.disabled = false;
  }
}

function createImportNotice() {
  const count = store.findImportableReviews().size;
  const importReviews = () => {
    store.importReviews();
    navigate(getRoute(), { keepScroll: true });
  };
  const message = `${formatCount(count, "document")} here had a review in another collection. `;
  return (
    count > 0 &&
    createElement("p", { class: "notice" }, message, createButton("Copy reviews", importReviews))
  );
}

function createStorageWarning() {
  const message =
    "The browser could not store your edits. Download them before you leave this page.";
  return (
    store.hasUnsavedEdits() &&
    createElement("p", { class: "notice warning", role: "alert" }, message)
  );
}

export function initializeReviewBar() {
  const status = createElement("span", { id: "review-status" });
  const button = createButton("Download JSONL", startDownload, { id: "download" });
  const update = () => {
    const count = store.findReviewedIndices().size;
    const route = { view: "documents", status: "reviewed" };
    setChildren(
      status,
      count > 0 && createLink(route, {}, `${formatNumber(count)} reviewed`),
      count > 0 && store.hasPendingEdits() && createNote(" · not downloaded"),
    );
    button.classList.toggle("primary", count > 0 && store.hasPendingEdits());
    setChildren(document.getElementById("notices"), createStorageWarning(), createImportNotice());
  };
  setChildren(document.getElementById("review-bar"), status, button);
  store.reviewEvents.addEventListener("change", update);
  update();
}
