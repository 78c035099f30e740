// The order of a document's events in time.

import { getNodes } from "deci/document_model.js";

/** Sort `nodes` so that each edge's source precedes its target. The given order is kept where no
 * edge constrains it, and the edge that closes a cycle is ignored. */
function sortTopologically(nodes, edges) {
  const ranks = new Map(nodes.map((node, rank) => [node, rank]));
  const sortedEdges = edges.toSorted(([a], [b]) => ranks.get(b) - ranks.get(a));
  const incomingEdges = Map.groupBy(sortedEdges, ([, target]) => target);
  const [visited, sorted] = [new Set(), new Set()];
  const stack = nodes.toReversed();
  while (stack.length) {
    const node = stack.at(-1);
    if (visited.has(node)) {
      sorted.add(stack.pop());
      continue;
    }
    visited.add(node);
    for (const [source] of incomingEdges.get(node) ?? [])
      if (!visited.has(source)) stack.push(source);
  }
  return [...sorted];
}

/** Return the nodes of `links`: causes before their effects, then by `temporalLinks`, then in
 * text order. */
export function buildTimeline(events, links, temporalLinks) {
  const textOrder = events.toSorted((a, b) => a.start - b.start).map((event) => event.index);
  const temporalEdges = temporalLinks.map(({ before, after }) => [before, after]);
  const temporalOrder = sortTopologically(textOrder, temporalEdges).map(
    (index) => events[index].node,
  );
  const causalEdges = links.map(getNodes);
  const linkedNodes = new Set(causalEdges.flat());
  return sortTopologically(
    [...new Set(temporalOrder)].filter((node) => linkedNodes.has(node)),
    causalEdges,
  );
}
