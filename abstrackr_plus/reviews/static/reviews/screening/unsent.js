// Shows what is still in the outbox.
import { el } from "../../js/api.js";

export function unsentNotices(outbox) {
  const refused = outbox.entries.filter((entry) => entry.refusal);
  const waiting = outbox.trouble && outbox.unsent.length > 0;
  return [...(waiting ? [heldUp(outbox)] : []), ...refused.map((entry) => refusal(outbox, entry))];
}

function heldUp({ unsent, trouble }) {
  const signedOut = [401, 403].includes(trouble.status);
  return el(
    "div",
    { class: "notice warning" },
    el(
      "p",
      {},
      el("strong", {}, `${unsent.length} not sent yet. `),
      `${trouble.message} They are kept in this browser, and are sent as soon as that is possible. `,
      signedOut && el("a", { href: location.pathname }, "Sign in again"),
    ),
    el("ul", { class: "small" }, unsent.map(({ description }) => el("li", {}, description))),
  );
}

function refusal(outbox, { key, description, refusal }) {
  return el(
    "div",
    { class: "notice error" },
    el("p", {}, el("strong", {}, "Not saved. "), `${description}. ${refusal}`),
    el(
      "div",
      { class: "row" },
      el("button", { class: "small", onclick: () => outbox.retry(key) }, "Send again"),
      el("button", { class: "small quiet", onclick: () => outbox.discard(key) }, "Discard"),
    ),
  );
}
