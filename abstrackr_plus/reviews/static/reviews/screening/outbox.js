// What the reviewer has said and the server has not yet confirmed. It outlives a reload, and is sent in order.
import { api } from "../../js/api.js";

const PATIENCE_MS = 20_000;
const LONGEST_PAUSE_MS = 8_000;
// Anything else may pass: the network, a restart, a full disk, or a session that needs signing in again.
const FINAL_REFUSALS = [400, 404, 409];

export class Outbox {
  #name; #onReply; #onChange; #sending = false; #timer; #pause = 0;
  /** Why sending is held up, as an Error, or null. */
  trouble = null;

  constructor(name, { onReply, onChange }) {
    [this.#name, this.#onReply, this.#onChange] = [name, onReply, onChange];
    addEventListener("online", () => this.send());
  }

  // Read anew each time, because another tab may share it. Sending an entry twice does no harm.
  get entries() {
    return JSON.parse(localStorage.getItem(this.#name) ?? "[]");
  }

  get unsent() {
    return this.entries.filter((entry) => !entry.refusal);
  }

  /** `description` says in words what the request does. */
  add(method, url, body, description) {
    const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
    this.#keep([...this.entries, { key, method, url, body: { ...body, key }, description }]);
    this.send();
  }

  retry(key) {
    this.#mark(key, undefined);
    this.send();
  }

  discard(key) {
    this.#keep(this.entries.filter((entry) => entry.key !== key));
  }

  async send() {
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#timer);
    try {
      for (let entry; (entry = this.unsent[0]) && (await this.#deliver(entry)); );
    } finally {
      this.#sending = false;
    }
  }

  async #deliver({ key, method, url, body }) {
    let reply = null;
    try {
      reply = await api(method, url, body, { signal: AbortSignal.timeout(PATIENCE_MS) });
    } catch (error) {
      if (!FINAL_REFUSALS.includes(error.status)) return this.#postpone(error);
      this.#mark(key, error.message);
    }
    [this.trouble, this.#pause] = [null, 0];
    this.#keep(this.entries.filter((entry) => entry.key !== key || entry.refusal));
    this.#onReply(reply);
    return true;
  }

  #postpone(error) {
    this.trouble = error;
    this.#pause = Math.min(this.#pause * 2 || 500, LONGEST_PAUSE_MS);
    this.#timer = setTimeout(() => this.send(), this.#pause);
    this.#onChange();
    return false;
  }

  #mark(key, refusal) {
    this.#keep(this.entries.map((entry) => (entry.key === key ? { ...entry, refusal } : entry)));
  }

  #keep(entries) {
    if (entries.length) localStorage.setItem(this.#name, JSON.stringify(entries));
    else localStorage.removeItem(this.#name);
    this.#onChange();
  }
}
