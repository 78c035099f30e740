// SVG drawing of a directed graph, for a document's links and for the collection's causal map.

import { createSvgElement } from "deci/dom.js";
import { LINE_HEIGHT, layOutGraph } from "deci/graph_layout.js";

const MIN_SCALE = 0.85;
const ARROW_LENGTH = 8;

/** Return a [start, end] pair of points for each gap between columns that an edge crosses. */
function getSegments({ stops, direction }, nodeWidth) {
  const getSide = ({ x, y }, sign) => ({ x: x + (sign * nodeWidth) / 2, y });
  return stops
    .slice(1)
    .map((stop, index) => [getSide(stops[index], direction), getSide(stop, -direction)]);
}

function formatCurve([start, end]) {
  const middleX = (start.x + end.x) / 2;
  return `${start.x} ${start.y} C${middleX} ${start.y} ${middleX} ${end.y} ${end.x} ${end.y}`;
}

/** Return the point at the parameter `t` of the curve that `formatCurve` describes. */
function getCurvePoint([start, end], t) {
  const xWeight = 1.5 * t * (1 - t) + t ** 3;
  const yWeight = 3 * t ** 2 - 2 * t ** 3;
  return { x: start.x + xWeight * (end.x - start.x), y: start.y + yWeight * (end.y - start.y) };
}

function drawEdge(route, { nodeWidth, routes }) {
  const segments = getSegments(route, nodeWidth);
  const tip = { ...segments.at(-1)[1] };
  const baseX = (segments.at(-1)[1].x -= route.direction * ARROW_LENGTH);
  const halfHeight = route.thickness / 2 + 3;
  const d = `M${segments.map(formatCurve).join(" L")}`;
  const arrow = `M${baseX} ${tip.y - halfHeight} L${tip.x} ${tip.y} L${baseX} ${tip.y + halfHeight}z`;
  // The label is near the end with fewer edges, where the curves are further apart.
  const countEdges = (end) => routes.filter((other) => other[end] === route[end]).length;
  const isNearSource = route.label && countEdges("source") <= countEdges("target");
  const position = isNearSource
    ? getCurvePoint(segments[0], 0.12)
    : getCurvePoint(segments.at(-1), 0.88);
  return route.wrap([
    createSvgElement("title", {}, route.title),
    createSvgElement("path", { class: "hit-area", d }),
    createSvgElement("path", { class: "line", d, "stroke-width": route.thickness }),
    createSvgElement("path", { class: "arrow", d: arrow }),
    route.label && createSvgElement("text", position, route.label),
  ]);
}

function drawNode({ x, y, width, height, lines, label, caption, wrap }) {
  const top = y - (LINE_HEIGHT * (lines.length + Boolean(caption) - 1)) / 2;
  const drawLine = (line, index, attributes) =>
    createSvgElement("text", { x, y: top + LINE_HEIGHT * index, ...attributes }, line);
  return wrap([
    createSvgElement("title", {}, label),
    createSvgElement("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 6 }),
    lines.map((line, index) => drawLine(line, index)),
    caption && drawLine(caption, lines.length, { class: "caption" }),
  ]);
}

/** Draw `nodes` and `edges`, as `layOutGraph` takes them. Each also has `wrap(children)`, which
 * creates its element, and an edge has a `title` and may have a `label`. A graph wider than
 * its container shrinks as far as it stays legible, and then overflows. */
export function drawGraph(nodes, edges, options) {
  const layout = layOutGraph(nodes, edges, options);
  const { width, height } = layout;
  const style = `width: clamp(${MIN_SCALE * width}px, 100%, ${width}px)`;
  return createSvgElement(
    "svg",
    { class: "graph", viewBox: `0 0 ${width} ${height}`, style },
    layout.routes.map((route) => drawEdge(route, layout)),
    layout.boxes.map(drawNode),
  );
}
