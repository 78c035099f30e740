// The causal map: groups as nodes, and pairs as edges weighted by their documents.

import { getRowRoute } from "deci/bar_chart.js";
import { summary } from "deci/data.js";
import { createCard, createElement, createNote, createSvgElement, setChildren } from "deci/dom.js";
import { formatCount, formatNumber } from "deci/format.js";
import { drawGraph } from "deci/graph.js";
import { createLink, parsePositiveInteger } from "deci/router.js";

const DEFAULT_EDGE_COUNT = summary?.hasQuery ? summary.top : 16;
const MAX_EDGE_COUNT = 60;
const MAX_THICKNESS = 14;
const MIN_THICKNESS = 1.5;
const PANE_PADDING = 28;

function describeEdge(route, pair, maxCount) {
  const count = pair.evidence.length;
  const title = `${pair.name}: ${formatCount(count, "document")}`;
  const attributes = { create: createSvgElement, class: "edge", "aria-label": title };
  return {
    thickness: Math.max(MIN_THICKNESS, (MAX_THICKNESS * count) / Math.max(maxCount, 5)),
    label: formatNumber(count),
    title,
    wrap: (children) => createLink(getRowRoute(route, pair), attributes, children),
  };
}

function describeNode(route, pairs, name, id) {
  const roles = ["cause", "effect"].filter((role) => pairs.some((pair) => pair[role] === name));
  const isFocus = name === route.focus;
  const target = isFocus
    ? { view: "documents", q: route.q, in: route.in, group: name }
    : { ...route, focus: name };
  const attributes = {
    create: createSvgElement,
    class: `node ${isFocus ? "focus" : ""} ${roles.length === 1 ? roles[0] : ""}`,
    "aria-label": name,
    keepScroll: !isFocus,
  };
  return {
    id,
    label: name,
    caption: isFocus && "Open documents",
    wrap: (children) => createLink(target, attributes, children),
  };
}

function drawMap(route, pairs, availableWidth) {
  const names = [...new Set(pairs.flatMap((pair) => [pair.cause, pair.effect]))];
  const edges = pairs.map((pair) => ({
    ...describeEdge(route, pair, pairs[0].evidence.length),
    source: names.indexOf(pair.cause),
    target: names.indexOf(pair.effect),
  }));
  const nodes = names.map((name, id) => describeNode(route, pairs, name, id));
  // dagre puts the last of equal nodes at the top.
  return drawGraph(nodes.toReversed(), edges.toReversed(), {
    availableWidth,
    minGap: 76,
    maxGap: 320,
  });
}

/** Return the card's `element`, and `mount()`, which draws the map once the card has a size. */
export function createCausalMap(route, tables) {
  const isInFocus = (pair) =>
    route.focus === undefined || [pair.cause, pair.effect].includes(route.focus);
  const pairs = tables.pairs.filter((pair) => pair.cause !== pair.effect && isInFocus(pair));
  const limit = Math.min(parsePositiveInteger(route.edges, DEFAULT_EDGE_COUNT), MAX_EDGE_COUNT);
  const shownPairs = pairs.slice(0, limit);
  const createOption = (changes, id, label) =>
    createLink({ ...route, ...changes }, { keepScroll: true, id }, label);
  const pane = createElement("div", { class: "pane" });
  const footer = createElement(
    "footer",
    { class: "note" },
    createElement(
      "span",
      {},
      `${shownPairs.length} of ${formatCount(pairs.length, "pair")} of different groups`,
    ),
    limit < Math.min(pairs.length, MAX_EDGE_COUNT) &&
      createOption({ edges: 2 * limit }, "map-more", "Show more"),
    limit > DEFAULT_EDGE_COUNT && createOption({ edges: undefined }, "map-fewer", "Show fewer"),
    route.focus !== undefined &&
      createOption({ focus: undefined }, "map-reset", "Show the whole map"),
  );
  const title = route.focus === undefined ? "Causal map" : `Causal map around “${route.focus}”`;
  const aside = createNote("Click an arrow for its documents, or a box for its neighbours");
  const mount = () =>
    setChildren(
      pane,
      shownPairs.length
        ? drawMap(route, shownPairs, pane.clientWidth - PANE_PADDING)
        : createElement("p", { class: "empty" }, "No pairs to draw."),
    );
  return { element: createCard({ id: "map", title, aside }, pane, footer), mount };
}
