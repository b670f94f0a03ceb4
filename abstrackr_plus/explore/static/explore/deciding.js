// Everything that only leads and reviewers can do. Viewers do not load it.
import { explorationPath, resumeExploration, startExploration, steer } from "./exploration.js";
import { summarise } from "./lists.js";
import { searchFor } from "./search.js";
import { sortChosen, suggestMore, undo } from "./sorting.js";
import { byId, call, counted, keys, on, page, reported, state } from "./state.js";

Object.assign(keys, {
  r: () => sortChosen("relevant"),
  b: () => sortChosen("borderline"),
  i: () => sortChosen("irrelevant"),
  arrowright: () => sortChosen("relevant"),
  arrowleft: () => sortChosen("irrelevant"),
  u: undo,
  m: suggestMore,
});

async function actOnSelection(action, fields) {
  const { count } = await call("POST", (await explorationPath()) + action, { citations: [...state.selected], ...fields });
  await steer("GET", "");
  return count;
}

const tagSelection = reported(async (name) => {
  summarise("selected", `Tagged ${counted(await actOnSelection("tag/", { name }), "citation")} “${name}”.`);
  byId("tag").reset();
});

const screenSelection = reported(async () => {
  const count = await actOnSelection("screen-next/");
  byId("queued").firstElementChild.textContent = `${counted(count, "unread citation")} will come first.`;
  byId("queued").hidden = false;
});

byId("tag").addEventListener("submit", (event) => {
  event.preventDefault();
  tagSelection(new FormData(event.target).get("name"));
});
byId("screen-next").addEventListener("click", screenSelection);
byId("find-review").addEventListener("click", () => {
  byId("start").close();
  searchFor(page.reviewTitle, "review");
});
on("selected", () => (byId("queued").hidden = true));
on("seed", (citation) => startExploration({ citation }));
reported(resumeExploration)();
