// Labelling a term that is selected or typed, and the list of terms beside the citation.
import { api, el, notify } from "../../js/api.js";
import { STRENGTHS, termMark } from "../highlights.js";

const LONGEST_SELECTION = 200;
const MOST_LISTED = 60;

export class Terms {
  all = [];
  #url; #onChange; #selected = "";
  #field = document.getElementById("term-text");
  #toolbar = document.getElementById("term-toolbar");
  #suggestions = document.getElementById("term-suggestions");

  constructor(base, card, onChange) {
    [this.#url, this.#onChange] = [`${base}terms/`, onChange];
    this.#toolbar.append(...buttons((strength) => this.labelSelection(strength), true));
    // Pressing a button must not clear the selection that it is about.
    this.#toolbar.addEventListener("pointerdown", (event) => event.preventDefault());
    document.getElementById("term-buttons").append(...buttons((strength) => this.#labelTyped(strength)));
    document.addEventListener("selectionchange", () => this.#follow(card));
    this.#suggestions.addEventListener("toggle", () => this.#suggestions.open && this.#suggest());
  }

  async load() {
    const { results } = await api("GET", this.#url);
    if (JSON.stringify(results) !== JSON.stringify(this.all)) this.#set(results);
  }

  labelSelection(strength) {
    if (!this.#selected) return;
    this.#label(this.#selected, strength);
    getSelection().removeAllRanges();
  }

  async #labelTyped(strength) {
    if (!this.#field.value.trim()) return this.#field.focus();
    if (await this.#label(this.#field.value, strength)) this.#field.value = "";
  }

  async #label(text, strength) {
    try {
      const term = await api("POST", this.#url, { text, strength });
      this.#set([term, ...this.all.filter(({ id }) => id !== term.id)]);
      return true;
    } catch (error) {
      notify(`“${text}” was not labelled. ${error.message}`);
      return false;
    }
  }

  #set(terms) {
    this.all = terms;
    const latest = terms.toSorted((a, b) => b.id - a.id).slice(0, MOST_LISTED);
    const listed = latest.sort((a, b) => b.strength - a.strength || a.text.localeCompare(b.text));
    const items = listed.map(({ text, strength }) => el("li", {}, termMark(text, strength)));
    document.getElementById("term-list").replaceChildren(...items);
    this.#onChange();
  }

  #follow(card) {
    const selection = getSelection();
    const range = selection.rangeCount && !selection.isCollapsed ? selection.getRangeAt(0) : null;
    const text = range && card.contains(range.commonAncestorContainer) ? wholeWords(range) : "";
    this.#selected = text.length <= LONGEST_SELECTION ? text : "";
    this.#toolbar.hidden = !this.#selected;
    if (!this.#selected) return;
    const { left, bottom } = range.getBoundingClientRect();
    const room = document.documentElement.clientWidth - this.#toolbar.offsetWidth - 8;
    this.#toolbar.style.left = `${Math.max(8, Math.min(left, room))}px`;
    this.#toolbar.style.top = `${bottom + scrollY + 14}px`;
  }

  async #suggest() {
    const list = this.#suggestions.querySelector("ul");
    const { results } = await api("GET", `${this.#url}suggestions/`).catch(() => ({ results: [] }));
    const offer = ({ text, strength }) => {
      const onclick = async () => (await this.#label(text, strength)) && item.remove();
      const [tone, sign] = strength > 0 ? ["relevant", "+"] : ["irrelevant", "−"];
      const name = `Label “${text}” ${tone}`;
      const item = el("li", {}, el("button", { class: `small ${tone}`, title: name, onclick }, `${sign} ${text}`));
      return item;
    };
    const offers = results.map(offer);
    list.replaceChildren(...(offers.length ? offers : [el("li", { class: "muted" }, "None just now.")]));
  }
}

function buttons(label, withKeys = false) {
  return STRENGTHS.map(({ value, name }, index) =>
    el(
      "button",
      { type: "button", class: "small", onclick: () => label(value) },
      termMark(name, value),
      withKeys && el("kbd", { class: "desktop-only", "aria-hidden": "true" }, String(index + 1)),
    ),
  );
}

/** The selected text, with the rest of any word that the selection cuts. */
function wholeWords(range) {
  const { startContainer, startOffset, endContainer, endOffset } = range;
  const text = range.toString();
  const before = /^[a-z\d]/i.test(text) && startContainer.data?.slice(0, startOffset).match(/[a-z\d]*$/i)[0];
  const after = /[a-z\d]$/i.test(text) && endContainer.data?.slice(endOffset).match(/^[a-z\d]*/i)[0];
  return `${before || ""}${text}${after || ""}`.trim();
}
