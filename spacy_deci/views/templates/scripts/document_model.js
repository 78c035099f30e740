// A document's events and links, with its review applied. All offsets count code points.
//
// An event has the offsets of its trigger and its `phrase`, its own `wording`, and the `node` and
// `name` that it shares with coreferent events. A link's `status` is one of:
//   extracted  the document is not reviewed    kept      not edited, in a reviewed document
//   accepted, reversed, added                  rejected  absent from the review

const CONFIRMED_STATUSES = new Set(["accepted", "reversed", "added"]);

const formatExtent = ({ start, end }) => `${start}:${end}`;
const formatPair = (cause, effect) => `${formatExtent(cause)}>${formatExtent(effect)}`;

export const isConfirmed = (link) => CONFIRMED_STATUSES.has(link.status);
export const isRetained = (link) => link.status !== "rejected";
export const getNodes = (link) => [link.cause.node, link.effect.node];
export const hasSameExtent = (first, second) => formatExtent(first) === formatExtent(second);

function buildEvents({ record, mentions }) {
  return mentions.map(({ node, nameIndex, wording, phrase: [start, end] }, index) => ({
    index,
    start: record.events[index].start,
    end: record.events[index].end,
    phrase: { start, end },
    wording,
    node,
    name: mentions[nameIndex].wording,
  }));
}

/** Return the links of `review`, and append to `events` those of their events that are new. */
function resolveReview(review, events, characters) {
  const eventsByExtent = new Map(events.map((event) => [formatExtent(event), event]));
  const resolveEvent = ({ start, end, phrase }) => {
    const key = formatExtent({ start, end });
    if (!eventsByExtent.has(key)) {
      const wording = characters.slice(phrase.start, phrase.end).join("").replace(/\s+/g, " ");
      const index = events.length;
      events.push({ index, start, end, phrase, wording, node: index, name: wording });
      eventsByExtent.set(key, events[index]);
    }
    return eventsByExtent.get(key);
  };
  return review.map((link) => ({
    ...link,
    cause: resolveEvent(link.cause),
    effect: resolveEvent(link.effect),
  }));
}

/** Give each extracted link its status in `reviewedLinks`, and append the links that are new. */
function mergeLinks(extractedLinks, reviewedLinks) {
  const getKey = (link) => formatPair(link.cause, link.effect);
  const extractedKeys = new Set(extractedLinks.map(getKey));
  const reviewedByKey = new Map(reviewedLinks.map((link) => [getKey(link), link]));
  const links = extractedLinks.map((link) => {
    const match = reviewedByKey.get(getKey(link));
    if (match) return { ...link, status: match.isConfirmed ? "accepted" : "kept" };
    const reversed = { ...link, cause: link.effect, effect: link.cause, status: "reversed" };
    const isReversed = reviewedByKey.has(getKey(reversed)) && !extractedKeys.has(getKey(reversed));
    return isReversed ? reversed : { ...link, status: "rejected" };
  });
  const mergedKeys = new Set(links.map(getKey));
  const addedLinks = reviewedLinks
    .filter((link) => !mergedKeys.has(getKey(link)))
    .map(({ cause, effect }) => {
      const id = [cause.index, effect.index].sort((a, b) => a - b).join("+");
      return { id, cause, effect, status: "added" };
    });
  return [...links, ...addedLinks];
}

/** Sort `links` in text order, with those that repeat a link of the same two nodes after it. */
function sortLinks(links) {
  const getStart = (link) => Math.min(link.cause.start, link.effect.start);
  const getEnd = (link) => Math.max(link.cause.start, link.effect.start);
  const sorted = links.toSorted((a, b) => getEnd(a) - getEnd(b) || getStart(a) - getStart(b));
  const groups = Map.groupBy(sorted, (link) =>
    getNodes(link)
      .sort((a, b) => a - b)
      .join(),
  );
  return [...groups.values()].flat();
}

/** Return the code points, events and links of `doc`. `review` is null if none is stored. */
export function buildModel(doc, review) {
  const characters = Array.from(doc.text);
  const events = buildEvents(doc);
  const extractedLinks = doc.record.causal_links.map((source, index) => ({
    id: `${source.cause}-${source.effect}`,
    cause: events[source.cause],
    effect: events[source.effect],
    status: doc.isReviewed ? "kept" : "extracted",
    verdict: doc.verdicts?.[index],
    source,
  }));
  const links = review
    ? mergeLinks(extractedLinks, resolveReview(review, events, characters))
    : extractedLinks;
  return { characters, events, links: sortLinks(links) };
}

/** Return the review that `buildModel` turns back into `links`. */
export function buildReview(links) {
  const getOffsets = ({ start, end, phrase }) => ({ start, end, phrase });
  return links.filter(isRetained).map((link) => ({
    cause: getOffsets(link.cause),
    effect: getOffsets(link.effect),
    isConfirmed: isConfirmed(link),
  }));
}

/** Return `link` after `action`: "accept", "reject" or "reverse". A repeated action is undone. */
export function applyAction(link, action) {
  const swapped = { ...link, cause: link.effect, effect: link.cause };
  if (link.status === "added") {
    return { accept: link, reject: { ...link, status: "rejected" }, reverse: swapped }[action];
  }
  const status = { accept: "accepted", reject: "rejected", reverse: "reversed" }[action];
  const isSwapped = action === "reverse" || link.status === "reversed";
  return { ...(isSwapped ? swapped : link), status: link.status === status ? "kept" : status };
}

/** Return `links` with a confirmed link from `cause` to `effect`, and no other between the two. */
export function addLink(links, cause, effect) {
  const keys = [formatPair(cause, effect), formatPair(effect, cause)];
  const otherLinks = links.filter((link) => !keys.includes(formatPair(link.cause, link.effect)));
  return [...otherLinks, { cause, effect, status: "added" }];
}

/** Return `id` if a link has it. The evidence of a root cause has the same form, but names the two
 * ends of a chain: then return the ID of the chain's first link. */
export function resolveLinkId({ events, links }, id = "") {
  if (links.some((link) => link.id === id)) return id;
  const [causeNode, effectNode] = id.split("-").map((index) => events[index]?.node);
  const incomingLinks = Map.groupBy(links, (link) => link.effect.node);
  // A Set's iterator also visits the nodes that are added, so this is a breadth-first search.
  const nodes = new Set([effectNode]);
  for (const node of nodes) {
    for (const link of incomingLinks.get(node) ?? []) {
      if (link.cause.node === causeNode) return link.id;
      nodes.add(link.cause.node);
    }
  }
}
