// The citation that is shown and the one held after it. A decision swaps them without waiting for the server.
import { api } from "../../js/api.js";
import { Outbox } from "./outbox.js";

const POLL_MS = 2_000;
const LONGEST_POLL_MS = 15_000;

export class Hand {
  shown = null;
  /** Why nothing is shown, once the server has said so. */
  message = "";
  #upcoming = null; #decided = []; #shownAt = 0; #moves = 0; #timer; #poll = POLL_MS;
  #base; #stage; #onShow; #onSaved;

  constructor({ base, stage, outboxName, onShow, onSaved, onOutbox }) {
    [this.#base, this.#stage, this.#onShow, this.#onSaved] = [base, stage, onShow, onSaved];
    this.outbox = new Outbox(outboxName, { onReply: (reply) => this.#replied(reply), onChange: onOutbox });
  }

  decide(label, exclusion_reason = null) {
    const card = this.shown;
    const seconds = Math.round(performance.now() - this.#shownAt) / 1000;
    this.#say("POST", "decisions/", card, { label, exclusion_reason, seconds }, `Marked ${label}`);
    this.#decided.push(card);
    this.#show(this.#upcoming, null);
  }

  /** Returns false if there is nothing to undo. */
  async undo() {
    const card = this.#decided.pop();
    if (card) {
      this.#say("POST", "undo/", card, {}, "Undone");
      this.#show(card, this.shown);
      return true;
    }
    // The decision was made before this page was loaded.
    if (this.outbox.unsent.length) return false;
    const { results } = await api("GET", `${this.#base}decisions/?stage=${this.#stage}`);
    const last = results.find((decision) => !decision.is_settlement);
    if (!last || this.outbox.unsent.length) return false;
    this.#say("POST", "undo/", { id: last.citation, title: last.title }, {}, "Undone");
    this.#show(null, null);
    return true;
  }

  remark(note, tags) {
    Object.assign(this.shown, { note, tags });
    this.#say("PUT", `citations/${this.shown.id}/remarks/`, this.shown, { note, tags }, "Note and tags");
  }

  /** Asks what to read. With `afresh`, the citation that is shown gives way if it is no longer ours. */
  async refresh({ afresh = false } = {}) {
    clearTimeout(this.#timer);
    if (this.outbox.unsent.length) return this.outbox.send();
    const moves = this.#moves;
    try {
      const reply = await api("POST", `${this.#base}next/`, { stage: this.#stage, prefetch: true });
      if (moves === this.#moves) this.#take([reply.citation, reply.upcoming], reply.message, afresh);
    } catch (error) {
      if (!this.shown) this.#take([], error.message);
    }
  }

  #say(method, path, card, details, verb) {
    this.#moves++;
    const body = { citation: card.id, stage: this.#stage, prefetch: true, ...details };
    this.outbox.add(method, this.#base + path, body, `${verb}: “${card.title.slice(0, 90)}”`);
  }

  #replied(reply) {
    this.#onSaved();
    if (reply && "next" in reply) this.#take([reply.next, reply.upcoming], reply.message);
    else if (!this.outbox.unsent.length && !this.#upcoming) this.refresh();
  }

  #take(cards, message, afresh = false) {
    // The server does not know yet of the decisions that are on their way.
    const onTheirWay = new Set();
    for (const { url, body } of this.outbox.unsent) {
      if (body.label) onTheirWay.add(body.citation);
      else if (url.endsWith("/undo/")) onTheirWay.delete(body.citation);
    }
    const open = cards.filter((card) => card && !onTheirWay.has(card.id));
    const stays = this.shown && (!afresh || open.some(({ id }) => id === this.shown.id));
    const shown = stays ? this.shown : (open[0] ?? null);
    this.#show(shown, open.find(({ id }) => id !== shown.id) ?? null, message);
    clearTimeout(this.#timer);
    this.#poll = shown ? POLL_MS : Math.min(this.#poll * 1.2, LONGEST_POLL_MS);
    if (!shown) this.#timer = setTimeout(() => document.hidden || this.refresh(), this.#poll);
  }

  #show(shown, upcoming, message = "") {
    const changed = shown !== this.shown || (!shown && message !== this.message);
    if (shown !== this.shown) this.#shownAt = performance.now();
    [this.shown, this.#upcoming, this.message] = [shown, upcoming, shown ? "" : message];
    if (changed) this.#onShow();
  }
}
