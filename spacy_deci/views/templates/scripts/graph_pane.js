// The graph of a document's links.

import { getNodes } from "deci/document_model.js";
import {
  createCard,
  createElement,
  createNote,
  createSvgElement,
  scrollPaneTo,
  setChildren,
} from "deci/dom.js";
import { drawGraph } from "deci/graph.js";
import { VERDICT_SYMBOLS } from "deci/verdicts.js";

const DEFAULT_EDGE_COUNT = 40;
const MAX_EDGE_COUNT = 300;
const PANE_PADDING = 28;

const getEdgeKey = (link) => `${getNodes(link)} ${link.verdict}`;

/** Give the elements in `pane` that represent the nodes of `link` the class of their role. */
export function markNodes(pane, link) {
  for (const element of pane.querySelectorAll("[data-node]")) {
    for (const role of ["cause", "effect"]) {
      element.classList.toggle(role, link?.[role].node === Number(element.dataset.node));
    }
  }
  scrollPaneTo([...pane.querySelectorAll(".cause, .effect")]);
}

export class GraphPane {
  #pane = createElement("div", { id: "graph", class: "pane", tabindex: 0 });
  #note = createNote();
  #showMore = createElement("input", { id: "show-more", type: "checkbox" });
  #showMoreLabel = createElement("label", { class: "note" }, this.#showMore, "show more");
  #edgeGroups = new Map();
  #edgeElements = new Map();
  #selectedLink;
  #onSelect;

  /** `onSelect(links)` receives the links of a clicked node or edge. */
  constructor(onSelect) {
    this.#onSelect = onSelect;
    this.#showMore.onchange = () => {
      this.#draw();
      this.select(this.#selectedLink);
    };
    this.element = createCard(
      { id: "graph-card", title: "Graph", aside: [this.#note, this.#showMoreLabel] },
      this.#pane,
    );
  }

  /** Draw one edge for the `links` that join the same two nodes. */
  render(links, selectedLink) {
    this.#edgeGroups = Map.groupBy(
      links.filter((link) => link.cause.node !== link.effect.node),
      getEdgeKey,
    );
    this.#selectedLink = selectedLink;
    this.#draw();
  }

  select(link) {
    this.#selectedLink = link;
    const key = link && getEdgeKey(link);
    if (this.#edgeGroups.has(key) && !this.#edgeElements.has(key)) this.#draw();
    for (const [edgeKey, element] of this.#edgeElements)
      element.classList.toggle("selected", edgeKey === key);
    markNodes(this.#pane, link);
  }

  /** In a large graph, keep the edges next to the selected link, then the highest scored. */
  #chooseEdgeGroups() {
    const groups = [...this.#edgeGroups.values()];
    const limit = this.#showMore.checked ? MAX_EDGE_COUNT : DEFAULT_EDGE_COUNT;
    const selectedNodes = this.#selectedLink ? getNodes(this.#selectedLink) : [];
    const getPriority = ([link]) =>
      (link.source?.score ?? 1) +
      2 * getNodes(link).filter((node) => selectedNodes.includes(node)).length;
    const chosen = new Set(
      groups.toSorted((a, b) => getPriority(b) - getPriority(a)).slice(0, limit),
    );
    return groups.filter((group) => chosen.has(group));
  }

  #describeEdge(links) {
    const [link] = links;
    const style =
      link.verdict ?? (links.every(({ source }) => source?.kind === "implied") ? "implied" : "");
    const wrap = (children) => {
      const element = createSvgElement(
        "g",
        { class: `edge ${style}`, onclick: () => this.#onSelect(links) },
        children,
      );
      this.#edgeElements.set(getEdgeKey(link), element);
      return element;
    };
    const [source, target] = getNodes(link);
    const title = `${link.cause.name} → ${link.effect.name}`;
    return { source, target, thickness: 1.5, title, label: VERDICT_SYMBOLS[link.verdict], wrap };
  }

  #describeNode({ node, name }) {
    const onclick = () =>
      this.#onSelect(
        [...this.#edgeGroups.values()].flat().filter((link) => getNodes(link).includes(node)),
      );
    const wrap = (children) =>
      createSvgElement("g", { class: "node", "data-node": node, onclick }, children);
    return { id: node, label: name, wrap };
  }

  #draw() {
    const groups = this.#chooseEdgeGroups();
    const events = new Map(
      groups.flatMap(([link]) => [link.cause, link.effect]).map((event) => [event.node, event]),
    );
    const nodes = [...events.values()].map((event) => this.#describeNode(event));
    const edges = groups.map((links) => this.#describeEdge(links));
    const options = {
      availableWidth: this.#pane.clientWidth - PANE_PADDING,
      minGap: 38,
      maxGap: 80,
    };
    this.#edgeElements.clear();
    setChildren(
      this.#pane,
      edges.length
        ? drawGraph(nodes, edges, options)
        : createElement("p", { class: "empty" }, "No links to draw."),
    );
    this.#showMoreLabel.hidden = this.#edgeGroups.size <= DEFAULT_EDGE_COUNT;
    const legend = this.#pane.querySelector(".implied") ? "dashed links are implied" : "";
    this.#note.textContent =
      groups.length < this.#edgeGroups.size
        ? `${groups.length} of ${this.#edgeGroups.size} links`
        : legend;
  }
}
