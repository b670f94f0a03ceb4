// The candidates that an annotator holds. The next is here before it is needed, and answers are sent behind it.
import { api } from "../js/api.js";
import { Outbox } from "../reviews/screening/outbox.js";

const POLL_MS = 250;
const RETRY_MS = 3_000;
const placeOf = ({ document, start, end }) => `${document}:${start}:${end}`;

export class Desk {
  #base; #onChange; #held = []; #saved = []; #timer; #asked = 0; #takingBack = false; #whenSent = [];
  shown = null;
  /** The server's last word on garbage, the count of answers and whether it is preparing more. */
  state = { garbage: [], annotated: 0, preparing: true, error: "" };

  constructor(base, outboxName, onChange) {
    [this.#base, this.#onChange] = [base, onChange];
    this.outbox = new Outbox(outboxName, {
      onReply: (reply) => {
        if (reply) this.#saved.push(reply.id);
        reply ? this.#take(reply) : this.refresh();
      },
      onChange: () => {
        if (!this.outbox.unsent.length || this.outbox.trouble) this.#whenSent.splice(0).forEach((go) => go());
        onChange();
      },
    });
  }

  answer(concept, garbage, description) {
    const { document, start, end, quote, term } = this.shown;
    if (garbage) this.#held = this.#held.filter((candidate) => candidate.term !== term);
    this.shown = this.#held.shift() ?? null;
    this.outbox.add("POST", `${this.#base}annotations/`, { document, start, end, quote, term, concept, garbage }, description);
  }

  async refresh() {
    const asked = ++this.#asked;
    try {
      const reply = await api("GET", `${this.#base}candidates/`);
      // An answer that was confirmed meanwhile may still be among these candidates.
      if (asked === this.#asked) this.#take(reply);
    } catch (error) {
      this.state = { ...this.state, error: error.message, preparing: false };
      this.#later(RETRY_MS);
      this.#onChange();
    }
  }

  /** Resolves to false if there is nothing to undo. */
  undo() {
    return this.#takeBack(async () => {
      while (this.#saved.length) {
        const reply = await api("DELETE", `${this.#base}annotations/${this.#saved.at(-1)}/`).catch((error) => {
          // Restoring its term from the garbage has undone it already.
          if (error.status !== 404) throw error;
        });
        this.#saved.pop();
        if (reply) return reply;
      }
      return null;
    });
  }

  /** With an `occurrence`, that is what is shown next. Without, it is where the term was called garbage. */
  restore(term, occurrence) {
    return this.#takeBack(() => api("POST", `${this.#base}garbage/restore/`, { term, ...occurrence }));
  }

  get ready() {
    return this.shown !== null && !this.#takingBack;
  }

  async #takeBack(request) {
    if (this.#takingBack) return true;
    this.#takingBack = true;
    try {
      if (this.outbox.unsent.length && !this.outbox.trouble) await new Promise((go) => this.#whenSent.push(go));
      // The outbox reports an empty tray just before it hands over the last reply.
      await Promise.resolve();
      if (this.outbox.unsent.length) throw new Error("Wait until your earlier answers have been sent.");
      const reply = await request();
      if (reply) {
        this.shown = null;
        this.#take(reply);
      }
      return reply !== null;
    } finally {
      this.#takingBack = false;
      this.#onChange();
    }
  }

  #take({ candidates, ...state }) {
    this.#asked++;
    const answers = this.outbox.entries.map(({ body }) => body);
    const gone = new Set([...answers, this.shown].filter(Boolean).map(placeOf));
    // Until the server has planned again, a term that was just judged may be listed in another sentence.
    const judged = new Set([...answers, this.shown].map((answer) => answer?.term));
    this.#held = candidates.filter((candidate) => !gone.has(placeOf(candidate)) && !judged.has(candidate.term));
    this.shown ??= this.#held.shift() ?? null;
    this.state = state;
    // Each accepted term changes what is best to ask next, so the held ones are renewed once that is known.
    if (state.preparing) this.#later(POLL_MS);
    this.#onChange();
  }

  #later(pause) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.refresh(), pause);
  }
}
