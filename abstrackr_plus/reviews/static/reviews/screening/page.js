// The screening page, for abstracts and for full texts.
import { api, el, notify } from "../../js/api.js";
import { citationView } from "../citation.js";
import { STRENGTHS } from "../highlights.js";
import { Hand } from "./hand.js";
import { shortcuts } from "./keys.js";
import { swipeable } from "./swipe.js";
import { Terms } from "./terms.js";
import { unsentNotices } from "./unsent.js";

const byId = (id) => document.getElementById(id);
const { review, stage, outbox: outboxName } = byId("screening").dataset;
const base = `/api/reviews/${review}/`;
const [card, note, tags, reasons] = ["card", "note", "tags", "reasons"].map(byId);
const fullText = stage === "full_text" ? await import("../full_text_panel.js") : null;
let progressTimer = null;

const hand = new Hand({ base, stage, outboxName, onShow: show, onSaved: updateProgressSoon, onOutbox: showUnsent });
const terms = new Terms(base, card, () => {
  if (hand.shown) card.querySelector(".citation").replaceWith(drawn(hand.shown));
});

function show() {
  const { shown } = hand;
  card.replaceChildren(...(shown ? citationParts(shown) : [nothing()]).filter(Boolean));
  [note.value, tags.value] = [shown?.note ?? "", shown?.tags.join(", ") ?? ""];
  for (const control of document.querySelectorAll("[data-needs-citation]")) control.disabled = !shown;
  byId("explanation")?.replaceChildren();
  reasons?.close();
  scrollTo(0, 0);
}

function citationParts(shown) {
  const onSetAside = () => hand.refresh({ afresh: true });
  return [
    shown.escalation && escalation(shown.escalation),
    drawn(shown),
    fullText?.fullTextPanel(Number(review), shown, { onSetAside }),
  ];
}

function drawn(shown) {
  const view = citationView(shown, terms.all);
  if (fullText) {
    // The PDF is what is to be read at this stage.
    const folded = view.querySelectorAll(".reading, .citation-keywords");
    view.append(el("details", {}, el("summary", {}, "Abstract"), ...folded));
  }
  return view;
}

function escalation({ decisions, notes }) {
  return el(
    "div",
    { class: "notice undecided" },
    el("p", {}, el("strong", {}, "Passed to you. "), "Your decision settles it; borderline passes it further up."),
    decisions.map(({ reader, label }) => el("div", {}, `${reader}: `, el("strong", {}, label))),
    notes.map(({ author, text }) => el("div", { class: "keep-lines" }, `${author} notes: “${text}”`)),
  );
}

function nothing() {
  if (!hand.message) return el("p", { class: "muted waiting" }, "Fetching the next citation…");
  const onward = el("a", { class: "button", href: `/reviews/${review}/` }, "See what is next for this review");
  return el("div", { class: "empty" }, el("p", {}, hand.message), onward);
}

function showUnsent() {
  byId("unsent").replaceChildren(...unsentNotices(hand.outbox));
}

function decide(label, reason = null) {
  if (!hand.shown) return;
  if (reasons && label === "irrelevant" && !reason) return reasons.showModal();
  saveRemarks();
  const { title } = hand.shown;
  hand.decide(label, reason);
  byId("last").replaceChildren(el("span", { class: `badge ${label}` }, label), ` ${title}`);
}

async function undo() {
  saveRemarks();
  try {
    byId("last").replaceChildren((await hand.undo()) ? "Undone." : "There is nothing to undo.");
  } catch (error) {
    notify(error.message);
  }
}

function saveRemarks() {
  const names = tags.value.split(",").map((name) => name.trim()).filter(Boolean);
  const { shown } = hand;
  if (shown && (note.value !== shown.note || names.join() !== shown.tags.join())) hand.remark(note.value, names);
}

async function explain() {
  const { shown } = hand;
  if (!shown || !byId("explanation")) return;
  const line = (heading, items) => items.length > 0 && el("p", {}, el("strong", {}, `${heading}: `), items.join(" · "));
  const parts = await api("GET", `${base}citations/${shown.id}/explanation/`).then(
    (why) => [
      line("For it", why.for),
      line("Against it", why.against),
      line("Like these included citations", why.nearest.map(({ title }) => title)),
    ].filter(Boolean),
    (error) => [error.message],
  );
  if (shown === hand.shown) byId("explanation").replaceChildren(...(parts.length ? parts : ["Nothing stands out yet."]));
}

function updateProgressSoon() {
  progressTimer ??= setTimeout(updateProgress, 1_000);
}

async function updateProgress() {
  progressTimer = null;
  // Nothing is lost if these fail, and the next decision asks again.
  const [{ value }] = await Promise.allSettled([api("GET", `${base}progress/?stage=${stage}`), terms.load()]);
  if (!value) return;
  const { own, team, citations, quota, pilot_left } = value;
  const count = (number) => number.toLocaleString("en");
  const words = [
    pilot_left !== null && `Pilot round: ${count(pilot_left)} left for you.`,
    `You have screened ${count(own)}${quota ? ` of your ${count(quota)}` : ""}.`,
    team === null ? `The review has ${count(citations)}.` : `The team has read ${count(team)} of ${count(citations)}.`,
  ];
  byId("progress-text").textContent = words.filter(Boolean).join(" ");
  byId("progress").value = quota ? own / quota : (team ?? own) / (citations || 1);
}

shortcuts({
  r: () => decide("relevant"),
  b: () => decide("borderline"),
  i: () => decide("irrelevant"),
  arrowright: () => decide("relevant"),
  arrowleft: () => decide("irrelevant"),
  u: undo,
  n: () => note.focus(),
  g: () => tags.focus(),
  t: () => byId("term-text").focus(),
  w: explain,
  h: () => byId("history").click(),
  "?": () => byId("keys").showModal(),
  ...Object.fromEntries(STRENGTHS.map(({ value }, index) => [index + 1, () => terms.labelSelection(value)])),
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-answer]");
  // The second click of a double click would land on the next citation.
  if (!button || event.detail > 1) return;
  decide(button.dataset.answer, Number(button.dataset.reason) || null);
  // Left in focus, it would decide again when the space bar is used to scroll.
  if (event.detail) button.blur();
});
byId("undo").addEventListener("click", undo);
byId("explain")?.addEventListener("click", explain);
for (const field of [note, tags]) field.addEventListener("change", saveRemarks);
tags.addEventListener("keydown", ({ key }) => key === "Enter" && tags.blur());
addEventListener("pagehide", saveRemarks);
swipeable(card, { left: "irrelevant", right: "relevant" }, decide);
swipeable(byId("answers"), { up: "borderline" }, decide);

document.addEventListener("visibilitychange", () => {
  saveRemarks();
  if (!document.hidden) hand.refresh({ afresh: true });
});

show();
showUnsent();
hand.refresh();
updateProgress();
