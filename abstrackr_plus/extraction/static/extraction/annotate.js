// The annotating page: one term at a time in its sentence, and one key for each answer.
import { el, notify } from "../js/api.js";
import { unsentNotices } from "../reviews/screening/unsent.js";
import { Desk } from "./desk.js";

const byId = (id) => document.getElementById(id);
const { review, outbox } = byId("annotating").dataset;
const desk = new Desk(`/api/reviews/${review}/extract/`, outbox, draw);
const drawn = new Map();

// Redrawing what has not changed would take the focus away, and have a screen reader say it again.
function redraw(id, state, parts) {
  const now = JSON.stringify(state);
  if (drawn.get(id) !== now) byId(id).replaceChildren(...parts());
  drawn.set(id, now);
}

function draw() {
  const { shown, state, outbox } = desk;
  const waiting = state.preparing || outbox.unsent.length > 0;
  redraw("candidate", shown ?? [waiting, state.error], () => (shown ? card(shown) : [nothing(waiting, state.error)]));
  centreMark(byId("candidate"));
  redraw("garbage", state.garbage, () => state.garbage.map(garbageChip));
  redraw("unsent", [outbox.trouble && outbox.unsent, outbox.entries.filter((e) => e.refusal)], () => unsentNotices(outbox));
  for (const button of byId("classes").children) button.disabled = !shown;
  byId("count").textContent = `Your answers: ${(state.annotated + outbox.unsent.length).toLocaleString("en")}`;
}

// A sentence may be longer than the card.
function centreMark(box) {
  const mark = box.querySelector("mark:not([data-centred])");
  mark?.toggleAttribute("data-centred");
  if (mark) box.scrollTop = mark.offsetTop > box.clientHeight * 0.8 ? mark.offsetTop - box.clientHeight / 2 : 0;
}

function card(candidate) {
  let start = candidate.sentence_start;
  const pieces = candidate.sentence.map(({ text, is_candidate, garbage }) => {
    const occurrence = { document: candidate.document, start };
    start += [...text].length;
    if (is_candidate) return el("mark", {}, text);
    if (!garbage) return text;
    return el("button", { class: "garbaged", title: "Restore from the garbage", onclick: () => restore(garbage, occurrence) }, text);
  });
  const source = `/reviews/${review}/extract/documents/${candidate.document}/`;
  return [
    el("p", { class: "term" }, candidate.quote),
    el("p", { class: "reading" }, pieces),
    el("a", { class: "small", href: source }, candidate.document_name),
  ];
}

function nothing(waiting, error) {
  if (error) return el("p", { class: "notice error" }, error);
  if (waiting) return el("div", {}, el("p", { class: "muted" }, "Looking for related terms…"), el("progress", { "aria-label": "Looking" }));
  return el("p", { class: "muted" }, "There are no more terms to judge. Add documents or seed terms, or see the evidence table.");
}

function garbageChip({ term, text }) {
  return el("button", { class: "small", "aria-label": `Restore ${text}`, onclick: () => restore(term) }, text);
}

function report(promise, words) {
  promise.then((result) => (byId("last").textContent = words(result)), (error) => notify(error.message));
}

function restore(term, occurrence) {
  report(desk.restore(term, occurrence), () => "Restored. What is it here?");
}

byId("classes").addEventListener("click", (event) => {
  const button = event.target.closest("button");
  // The second click of a double click would land on the next term.
  if (!button || event.detail > 1 || !desk.ready) return;
  const { concept, name } = button.dataset;
  const description = `“${desk.shown.quote}”: ${name}`;
  desk.answer(Number(concept) || null, "garbage" in button.dataset, description);
  byId("last").textContent = description;
  if (event.detail) button.blur();
});
byId("undo").addEventListener("click", () => report(desk.undo(), (undone) => (undone ? "Undone." : "There is nothing to undo.")));

draw();
desk.outbox.send();
desk.refresh();
