// The form that adds a link. Its cause and effect are selected in the text, or typed.

import { hasSameExtent } from "deci/document_model.js";
import { createButton, createElement } from "deci/dom.js";
import { buildPatternSource } from "deci/search.js";
import { alignToWords, findMatchMarks } from "deci/text_pane.js";

const ROLES = ["cause", "effect"];

const overlaps = (first, second) => first.start < second.end && second.start < first.end;

export class LinkForm {
  #inputs = {};
  #events = {};
  #activeRole = "cause";
  #opener;
  #message = createElement("p", { class: "note", role: "status" });
  #handlers;

  /** `handlers` has `getModel()`, `onChange()` and `onSubmit(cause, effect)`. */
  constructor(handlers) {
    this.#handlers = handlers;
    const labels = ROLES.map((role) => {
      this.#inputs[role] = createElement("input", {
        name: role,
        autocomplete: "off",
        onfocus: () => (this.#activeRole = role),
        oninput: () => delete this.#events[role],
      });
      return createElement(
        "label",
        {},
        createElement("span", { class: role }, role),
        this.#inputs[role],
      );
    });
    const attributes = {
      id: "link-form",
      hidden: true,
      onsubmit: (event) => {
        event.preventDefault();
        this.#submit();
      },
      onkeydown: ({ key }) => {
        if (key === "Escape") this.close();
      },
    };
    const buttons = [
      createElement("button", { class: "primary" }, "Add"),
      createButton("Cancel", () => this.close()),
    ];
    this.element = createElement(
      "form",
      attributes,
      labels,
      createElement("div", {}, this.#message, buttons),
    );
  }

  get isOpen() {
    return !this.element.hidden;
  }

  /** Show the empty form. `causeExtent`, if given, is entered as the cause. */
  open(causeExtent) {
    if (!this.isOpen) this.#opener = document.activeElement;
    this.#events = {};
    this.element.reset();
    this.element.hidden = false;
    this.#showMessage("Select the words in the text, or type them.");
    this.#activeRole = "cause";
    this.#inputs.cause.focus();
    if (causeExtent) this.enterExtent(causeExtent);
    else this.#handlers.onChange();
  }

  close() {
    this.element.hidden = true;
    this.#opener.focus();
    this.#handlers.onChange();
  }

  /** Return the marks of the phrases that have been entered. */
  getMarks() {
    return Object.entries(this.#events).map(([role, { phrase }]) => ({
      ...phrase,
      name: `${role}-phrase`,
    }));
  }

  /** Fill the active input with the words at `extent`, and move on to the effect. Words that
   * overlap the cause replace it, as happens in a double click. */
  enterExtent(extent) {
    const { characters } = this.#handlers.getModel();
    const event = this.#resolveEvent(extent);
    const role =
      this.#events.cause && overlaps(this.#events.cause, event) ? "cause" : this.#activeRole;
    const words = characters.slice(event.phrase.start, event.phrase.end).join("");
    this.#events[role] = event;
    this.#inputs[role].value = words.replace(/\s+/g, " ");
    this.#inputs.effect.focus({ preventScroll: true });
    this.#activeRole = "effect";
    this.#handlers.onChange();
  }

  /** Return the event whose trigger or phrase is `extent`, or else a new event. */
  #resolveEvent(extent) {
    const { events } = this.#handlers.getModel();
    const findEvent = (getExtent) =>
      events.find((event) => hasSameExtent(getExtent(event), extent));
    return (
      findEvent((event) => event) ??
      findEvent((event) => event.phrase) ?? { ...extent, phrase: extent }
    );
  }

  #showMessage(text, isError = false) {
    this.#message.textContent = text;
    this.#message.classList.toggle("error", isError);
  }

  /** Find the typed words of `role` in the text. Return an error message if that fails. */
  #locateInput(role) {
    const words = this.#inputs[role].value.trim();
    if (!words) return `Enter the ${role}.`;
    const { characters } = this.#handlers.getModel();
    const matches = findMatchMarks(characters.join(""), [`${buildPatternSource(words)}(?!\\p{L})`]);
    if (!matches.length) return `“${words}” is not in the text.`;
    if (matches.length > 1)
      return `“${words}” occurs ${matches.length} times. Type more words, or select them.`;
    this.#events[role] = this.#resolveEvent(alignToWords(characters, matches[0]));
  }

  #submit() {
    for (const role of ROLES) {
      const error = !this.#events[role] && this.#locateInput(role);
      if (error) {
        this.#inputs[role].focus();
        return this.#showMessage(error, true);
      }
    }
    const { cause, effect } = this.#events;
    if (overlaps(cause, effect)) {
      return this.#showMessage("The cause and the effect must not overlap.", true);
    }
    this.element.hidden = true;
    this.#handlers.onSubmit(cause, effect);
  }
}
