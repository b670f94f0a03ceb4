// What the parts of the page share, and how each hears of a change.
import { api, notify } from "../js/api.js";

export const byId = (id) => document.getElementById(id);
export const page = byId("explore").dataset;
export const decides = Boolean(page.outbox);

export const state = {
  chosen: null,
  /** The ids that were brushed on the map. */
  selected: new Set(),
  /** By id, the `title`, `status` and own `label` of each citation that the page has shown. */
  known: new Map(),
};

/** What each key does. */
export const keys = {};

const listeners = new EventTarget();
export const on = (name, listener) => listeners.addEventListener(name, ({ detail }) => listener(detail));
export const emit = (name, detail) => listeners.dispatchEvent(new CustomEvent(name, { detail }));

export const urlOf = (path) => `/api/reviews/${page.review}/${path}`;
export const call = (method, path, body) => api(method, urlOf(path), body);

/** Take in citations from the server. What was sorted here and is still on its way stands. */
export function learn(citations) {
  for (const { id, title, status, label } of citations) {
    if (!state.known.get(id)?.unsent) state.known.set(id, { title, status, label });
  }
  return citations;
}

export async function fetchCitations(ids) {
  return learn(await call("GET", `map/citations/?${new URLSearchParams(ids.map((id) => ["id", id]))}`));
}

export function choose(id) {
  state.chosen = id;
  emit("chosen", id);
}

export function select(ids) {
  state.selected = new Set(ids);
  emit("selected");
}

/** Keep values in the address, so that a reload or a bookmark comes back to them. */
export function remember(values) {
  const url = new URL(location);
  for (const [name, value] of Object.entries(values)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  history.replaceState(null, "", url);
}

export const recalled = (name) => new URLSearchParams(location.search).get(name);

/** The same function, showing its failure at the top of the page. */
export function reported(action) {
  return async (...values) => {
    try {
      await action(...values);
    } catch (error) {
      if (error.status === undefined) throw error;
      notify(error.message);
    }
  };
}

/** Gives a function that starts a turn. A turn's own function says whether it is still the latest. */
export function turns() {
  let latest = 0;
  return () => {
    const turn = ++latest;
    return () => turn === latest;
  };
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
