// The search form and its results.
import { card } from "./cards.js";
import { fillList, showList, summarise } from "./lists.js";
import { byId, call, counted, learn, recalled, remember, reported, turns } from "./state.js";

const PAGE = 30;
const form = byId("search");
const { q, trials, fusion, design, unread } = form.elements;
const more = byId("results").querySelector("[data-more]");
const takeTurn = turns();
let asked, shown;

export function searchFor(words, wantedDesign) {
  [q.value, design.value] = [words, wantedDesign];
  form.requestSubmit();
}

export function resumeSearch() {
  if (!recalled("q")) return;
  trials.checked = [...fusion.options].some(({ value }) => value === recalled("fusion"));
  if (trials.checked) fusion.value = recalled("fusion");
  unread.checked = Boolean(recalled("unread"));
  [q.value, design.value] = [recalled("q"), recalled("design") ?? ""];
  start();
}

function start() {
  asked = { q: q.value.trim(), fusion: trials.checked && fusion.value, design: design.value, unread: unread.checked };
  remember(asked);
  shown = new Set();
  summarise("results", "Searching…");
  load();
}

const load = reported(async () => {
  const isLatest = takeTurn();
  const given = Object.entries(asked).filter(([, value]) => value);
  // From the top each time, because sorting may have moved the results since.
  const limit = Math.min(shown.size + PAGE, 1000);
  const found = await call("GET", `search/?${new URLSearchParams([...given, ["limit", limit]])}`).catch((error) => {
    summarise("results", "The search failed.");
    throw error;
  });
  if (!isLatest()) return;
  const fresh = learn(found.results).filter(({ id }) => !shown.has(id));
  fillList("results", fresh.map(card), { append: shown.size > 0 });
  if (!shown.size) byId("results").scrollTop = 0;
  for (const { id } of fresh) shown.add(id);
  more.hidden = limit >= Math.min(found.count, 1000);
  summarise("results", summary(found));
});

function summary(found) {
  if (!asked.q) return "Type a word or a phrase to search for.";
  const filters = [asked.design && design.selectedOptions[0].text.toLowerCase(), asked.unread && "unread"].filter(Boolean);
  const only = filters.length ? ` (only: ${filters.join(", ")})` : "";
  if (!found.count) return `Nothing matches${only}. Try other words${only && ", or change the options"}.`;
  const gaveWay = asked.fusion === "svm" && found.fusion !== "svm";
  const note = gaveWay ? " The ranking SVM needs a relevant and an irrelevant result first, so the usual method stands in." : "";
  return `${counted(found.count, "citation")}${only}, best first.${note}`;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  showList("results");
  start();
});
form.addEventListener("change", ({ target }) => {
  if (target === fusion) trials.checked = true;
  if (target !== q && q.value.trim()) form.requestSubmit();
});
more.addEventListener("click", load);
