// The view of one document: its text, links, graph and timeline, and its review.

import { catalog, loadDocument } from "deci/data.js";
import {
  addLink,
  applyAction,
  buildModel,
  buildReview,
  getNodes,
  hasSameExtent,
  isConfirmed,
  isRetained,
  resolveLinkId,
} from "deci/document_model.js";
import { createDocumentNavigation } from "deci/document_navigation.js";
import { createButton, createCard, createElement, createNote, setChildren } from "deci/dom.js";
import { formatCount, roundScore } from "deci/format.js";
import { GraphPane, markNodes } from "deci/graph_pane.js";
import { LinkForm } from "deci/link_form.js";
import { LinksPane } from "deci/links_pane.js";
import { getReview, setReview } from "deci/review_store.js";
import { updateRoute } from "deci/router.js";
import { parseQuery } from "deci/search.js";
import { TextPane, getLinkMarks } from "deci/text_pane.js";
import { buildTimeline } from "deci/timeline.js";
import { createVerdictFilter } from "deci/verdicts.js";

const IS_EDITABLE = catalog.kind !== "errors";

class DocumentView {
  #doc;
  #verdict;
  #model;
  #visibleLinks = [];
  #selectedLink;
  #slider;
  #textPane;
  #linksPane;
  #linkForm;
  #graphPane = new GraphPane((links) => this.#selectNext(links));
  #timeline = createElement("ol", { id: "timeline", class: "pane", tabindex: 0 });
  #thresholdOutput = createElement("output", { id: "threshold-value" });
  #linkCount = createElement("span", { id: "link-count", class: "note", role: "status" });
  #reviewState = createElement("span", { id: "review-state" });

  constructor(doc, route, navigation) {
    this.#doc = doc;
    this.#verdict = route.verdict;
    this.#slider = this.#createSlider(route.threshold);
    this.#textPane = new TextPane(doc, parseQuery(route.q), (offset) =>
      this.#handleTextClick(offset),
    );

    this.#linkForm = new LinkForm({
      getModel: () => this.#model,
      onChange: () => this.#renderText(),
      onSubmit: (cause, effect) => this.#addLink(cause, effect),
    });
    this.#linksPane = new LinksPane(
      {
        onSelect: (link) => this.#select(link),
        onAction: IS_EDITABLE ? (link, action) => this.#applyAction(link, action) : undefined,
      },
      [
        this.#linkCount,
        IS_EDITABLE &&
          createButton("Add link", () => this.#linkForm.open(this.#textPane.getSelectedExtent()), {
            id: "add-link",
          }),
      ],
      this.#linkForm.element,
    );
    const controls = IS_EDITABLE
      ? [
          createElement("label", {}, "Threshold", this.#slider, this.#thresholdOutput),
          this.#reviewState,
        ]
      : createVerdictFilter(route, [doc.index]);
    const timelineNote = createNote("causes first, then by time or text order");
    this.element = createElement(
      "div",
      { class: "document-view", onpointerup: () => this.#enterTextSelection() },
      createElement("div", { class: "toolbar" }, navigation, controls),
      createElement(
        "div",
        { class: "panes" },
        this.#textPane.element,
        this.#linksPane.element,
        this.#graphPane.element,
        createCard({ id: "timeline-card", title: "Timeline", aside: timelineNote }, this.#timeline),
      ),
    );
  }

  /** Fill the panes, which must be in the DOM so that they have a size. */
  mount(linkId) {
    this.#render(resolveLinkId(this.#loadModel(), linkId));
    this.#textPane.scrollToMarks();
    if (this.#selectedLink) this.#linksPane.focus();
  }

  #createSlider(threshold) {
    const min = roundScore(catalog.threshold);
    const slider = createElement("input", {
      id: "threshold",
      type: "range",
      min,
      max: 1,
      step: 0.01,
    });
    slider.value = Number(threshold) || min;
    slider.oninput = () => this.#render(this.#selectedLink?.id);
    slider.onchange = () => updateRoute({ threshold: slider.value, link: this.#selectedLink?.id });
    return slider;
  }

  #isVisible(link) {
    if (!IS_EDITABLE) return !this.#verdict || link.verdict === this.#verdict;
    return isConfirmed(link) || roundScore(link.source.score) >= this.#slider.valueAsNumber;
  }

  /** Build the model from the stored review, which another tab may have changed. */
  #loadModel() {
    this.#model = buildModel(this.#doc, IS_EDITABLE ? getReview(this.#doc.index) : null);
    return this.#model;
  }

  #render(linkId) {
    const { events, links } = this.#loadModel();
    this.#visibleLinks = links.filter((link) => this.#isVisible(link));
    this.#selectedLink = this.#visibleLinks.find((link) => link.id === linkId);
    const retainedLinks = this.#visibleLinks.filter(isRetained);
    const hiddenMessage = IS_EDITABLE
      ? "No link reaches the threshold."
      : `No link is ${this.#verdict}.`;
    this.#linksPane.render(
      this.#visibleLinks,
      links.length ? hiddenMessage : "No causal links were found in this document.",
    );
    this.#graphPane.render(retainedLinks, this.#selectedLink);
    const timeline = buildTimeline(events, retainedLinks, this.#doc.record.temporal_links ?? []);
    const createItem = (node) =>
      createElement("li", {}, createElement("span", { "data-node": node }, events[node].name));
    setChildren(
      this.#timeline,
      timeline.length
        ? timeline.map(createItem)
        : createElement("li", { class: "empty" }, "No linked events."),
    );
    this.#thresholdOutput.value = this.#slider.valueAsNumber.toFixed(2);
    this.#linkCount.textContent = `${this.#visibleLinks.length} of ${formatCount(links.length, "link")}`;
    this.#renderReviewState();
    this.#renderSelection();
  }

  #renderReviewState() {
    const isStored = getReview(this.#doc.index) !== null;
    if (!isStored && !this.#doc.isReviewed) {
      const title = "Confirm that the listed links are correct and complete";
      const markReviewed = () => {
        this.#saveEdit((links) => links);
        // The button is gone, so the keyboard focus moves on.
        (
          this.element.querySelector("[rel=next]") ?? this.#reviewState.querySelector("button")
        ).focus();
      };
      return setChildren(
        this.#reviewState,
        createButton("Mark as reviewed", markReviewed, { id: "mark-reviewed", title }),
      );
    }
    const retainedCount = this.#model.links.filter(isRetained).length;
    const rejectedCount = this.#model.links.length - retainedCount;
    setChildren(
      this.#reviewState,
      createElement("span", { class: "badge accepted" }, "✓ reviewed"),
      createNote(
        `${formatCount(retainedCount, "link")} saved as correct, ${rejectedCount} rejected`,
      ),
      isStored &&
        createButton("Discard review", () => this.#discardReview(), { id: "discard-review" }),
    );
  }

  #renderText() {
    const linkMarks = this.#selectedLink ? getLinkMarks(this.#selectedLink) : [];
    const marks = this.#linkForm.isOpen ? this.#linkForm.getMarks() : linkMarks;
    this.#textPane.render(this.#model, this.#visibleLinks.filter(isRetained), marks);
  }

  #renderSelection() {
    this.#renderText();
    this.#linksPane.select(this.#selectedLink);
    this.#graphPane.select(this.#selectedLink);
    markNodes(this.#timeline, this.#selectedLink);
  }

  #select(link) {
    this.#selectedLink = link;
    updateRoute({ link: link?.id });
    this.#renderSelection();
    if (link) {
      this.#textPane.scrollToMarks();
      this.#textPane.element.scrollIntoView({ block: "nearest" });
    }
    this.#linksPane.focus();
  }

  /** Select the first of `links`, or the one after the selected link. */
  #selectNext(links) {
    if (links.length) this.#select(links[(links.indexOf(this.#selectedLink) + 1) % links.length]);
  }

  #handleTextClick(offset) {
    const containsOffset = ({ start, end }) => start <= offset && offset < end;
    const event = this.#model.events.find(containsOffset);
    if (this.#linkForm.isOpen) return event && this.#linkForm.enterExtent(event);
    const hasTrigger = (link) => getNodes(link).includes(event?.node);
    const hasPhrase = (link) =>
      containsOffset(link.cause.phrase) || containsOffset(link.effect.phrase);
    this.#selectNext(
      this.#visibleLinks.filter(this.#visibleLinks.some(hasTrigger) ? hasTrigger : hasPhrase),
    );
  }

  #enterTextSelection() {
    const extent = this.#linkForm.isOpen && this.#textPane.getSelectedExtent();
    if (!extent) return;
    getSelection().removeAllRanges();
    this.#linkForm.enterExtent(extent);
  }

  /** Store `edit(links)` as the review. The first edit rejects the links that the threshold
   * hides, because the reviewer has not seen them. */
  #saveEdit(edit) {
    const links = this.#loadModel().links.filter(
      (link) => link.status !== "extracted" || this.#isVisible(link),
    );
    setReview(this.#doc.index, buildReview(edit(links)));
    this.#render(this.#selectedLink?.id);
  }

  #applyAction({ id }, action) {
    this.#saveEdit((links) =>
      links.map((link) => (link.id === id ? applyAction(link, action) : link)),
    );
    this.#select(this.#visibleLinks.find((link) => link.id === id));
  }

  #addLink(cause, effect) {
    this.#saveEdit((links) => addLink(links, cause, effect));
    this.#select(
      this.#visibleLinks.find(
        (link) => hasSameExtent(link.cause, cause) && hasSameExtent(link.effect, effect),
      ),
    );
  }

  /** Delete the review, and offer to restore it. */
  #discardReview() {
    const review = getReview(this.#doc.index);
    const replaceReview = (value) => {
      setReview(this.#doc.index, value);
      this.#render(this.#selectedLink?.id);
    };
    replaceReview(null);
    const button = createButton("Restore review", () => replaceReview(review), {
      id: "restore-review",
    });
    this.#reviewState.append(button);
    button.focus();
  }
}

export async function createDocumentView(route, index) {
  const doc = await loadDocument(index);
  const view = new DocumentView(doc, route, await createDocumentNavigation(route, doc));
  return { title: doc.title, element: view.element, mount: () => view.mount(route.link) };
}
