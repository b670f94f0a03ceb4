// The map: fetches a projection, and keeps it in step with the rest of the page.
import { el } from "../js/api.js";
import { followGestures } from "./gestures.js";
import { listedIds } from "./lists.js";
import { Plot } from "./plot.js";
import { byId, call, choose, counted, fetchCitations, on, recalled, remember, select, state, turns } from "./state.js";

const POLL_MS = 600;
const TIP_DELAY_MS = 120;
const [projection, brush, tip] = ["projection", "brush", "tip"].map(byId);
const [message, progress, again] = byId("drawing").children;
const plot = new Plot(byId("plot"));
const takeTurn = turns();
const takeTipTurn = turns();
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function load(afresh = false) {
  const isLatest = takeTurn();
  const wanted = { projection: projection.value };
  const ask = () => call("GET", `map/?${new URLSearchParams(wanted)}`);
  say("Loading the map…", { waiting: true });
  try {
    let map = await (afresh ? call("POST", "map/", wanted) : ask());
    while (isLatest() && !map.points) {
      if (map.status === "failed") return say(map.error);
      say("Drawing the map. You can search and sort meanwhile.", { waiting: true });
      await pause(POLL_MS);
      map = await ask();
    }
    if (isLatest()) show(map);
  } catch (error) {
    if (error.status === undefined) throw error;
    if (isLatest()) say(error.message);
  }
}

function say(text, { waiting = false } = {}) {
  if (message.textContent !== text) message.textContent = text;
  [byId("drawing").hidden, progress.hidden, again.hidden, byId("redraw").hidden] = [false, !waiting, waiting, true];
  byId("sampled").textContent = "";
}

function show(map) {
  byId("drawing").hidden = true;
  byId("redraw").hidden = !map.behind;
  const total = map.points.id.length;
  byId("sampled").textContent =
    map.laid_out < total
      ? `${counted(total, "citation")}. A random ${map.laid_out.toLocaleString("en")} were laid out, and each of the rest lies beside its likes.`
      : `${counted(total, "citation")}. Similar ones lie close together.`;
  plot.show(map);
  for (const update of [recolour, showMarks, showSelection, listRegions]) update();
}

function recolour() {
  if (!plot.map || !plot.setStatuses(state.known)) return;
  listRegions();
  if (projection.value === "lda") byId("redraw").hidden = false;
}

function showMarks() {
  plot.setMarks(state.chosen, byId("selected").hidden ? listedIds() : []);
}

function showSelection() {
  plot.setSelection(state.selected);
}

function listRegions() {
  const regions = plot.map.regions.map((region, number) => ({ ...region, number })).filter(({ size }) => size);
  regions.sort((one, other) => one.read / one.size - other.read / other.size || other.size - one.size);
  const items = regions.map(({ terms, size, read, number }) =>
    el(
      "li",
      {},
      el(
        "button",
        { class: !read && "warning", onclick: () => select(plot.idsInRegion(number)) },
        el("span", {}, terms.join(", ") || "Without distinctive words"),
        el("span", {}, `${read ? read.toLocaleString("en") : "None"} of ${size.toLocaleString("en")} read`),
      ),
    ),
  );
  byId("regions").querySelector("ol").replaceChildren(...items);
}

async function showTip(id) {
  const isLatest = takeTipTurn();
  tip.hidden = true;
  if (id && !state.known.has(id)) {
    await pause(TIP_DELAY_MS);
    // A tip that cannot be had is not worth a message.
    if (isLatest()) await fetchCitations([id]).catch(() => null);
  }
  if (!isLatest() || !state.known.has(id)) return;
  tip.textContent = state.known.get(id).title || "Untitled citation";
  tip.hidden = false;
}

followGestures(plot, {
  isBrushing: () => brush.ariaPressed === "true",
  onBrush: select,
  onPick: choose,
  onHover: showTip,
});
on("decided", recolour);
on("selected", showSelection);
for (const change of ["chosen", "listed"]) on(change, showMarks);

brush.addEventListener("click", () => (brush.ariaPressed = String(brush.ariaPressed !== "true")));
byId("fit").addEventListener("click", () => plot.fit());
for (const button of document.querySelectorAll("[data-zoom]")) {
  button.addEventListener("click", () => plot.zoomBy(Number(button.dataset.zoom)));
}
for (const button of [again, byId("redraw")]) button.addEventListener("click", () => load(true));
projection.addEventListener("change", () => {
  remember({ projection: projection.value });
  load();
});
if ([...projection.options].some(({ value }) => value === recalled("projection"))) projection.value = recalled("projection");
load();
