// The list of a document's links, with the review actions of each.

import {
  createButton,
  createCard,
  createElement,
  createNote,
  scrollPaneTo,
  setChildren,
} from "deci/dom.js";
import { createVerdictBadge } from "deci/verdicts.js";

const ACTIONS = [
  { name: "accept", label: "Accept", symbol: "✓", key: "a", status: "accepted" },
  { name: "reject", label: "Reject", symbol: "✕", key: "x", status: "rejected" },
  { name: "reverse", label: "Reverse", symbol: "⇄", key: "r", status: "reversed" },
];
const KEY_STEPS = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  Home: -Infinity,
  End: Infinity,
};

/** List the link's score and evidence, and the wording of an end that differs from its name. */
function describeLink({ cause, effect, source, verdict }) {
  const details = [];
  if (source && verdict !== "missed") {
    details.push(source.score.toFixed(2), source.signal ? `“${source.signal.text}”` : source.kind);
    if (source.certainty === "hedged") details.push("hedged");
  }
  for (const [role, { wording, name }] of Object.entries({ cause, effect })) {
    if (wording.toLowerCase() !== name.toLowerCase())
      details.push(`${role} written as “${wording}”`);
  }
  return details.join(" · ");
}

function createStatusBadge({ verdict, status }) {
  if (verdict) return createVerdictBadge(verdict);
  return (
    !["extracted", "kept"].includes(status) &&
    createElement("span", { class: `badge ${status}` }, status)
  );
}

export class LinksPane {
  #list = createElement("ul", { id: "links", class: "pane" });
  #rows = new Map();
  #selectedLink;
  #handlers;

  /** `handlers` has `onSelect(link)` and, if links can be reviewed, `onAction(link, name)`. */
  constructor(handlers, aside, form) {
    this.#handlers = handlers;
    this.#list.onkeydown = (event) => this.#handleKey(event);
    const keys = [
      "↑ ↓ select",
      ...(handlers.onAction ? ACTIONS.map(({ key, name }) => `${key.toUpperCase()} ${name}`) : []),
    ];
    const footer = createElement("footer", { class: "note keys" }, keys.join("  ·  "));
    this.element = createCard(
      { id: "links-card", title: "Links", aside },
      form,
      this.#list,
      footer,
    );
  }

  #handleKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const links = [...this.#rows.keys()];
    const action = ACTIONS.find(({ key }) => key === event.key.toLowerCase());
    if (Object.hasOwn(KEY_STEPS, event.key)) {
      const index = links.indexOf(this.#selectedLink) + KEY_STEPS[event.key];
      this.#handlers.onSelect(links[Math.max(0, Math.min(index, links.length - 1))]);
    } else if (event.key === "Escape") this.#handlers.onSelect(undefined);
    else if (action && this.#selectedLink)
      this.#handlers.onAction?.(this.#selectedLink, action.name);
    else return;
    event.preventDefault();
  }

  #createRow(link) {
    const { onSelect, onAction } = this.#handlers;
    // The row outlives `link`, which each render replaces with an equal object.
    const getLink = () => this.#rows.keys().find(({ id }) => id === link.id);
    const createAction = ({ name, label, symbol, key, status }) =>
      createButton(symbol, () => onAction(getLink(), name), {
        tabindex: -1,
        class: name,
        title: `${label} (${key.toUpperCase()})`,
        "aria-label": label,
        "aria-pressed": String(link.status === status),
      });
    const content = [
      createElement(
        "span",
        { class: "names" },
        link.cause.name,
        createElement("b", {}, " → "),
        link.effect.name,
      ),
      createNote(createStatusBadge(link), " ", describeLink(link)),
    ];
    return createElement(
      "li",
      { "data-status": link.status },
      createButton(content, () => onSelect(getLink()), { class: "select", tabindex: -1 }),
      onAction && createElement("span", { class: "actions" }, ACTIONS.map(createAction)),
    );
  }

  /** List `links`, or show `emptyMessage` if there are none. Unchanged rows stay in the DOM. */
  render(links, emptyMessage) {
    const getRowKey = (link) =>
      `${link.id} ${link.cause.start} ${link.effect.start} ${link.status}`;
    const reusableRows = new Map([...this.#rows].map(([link, row]) => [getRowKey(link), row]));
    this.#markActiveRow(false);
    this.#rows = new Map(
      links.map((link) => [link, reusableRows.get(getRowKey(link)) ?? this.#createRow(link)]),
    );
    const rows = new Set(
      links.length ? this.#rows.values() : [createElement("li", { class: "empty" }, emptyMessage)],
    );
    for (const child of [...this.#list.children]) if (!rows.has(child)) child.remove();
    let nextChild = this.#list.firstChild;
    for (const row of rows) {
      if (row === nextChild) nextChild = row.nextSibling;
      else this.#list.insertBefore(row, nextChild);
    }
  }

  select(link) {
    this.#markActiveRow(false);
    this.#selectedLink = link;
    this.#markActiveRow(true);
    if (link) scrollPaneTo([this.#getActiveRow()]);
  }

  /** The active row is the selected one, or else the first. Only it is in the tab order. */
  #markActiveRow(isActive) {
    const row = this.#getActiveRow();
    if (!row) return;
    row.ariaCurrent = isActive && this.#selectedLink ? "true" : null;
    for (const button of row.querySelectorAll("button")) button.tabIndex = isActive ? 0 : -1;
  }

  #getActiveRow() {
    return this.#rows.get(this.#selectedLink) ?? this.#rows.values().next().value;
  }

  /** Move the keyboard focus to the selected row, and scroll the window to it. */
  focus() {
    const row = this.#getActiveRow();
    row?.firstChild.focus({ preventScroll: true });
    if (this.#selectedLink) row.scrollIntoView({ block: "nearest" });
  }
}
