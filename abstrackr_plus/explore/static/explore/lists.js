// The tabs of the lists, and moving through the one in front.
import { byId, choose, emit, remember, state } from "./state.js";

const tabs = [...document.querySelectorAll("#explore [role=tab]")];
let front = null;

export function showList(name) {
  for (const tab of tabs) {
    const panel = byId(tab.getAttribute("aria-controls"));
    panel.hidden = panel.id !== name;
    tab.ariaSelected = String(!panel.hidden);
    tab.tabIndex = panel.hidden ? -1 : 0;
  }
  front = name;
  remember({ list: name === "suggested" && name });
  emit("listed");
}

export function fillList(name, cards, { append = false } = {}) {
  byId(name).querySelector(".cards")[append ? "append" : "replaceChildren"](...cards);
  emit("listed");
}

export function summarise(name, text) {
  byId(name).querySelector("[data-summary]").textContent = text;
}

export function listedIds() {
  return [...document.querySelectorAll(`#${front} li[data-id]`)].map((item) => Number(item.dataset.id));
}

export function step(by) {
  const ids = listedIds();
  const at = ids.indexOf(state.chosen);
  goTo(ids[at < 0 ? 0 : at + by]);
}

export function goTo(id) {
  if (id === undefined) return;
  choose(id);
  document.querySelector(`#${front} li[data-id="${id}"] a`)?.focus();
}

for (const [at, tab] of tabs.entries()) {
  tab.addEventListener("click", () => showList(tab.getAttribute("aria-controls")));
  tab.addEventListener("keydown", (event) => {
    const by = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!by) return;
    event.stopPropagation();
    const next = tabs.at((at + by) % tabs.length);
    next.click();
    next.focus();
  });
}
