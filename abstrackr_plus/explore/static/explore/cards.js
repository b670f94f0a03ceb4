// A citation in a list: chosen by a click, and sorted by a drag or a swipe.
import { el } from "../js/api.js";
import { designBadge } from "../reviews/citation.js";
import { swipeable } from "../reviews/screening/swipe.js";
import { choose, decides, emit, on, state } from "./state.js";

export const DRAGGED = "application/x-citation";
export const SWIPES = { right: "relevant", left: "irrelevant" };
export const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

export function card({ id, title, year, design, highlighted_title, snippet }) {
  const item = listItem(
    id,
    link(id, highlighted_title?.length ? marked(highlighted_title) : title),
    snippet?.length > 0 && el("p", {}, marked(snippet)),
    el("div", { class: "row" }, year && el("span", {}, year), designBadge(design), el("span", { "data-status": true })),
  );
  if (decides) swipeable(item, SWIPES, (label) => emit("sort", { id, label }));
  return item;
}

/** The title alone, between whatever is given to go before and after it. */
export function line(id, title, before = null, after = null) {
  return listItem(id, before, link(id, title), after);
}

/** Make a list hold these ids. Items that stay are not touched, so that focus and a drag under way survive. */
export function arrange(list, ids, itemFor) {
  const wanted = new Set(ids);
  const kept = new Map([...list.children].map((item) => [Number(item.dataset.id), item]));
  for (const [id, item] of kept) if (!wanted.has(id)) item.remove();
  let next = list.firstElementChild;
  for (const id of ids) {
    const item = kept.get(id) ?? itemFor(id);
    if (item === next) next = next.nextElementSibling;
    else list.insertBefore(item, next);
  }
}

export function statusBadge(id) {
  const { status, label } = state.known.get(id);
  if (status === "unread") return "";
  const differs = label && label !== status && label !== "borderline";
  return el("span", { class: `badge ${status}` }, capitalised(status), differs && `; you said ${label}`);
}

function listItem(id, ...children) {
  const item = el(
    "li",
    {
      "data-id": id,
      draggable: decides && "true",
      ondragstart: ({ dataTransfer }) => dataTransfer.setData(DRAGGED, id),
      onclick: (event) => {
        if (event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        choose(id);
      },
    },
    children,
  );
  mark(item);
  return item;
}

function link(id, title) {
  return el("a", { href: `?citation=${id}`, draggable: "false" }, title || "Untitled citation");
}

function marked(spans) {
  return spans.map(({ text, match }) => (match ? el("mark", {}, text) : text));
}

function mark(item) {
  const id = Number(item.dataset.id);
  item.classList.toggle("lit", state.selected.has(id));
  item.querySelector("a").ariaCurrent = id === state.chosen ? "true" : null;
  item.querySelector("[data-status]")?.replaceChildren(statusBadge(id));
}

for (const change of ["chosen", "selected", "decided"]) {
  on(change, () => document.querySelectorAll("#explore li[data-id]").forEach(mark));
}
