// The chosen citation, in full.
import { el } from "../js/api.js";
import { citationView } from "../reviews/citation.js";
import { statusBadge } from "./cards.js";
import { byId, choose, decides, emit, fetchCitations, on, remember, reported, state, turns } from "./state.js";

const body = byId("pane-body");
const hint = body.firstElementChild;
const status = el("span");
const takeTurn = turns();

async function show(id) {
  const isLatest = takeTurn();
  remember({ citation: id });
  byId("pane-actions").hidden = !id;
  // The title at once, so that the buttons never stand over another citation than the one they decide.
  body.replaceChildren(id ? el("h2", { class: "citation-title" }, state.known.get(id)?.title ?? "…") : hint);
  showDecision();
  if (!id) return;
  const [citation] = await fetchCitations([id]);
  if (!isLatest()) return;
  if (!citation) return choose(null);
  const similar = el("button", { class: "small", onclick: () => emit("seed", id) }, "Find more like this");
  const details = el("a", { class: "small", href: `../citations/${id}/` }, "Notes and history");
  body.replaceChildren(el("div", { class: "row" }, decides && similar, details, status), citationView(citation));
  body.scrollTop = 0;
  showDecision();
}

function showDecision() {
  const known = state.known.get(state.chosen);
  status.replaceChildren(known ? statusBadge(state.chosen) : "");
  for (const button of document.querySelectorAll("#pane [data-label]")) {
    button.ariaPressed = String(known?.label === button.dataset.label);
  }
}

on("chosen", reported(show));
on("decided", showDecision);
byId("close-pane").addEventListener("click", () => choose(null));
