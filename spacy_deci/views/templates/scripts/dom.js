// DOM construction and scrolling. Strings become text nodes, so no input is parsed as markup.

const isPresent = (value) => value !== undefined && value !== null && value !== false;

/** Replace the children of `element`. Arrays are flattened, and absent values are skipped. */
export function setChildren(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (isPresent(child)) element.append(child);
  return element;
}

/** Set `attributes` and `children`. A function is an event handler, such as `onclick`. */
function initializeElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else if (isPresent(value)) element.setAttribute(name, value);
  }
  return setChildren(element, children);
}

export function createElement(tag, attributes = {}, ...children) {
  return initializeElement(document.createElement(tag), attributes, children);
}

export function createSvgElement(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return initializeElement(element, attributes, children);
}

export function createButton(label, onclick, attributes = {}) {
  return createElement("button", { type: "button", onclick, ...attributes }, label);
}

export function createNote(...children) {
  return createElement("span", { class: "note" }, children);
}

/** Create a titled section. `aside` follows the title in its header. */
export function createCard({ id, title, aside }, ...children) {
  const heading = createElement("h3", { id: `${id}-title` }, title);
  const attributes = { id, class: "card", "aria-labelledby": heading.id };
  return createElement(
    "section",
    attributes,
    createElement("header", {}, heading, aside),
    children,
  );
}

/** Scroll the pane that contains `elements` to show all of them if they fit, or else the first.
 * Unlike `scrollIntoView`, this does not scroll the window. */
export function scrollPaneTo(elements) {
  if (!elements.length) return;
  const pane = elements[0].closest(".pane");
  const viewport = pane.getBoundingClientRect();
  const boxes = elements.map((element) => element.getBoundingClientRect());
  const getOffset = (low, high) => {
    let start = boxes.reduce((value, box) => Math.min(value, box[low]), Infinity);
    let end = boxes.reduce((value, box) => Math.max(value, box[high]), -Infinity);
    if (end - start > viewport[high] - viewport[low])
      [start, end] = [boxes[0][low], boxes[0][high]];
    const isVisible = start >= viewport[low] && end <= viewport[high];
    return isVisible ? 0 : (start + end - viewport[low] - viewport[high]) / 2;
  };
  pane.scrollBy(getOffset("left", "right"), getOffset("top", "bottom"));
}
