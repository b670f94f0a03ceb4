// One run of relevance feedback: its suggestions, terms, bins and timeline.
import { el } from "../js/api.js";
import { arrange, capitalised, card, line } from "./cards.js";
import { showList, summarise } from "./lists.js";
import { byId, call, counted, emit, learn, on, recalled, remember, reported, state } from "./state.js";

const picker = byId("explorations");
let current = null;
// Requests go one after another, so that an old answer never replaces a newer one.
let opening = Promise.resolve();
let steering = Promise.resolve();

export function resumeExploration() {
  return open(async () => {
    const { results } = await call("GET", "explorations/");
    picker.replaceChildren(...results.map(({ id, title }) => new Option(title, id)));
    const wanted = results.find(({ id }) => id === Number(recalled("exploration"))) ?? results[0];
    return wanted ? call("GET", `explorations/${wanted.id}/`) : null;
  });
}

export const startExploration = reported(async (seed) => {
  byId("start").close();
  showList("suggested");
  await open(() => call("POST", "explorations/", seed));
});

/** Its path in the API. Sorting a search result or tagging a selection starts one if there is none. */
export async function explorationPath() {
  const id = await open(() => (current ? undefined : call("POST", "explorations/", {})));
  return `explorations/${id}/`;
}

/** Ask something of the exploration that answers with its new state. */
export async function steer(method, action, body) {
  const path = await explorationPath();
  const asked = steering.then(() => call(method, path + action, body));
  steering = asked.catch(() => null);
  const workspace = await asked;
  if (workspace.id === current?.id) show(workspace);
}

function open(load) {
  const opened = opening.then(load).then((workspace) => {
    if (workspace !== undefined) show(workspace);
    return current?.id;
  });
  opening = opened.catch(() => null);
  return opened;
}

function show(workspace) {
  current = workspace;
  remember({ exploration: current?.id });
  [picker.hidden, byId("started").hidden, byId("not-started").hidden] = [!current, !current, Boolean(current)];
  const { id, title, method, suggestions = [], relevant = [], irrelevant = [], timeline = [] } = current ?? {};
  if (current) {
    if (!picker.querySelector(`[value="${id}"]`)) picker.prepend(new Option(title, id));
    [picker.value, byId("method").value] = [id, method];
    byId("terms").replaceChildren(...current.terms.map(term), ...current.struck.map(struckTerm));
  }
  learn([...suggestions, ...relevant, ...irrelevant]);
  byId("timeline").replaceChildren(...timeline.map(entry));
  showSorting();
  emit("decided");
}

function showSorting() {
  const { suggestions = [], relevant = [], irrelevant = [] } = current ?? {};
  const unsorted = suggestions.filter(({ id }) => state.known.get(id).status === "unread");
  const cardFor = (id) => card(unsorted.find((citation) => citation.id === id));
  arrange(byId("suggested").querySelector(".cards"), unsorted.map(({ id }) => id), cardFor);
  emit("listed");
  summarise("suggested", advice(unsorted.length, suggestions.length));
  const sorted = new Set([...relevant, ...irrelevant].map(({ id }) => id));
  for (const bin of document.querySelectorAll("[data-bin]")) {
    const ids = [...sorted].filter((id) => state.known.get(id).label === bin.dataset.bin);
    arrange(bin.querySelector("ul"), ids, (id) => line(id, state.known.get(id).title));
    bin.querySelector("[data-count]").textContent = ids.length;
  }
}

function advice(unsorted, suggested) {
  if (unsorted) return `${counted(unsorted, "suggestion")}. Sort any of them, then ask for more.`;
  if (suggested) return "All sorted. Ask for more.";
  return "No suggestions. Put a citation in the relevant bin and ask for more, or start from other words.";
}

const setStruck = reported(async (text, struck) => {
  await steer("POST", "strike/", { term: text, struck });
  byId("terms").querySelector(`[aria-label$=" ${CSS.escape(text)}"]`)?.focus();
});

function term({ text, weight }) {
  const strike = () => setStruck(text, true);
  const button = el("button", { "aria-label": `Strike out ${text}`, title: "Strike out", onclick: strike }, text, " ×");
  button.style.setProperty("--weight", `${100 * weight}%`);
  return el("li", {}, button);
}

function struckTerm(text) {
  const putBack = () => setStruck(text, false);
  return el("li", {}, el("button", { class: "struck", "aria-label": `Put back ${text}`, title: "Put back", onclick: putBack }, text));
}

function entry({ created_at, text, citation, title, label }) {
  const when = new Date(created_at);
  const today = when.toDateString() === new Date().toDateString();
  const time = el("time", { datetime: created_at }, when.toLocaleString([], today ? { timeStyle: "short" } : { dateStyle: "short" }));
  if (!citation) return el("li", {}, el("span", { class: "what muted", title: text }, text), time);
  return line(citation, title, el("span", { class: `badge ${label}` }, capitalised(label || "undone")), time);
}

// At once, ahead of the server. A bin is told by each citation's label, so either list can carry it.
on("sorted", ({ id, label }) => {
  current.relevant.unshift({ id });
  const { title } = state.known.get(id);
  byId("timeline").prepend(entry({ created_at: new Date().toISOString(), citation: id, title, label }));
  showSorting();
});

picker.addEventListener("change", reported(() => open(() => call("GET", `explorations/${picker.value}/`))));
byId("method").addEventListener("change", reported(({ target }) => steer("PATCH", "", { method: target.value })));
byId("from-protocol").addEventListener("click", () => startExploration({ protocol: true }));
byId("seed").addEventListener("submit", (event) => {
  event.preventDefault();
  startExploration({ text: byId("seed-text").value });
});
byId("delete").addEventListener(
  "click",
  reported(async () => {
    if (!confirm("Delete this exploration and its timeline? The decisions that you made in it stay.")) return;
    await call("DELETE", await explorationPath());
    await resumeExploration();
  }),
);
