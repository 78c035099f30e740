// The route: an object of strings that determines the view, stored in the URL's fragment.

import { createElement } from "deci/dom.js";

export function getRoute() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

function formatUrl(route) {
  const entries = Object.entries(route).filter(([, value]) => value !== undefined);
  // The URL is absolute because, in a notebook's frame, a relative one refers to the parent page.
  return `${location.href.split("#")[0]}#${new URLSearchParams(entries)}`;
}

/** Add a history entry for `route` and render it. Back restores the current scroll position. */
export function navigate(route, { keepScroll = false } = {}) {
  history.replaceState({ scrollY }, "");
  history.pushState({ scrollY: keepScroll ? scrollY : 0 }, "", formatUrl(route));
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Record `changes` that the view has already applied, without adding a history entry. */
export function updateRoute(changes) {
  history.replaceState(history.state, "", formatUrl({ ...getRoute(), ...changes }));
}

/** Create a link to `route`, which may be a function if the route changes before the click.
 * `create` is `createSvgElement` for a link inside an SVG. */
export function createLink(
  route,
  { keepScroll, create = createElement, ...attributes },
  ...children
) {
  const resolveRoute = () => (typeof route === "function" ? route() : route);
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    navigate(resolveRoute(), { keepScroll });
  };
  return create("a", { href: formatUrl(resolveRoute()), onclick, ...attributes }, children);
}

/** Parse a route's positive integer parameter. */
export function parsePositiveInteger(value, fallback) {
  return /^[1-9]\d*$/.test(value) ? Number(value) : fallback;
}
