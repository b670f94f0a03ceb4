// The citations that were brushed on the map.
import { card } from "./cards.js";
import { fillList, showList, summarise } from "./lists.js";
import { byId, counted, fetchCitations, on, reported, select, state, turns } from "./state.js";

const PAGE = 50;
const more = byId("selected").querySelector("[data-more]");
const takeTurn = turns();
let shown = 0;

const load = reported(async () => {
  const isLatest = takeTurn();
  const ids = [...state.selected].slice(shown, shown + PAGE);
  const citations = ids.length ? await fetchCitations(ids) : [];
  if (!isLatest()) return;
  fillList("selected", citations.map(card), { append: true });
  shown += ids.length;
  more.hidden = shown >= state.selected.size;
});

function show() {
  const { size } = state.selected;
  const advice = "Choose “Select an area” and drag across the map, or choose one of the regions.";
  summarise("selected", size ? `${counted(size, "citation")} selected, the unread first.` : advice);
  byId("selection-actions").hidden = !size;
  shown = 0;
  fillList("selected", []);
  if (size) showList("selected");
  load();
}

on("selected", show);
more.addEventListener("click", load);
byId("clear-selection").addEventListener("click", () => select([]));
show();
