// The document's text, with its phrases, triggers and signals marked.

import { createCard, createElement, createNote, scrollPaneTo, setChildren } from "deci/dom.js";

const WORD_CHARACTER = /[\p{L}\p{N}\p{M}]/u;

/** Split the offsets from `start` to `end` at the edges of `marks` ({start, end, name}). Return
 * each segment with a `className` that lists the names of the marks that cover it. */
function splitAtMarks(marks, start, end) {
  const clamp = (offset) => Math.max(start, Math.min(offset, end));
  const edges = marks.flatMap((mark) => [clamp(mark.start), clamp(mark.end)]);
  const offsets = [...new Set([start, end, ...edges])].sort((a, b) => a - b);
  const segmentIndices = new Map(offsets.map((offset, index) => [offset, index]));
  const segments = offsets
    .slice(1)
    .map((offset, index) => ({ start: offsets[index], end: offset, className: "" }));
  for (const mark of marks.filter(({ name }) => name)) {
    const range = [mark.start, mark.end].map((offset) => segmentIndices.get(clamp(offset)));
    for (const segment of segments.slice(...range)) segment.className += ` ${mark.name}`;
  }
  return segments;
}

function createSpan(characters, { start, end, className }) {
  const text = characters.slice(start, end).join("");
  return createElement("span", { class: className, "data-start": start }, text);
}

/** Create spans for `characters` from `start` to `end`, with the classes of their `marks`. */
export function createMarkedSpans(characters, marks, start, end) {
  return splitAtMarks(marks, start, end).map((segment) => createSpan(characters, segment));
}

/** Return the marks of the phrases, the triggers and the signal of `link`. */
export function getLinkMarks({ cause, effect, source }) {
  return [
    { ...cause.phrase, name: "cause-phrase" },
    { ...effect.phrase, name: "effect-phrase" },
    { start: cause.start, end: cause.end, name: "cause" },
    { start: effect.start, end: effect.end, name: "effect" },
    ...(source?.signal ? [{ ...source.signal, name: "signal" }] : []),
  ];
}

/** Return a mark for each match of `patterns` in `text`, in text order for each pattern. */
export function findMatchMarks(text, patterns) {
  return patterns.flatMap((pattern) => {
    let [unitOffset, start] = [0, 0];
    return [...text.matchAll(new RegExp(pattern, "giu"))].map((match) => {
      start += Array.from(text.slice(unitOffset, match.index)).length;
      unitOffset = match.index;
      return { start, end: start + Array.from(match[0]).length, name: "match" };
    });
  });
}

/** Remove the white space at the edges of an extent, and extend it to whole words. */
export function alignToWords(characters, { start, end }) {
  const isInsideWord = (offset) =>
    [offset - 1, offset].every((index) => WORD_CHARACTER.test(characters[index] ?? ""));
  while (start < end && !characters[start].trim()) start++;
  while (start < end && !characters[end - 1].trim()) end--;
  if (start === end) return undefined;
  while (isInsideWord(start)) start--;
  while (isInsideWord(end)) end++;
  return { start, end };
}

export function createFieldList(fields) {
  const items = fields
    .filter(([, value]) => value)
    .map(([name, value]) =>
      createElement("div", {}, createElement("dt", {}, name), createElement("dd", {}, value)),
    );
  return items.length > 0 && createElement("dl", { class: "fields" }, items);
}

export class TextPane {
  #text = createElement("div", { id: "text" });
  #characters = [];
  #matchMarks;

  /** `onClick(offset)` receives the offset of a clicked span. `patterns` are the search terms. */
  constructor(doc, patterns, onClick) {
    this.#matchMarks = findMatchMarks(doc.text, patterns);
    this.#text.onclick = ({ target }) => {
      if (target.dataset.start && getSelection().isCollapsed) onClick(Number(target.dataset.start));
    };
    const legend = ["cause", "signal", "effect"].map((name) => [
      createElement("span", { class: name }, name),
      " ",
    ]);
    const pane = createElement(
      "div",
      { class: "pane", tabindex: 0 },
      createFieldList(doc.fields),
      this.#text,
    );
    this.element = createCard({ id: "text-card", title: "Text", aside: createNote(legend) }, pane);
  }

  /** Mark the events of `links`, and emphasize `selectionMarks`. Every phrase and signal splits
   * the text, marked or not, so that selecting a link or moving the slider only changes classes. */
  render(model, links, selectionMarks) {
    this.#characters = model.characters;
    const linkedEvents = new Set(links.flatMap((link) => [link.cause, link.effect]));
    const marks = [
      ...model.events.flatMap(({ start, end, phrase }) => [{ start, end, name: "event" }, phrase]),
      ...model.links.flatMap((link) => link.source?.signal ?? []),
      ...[...linkedEvents].flatMap(({ start, end, phrase }) => [
        { start, end, name: "linked" },
        { ...phrase, name: "phrase" },
      ]),
      ...this.#matchMarks,
      ...selectionMarks,
    ];
    const segments = splitAtMarks(marks, 0, this.#characters.length);
    const spans = [...this.#text.children];
    const isSameSplit =
      spans.length === segments.length &&
      segments.every(({ start }, index) => start === Number(spans[index].dataset.start));
    if (!isSameSplit) {
      setChildren(
        this.#text,
        segments.map((segment) => createSpan(this.#characters, segment)),
      );
      return;
    }
    segments.forEach(({ className }, index) => {
      if (spans[index].className !== className) spans[index].className = className;
    });
  }

  /** Scroll to the selected link, or else to the first match of the search. */
  scrollToMarks() {
    const spans = [...this.#text.querySelectorAll(".cause-phrase, .effect-phrase")];
    scrollPaneTo(spans.length ? spans : [this.#text.querySelector(".match")].filter(Boolean));
  }

  /** Return the extent of the words that the user has selected in the text, if any. */
  getSelectedExtent() {
    const selection = getSelection();
    if (selection.isCollapsed || !selection.getRangeAt(0).intersectsNode(this.#text))
      return undefined;
    const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
    const countCodePoints = (container, offset) => {
      const prefix = new Range();
      prefix.selectNodeContents(this.#text);
      if (prefix.comparePoint(container, offset) <= 0) prefix.setEnd(container, offset);
      return Array.from(prefix.toString()).length;
    };
    const [start, end] = [
      countCodePoints(startContainer, startOffset),
      countCodePoints(endContainer, endOffset),
    ];
    return alignToWords(this.#characters, { start, end });
  }
}
