// Geometry of a left-to-right graph. dagre, a global, positions the nodes.

import { createElement } from "deci/dom.js";

export const LINE_HEIGHT = 16;
const MIN_TEXT_WIDTH = 136;
const MAX_TEXT_WIDTH = 240;
const MAX_LINE_COUNT = 6;
const PADDING = 8;
const PORT_GAP = 7;

const context = createElement("canvas").getContext("2d");
context.font = `13px ${getComputedStyle(document.body).fontFamily}`;
const measureText = (text) => context.measureText(text).width;

function truncateLine(line, width) {
  if (measureText(line) <= width) return line;
  const characters = Array.from(line).slice(0, width);
  while (measureText(`${characters.join("")}…`) > width) characters.pop();
  return `${characters.join("")}…`;
}

/** Break `label` into lines at its spaces. */
function wrapLabel(label, width) {
  const lines = [];
  for (const word of label.split(" ")) {
    const isLastLine = lines.length === MAX_LINE_COUNT;
    const fits = isLastLine || (lines.length && measureText(`${lines.at(-1)} ${word}`) <= width);
    lines.push(fits ? `${lines.pop()} ${word}` : word);
  }
  return lines.map((line) => truncateLine(line, width));
}

const getPortsHeight = (ports) => ports.reduce((sum, port) => sum + port.thickness + PORT_GAP, 0);

/** Spread the ends of the edges along each side of each node, in an order that avoids crossings. */
function distributePorts(routes) {
  const ports = routes.flatMap(({ stops, thickness, direction }) => [
    { stop: stops[0], neighbourY: stops[1].y, thickness, side: direction },
    { stop: stops.at(-1), neighbourY: stops.at(-2).y, thickness, side: -direction },
  ]);
  for (const group of Map.groupBy(ports, ({ stop, side }) => `${stop.id} ${side}`).values()) {
    const portsHeight = getPortsHeight(group);
    const scale = Math.min(1, (group[0].stop.height - PADDING) / portsHeight);
    let offset = -portsHeight / 2;
    for (const port of group.sort((a, b) => a.neighbourY - b.neighbourY)) {
      const height = getPortsHeight([port]);
      port.stop.y += scale * (offset + height / 2);
      offset += height;
    }
  }
}

/** Return an edge's stops: its two nodes, and its position in each column between them. */
function routeEdge(graph, edge, index) {
  const [source, target] = [graph.node(edge.source), graph.node(edge.target)];
  const { points } = graph.edge(edge.source, edge.target, String(index));
  // dagre's inner points alternate between the gaps and the columns.
  const columnPoints = points.slice(1, -1).filter((point, pointIndex) => pointIndex % 2);
  const stops = [source, ...columnPoints, target].map((stop) => ({ ...stop }));
  return { ...edge, stops, direction: Math.sign(target.x - source.x) };
}

/** Position `nodes` ({id, label, caption}) and route `edges` ({source, target, thickness}).
 * The columns spread out to fill `availableWidth`, with gaps between `minGap` and `maxGap`. */
export function layOutGraph(nodes, edges, { availableWidth, minGap, maxGap }) {
  const wordWidths = nodes.flatMap(({ label }) => label.split(" ").map(measureText));
  const longestWidth = wordWidths.reduce((a, b) => Math.max(a, b), MIN_TEXT_WIDTH);
  const textWidth = Math.ceil(Math.min(longestWidth, MAX_TEXT_WIDTH));
  const nodeWidth = textWidth + 2 * PADDING;
  const edgeGroups = ["source", "target"].map((end) => Map.groupBy(edges, (edge) => edge[end]));

  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir: "LR", nodesep: 10, edgesep: 14, ranksep: minGap });
  for (const node of nodes) {
    const lines = wrapLabel(node.label, textWidth);
    const textHeight = LINE_HEIGHT * (lines.length + Boolean(node.caption));
    const portHeights = edgeGroups.map((groups) => getPortsHeight(groups.get(node.id) ?? []));
    const height = Math.max(textHeight + 4, ...portHeights) + PADDING;
    graph.setNode(node.id, { ...node, lines, width: nodeWidth, height });
  }
  edges.forEach((edge, index) => graph.setEdge(edge.source, edge.target, {}, String(index)));
  dagre.layout(graph);

  const routes = edges.map((edge, index) => routeEdge(graph, edge, index));
  distributePorts(routes);
  const getColumn = (x) => Math.round((x - nodeWidth / 2) / (nodeWidth + minGap));
  const gapCount = getColumn(graph.graph().width - nodeWidth / 2);
  const freeWidth = availableWidth - nodeWidth * (gapCount + 1) - PADDING;
  const gap = Math.max(minGap, Math.min(freeWidth / gapCount, maxGap));
  const boxes = nodes.map(({ id }) => graph.node(id));
  const points = [...boxes, ...routes.flatMap((route) => route.stops)];
  // dagre's own bounds omit the edges that pass above or below every node.
  const verticalBounds = [
    ...boxes.flatMap(({ y, height }) => [y - height / 2, y + height / 2]),
    ...routes.flatMap(({ stops, thickness }) =>
      stops.flatMap(({ y }) => [y - thickness, y + thickness]),
    ),
  ];
  const top = verticalBounds.reduce((a, b) => Math.min(a, b)) - PADDING / 2;
  for (const point of points) {
    point.x = getColumn(point.x) * (nodeWidth + gap) + (nodeWidth + PADDING) / 2;
    point.y -= top;
  }
  const width = gapCount * (nodeWidth + gap) + nodeWidth + PADDING;
  const height = verticalBounds.reduce((a, b) => Math.max(a, b)) + PADDING / 2 - top;
  return { boxes, routes, nodeWidth, width, height };
}
