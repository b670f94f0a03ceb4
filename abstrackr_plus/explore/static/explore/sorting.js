// Decisions made here: shown at once, and sent behind through the same kind of outbox as in screening.
import { Outbox } from "../reviews/screening/outbox.js";
import { swipeable } from "../reviews/screening/swipe.js";
import { unsentNotices } from "../reviews/screening/unsent.js";
import { DRAGGED, SWIPES, capitalised } from "./cards.js";
import { explorationPath, steer } from "./exploration.js";
import { goTo, listedIds, showList } from "./lists.js";
import { byId, choose, emit, fetchCitations, learn, on, page, reported, state, urlOf } from "./state.js";

const outbox = new Outbox(page.outbox, { onReply: confirmed, onChange: showUnsent });
const undoable = [];
let moreWanted = false;

export const sortChosen = (label) => state.known.has(state.chosen) && sort({ id: state.chosen, label });

const sort = reported(async ({ id, label, undoing = false }) => {
  const path = await explorationPath();
  const before = state.known.get(id) ?? (await fetchCitations([id]))[0];
  if (!before || before.label === label) return;
  const following = listedIds().slice(listedIds().indexOf(id) + 1 || Infinity);
  const description = `${capitalised(label || "undone")}: ${before.title}`;
  outbox.add("POST", urlOf(`${path}sort/`), { citation: id, label }, description);
  const status = { borderline: "undecided", "": "unread" }[label] ?? label;
  state.known.set(id, { title: before.title, status, label, unsent: true });
  if (!undoing) undoable.push({ id, label: before.label });
  byId("undo").disabled = !undoable.length;
  byId("said").textContent = description;
  emit("sorted", { id, label });
  emit("decided");
  if (undoing) goTo(id);
  else if (id === state.chosen && label) goTo(following.find((next) => state.known.get(next).status === "unread"));
});

export function undo() {
  if (undoable.length) sort({ ...undoable.pop(), undoing: true });
}

/** The next batch learns from every decision, so it waits for those that are on their way. */
export const suggestMore = reported(async () => {
  showList("suggested");
  moreWanted = outbox.unsent.length > 0;
  if (moreWanted) return;
  await steer("POST", "more/");
  byId("suggested").scrollTop = 0;
  if (state.chosen) choose(listedIds()[0] ?? null);
});

const catchUp = reported(async () => {
  const doubtful = [...state.known].filter(([, { unsent }]) => unsent).map(([id]) => id);
  for (const id of doubtful) state.known.get(id).unsent = false;
  if (doubtful.length) await fetchCitations(doubtful.slice(0, 100));
  await (moreWanted ? suggestMore() : steer("GET", ""));
});

// The server's status may differ from the label: a team-mate may have said otherwise.
function confirmed(citation) {
  if (citation && !outbox.unsent.some(({ body }) => body.citation === citation.id)) {
    state.known.delete(citation.id);
    learn([citation]);
  }
  if (!outbox.unsent.length) catchUp();
}

function showUnsent() {
  byId("unsent").replaceChildren(...unsentNotices(outbox));
}

for (const bin of document.querySelectorAll("[data-bin]")) {
  bin.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes(DRAGGED)) return;
    event.preventDefault();
    bin.classList.add("receiving");
  });
  bin.addEventListener("dragleave", () => bin.classList.remove("receiving"));
  bin.addEventListener("drop", (event) => {
    event.preventDefault();
    bin.classList.remove("receiving");
    sort({ id: Number(event.dataTransfer.getData(DRAGGED)), label: bin.dataset.bin });
  });
}

for (const button of document.querySelectorAll("#pane [data-label]")) {
  button.addEventListener("click", (event) => {
    // The second click of a double click would land on the next citation.
    if (event.detail <= 1) sortChosen(button.ariaPressed === "true" ? "" : button.dataset.label);
  });
}

swipeable(byId("pane-body"), SWIPES, sortChosen);
on("sort", sort);
byId("undo").addEventListener("click", undo);
byId("suggest").addEventListener("click", suggestMore);
showUnsent();
outbox.send();
