// A report's PDF, or the ways to get one: upload it, or say that it cannot be had.

import { api, el } from "/static/js/api.js";

document.head.append(el("link", { rel: "stylesheet", href: new URL("full_text.css", import.meta.url) }));

/** `onSetAside` is called once the report is marked as not retrieved, and `onChange` after any change. */
export function fullTextPanel(reviewId, citation, { onSetAside, onChange, readOnly = false } = {}) {
  const url = `/api/reviews/${reviewId}/full-texts/${citation.id}/`;
  const status = el("p", { role: "status", class: "muted small" }, "Looking for the PDF…");
  const body = el("div", { class: "stack tight" });
  const panel = el("section", { class: "full-text-panel", "aria-label": "Full text" }, body, status);

  async function call(method, path, sent, waiting = "Saving…") {
    say(waiting);
    try {
      const report = await api(method, url + path, sent);
      say("");
      body.replaceChildren(...(report.pdf ? withPdf(report) : withoutPdf(report)).filter(Boolean));
      if (method !== "GET") onChange?.(report);
      return report;
    } catch (error) {
      say(error.message, "notice error");
      return null;
    }
  }

  function say(message, style = "muted small") {
    status.className = style;
    status.textContent = message;
  }

  function upload(file) {
    const form = new FormData();
    form.append("file", file);
    return call("POST", "pdf/", form, `Uploading ${file.name}…`);
  }

  function chooser(label, style) {
    const input = el("input", { type: "file", accept: ".pdf,application/pdf", hidden: true });
    input.addEventListener("change", () => input.files[0] && upload(input.files[0]).then(() => (input.value = "")));
    return [el("button", { type: "button", class: style, onclick: () => input.click() }, label), input];
  }

  function withPdf({ pdf }) {
    const takeOff = el("button", { type: "button", class: "small quiet", onclick: () => call("DELETE", "pdf/") }, "Wrong PDF");
    const tools = el(
      "div",
      { class: "row" },
      el("a", { class: "grow", href: `${url}pdf/`, target: "_blank", rel: "noopener" }, `Open ${pdf.name}`),
      !readOnly && [chooser("Replace", "small quiet"), takeOff],
    );
    const frame = el("iframe", { src: `${url}pdf/#navpanes=0&view=FitH`, title: `PDF of ${citation.title}` });
    return [tools, pdf.error && el("p", { class: "notice warning" }, pdf.error), navigator.pdfViewerEnabled ? frame : plainText()];
  }

  // Most phones' browsers cannot show a PDF inside a page.
  function plainText() {
    const text = el("div", { class: "pdf-text reading keep-lines", tabindex: 0, role: "region", "aria-label": "The PDF’s text" });
    api("GET", `${url}text/`).then(
      (reply) => (text.textContent = reply.text || "This browser cannot show the PDF here. Open it with the link above."),
      (error) => (text.textContent = error.message),
    );
    return text;
  }

  function withoutPdf(report) {
    const missing = report.outcome === "not_retrieved";
    const seekAgain = el("button", { type: "button", onclick: () => call("DELETE", "not-retrieved/") }, "Put back in the queue");
    const advice = readOnly ? "Nobody has uploaded it." : "Drop its PDF here, or read it elsewhere and decide all the same.";
    return [
      el(
        "div",
        { class: "empty" },
        el("h2", {}, missing ? "Not retrieved" : "No PDF yet"),
        el("p", {}, missing ? report.retrieval_note || "This report could not be had." : advice),
        el("div", { class: "row" }, !readOnly && chooser("Upload the PDF", "primary"), publisherLink(report.citation), !readOnly && missing && seekAgain),
        !readOnly && !missing && notRetrievedForm(),
      ),
    ];
  }

  function notRetrievedForm() {
    const note = el("input", { maxlength: 500, class: "grow", placeholder: "What was tried (optional)", "aria-label": "What was tried" });
    async function onsubmit(event) {
      event.preventDefault();
      if (await call("POST", "not-retrieved/", { note: note.value })) onSetAside?.();
    }
    return el("form", { class: "actions", onsubmit }, note, el("button", {}, "Mark as not retrieved"));
  }

  if (!readOnly) {
    panel.addEventListener("dragover", (event) => event.preventDefault());
    panel.addEventListener("drop", (event) => {
      event.preventDefault();
      if (event.dataTransfer.files[0]) upload(event.dataTransfer.files[0]);
    });
  }
  call("GET", "", undefined, status.textContent);
  return panel;
}

function publisherLink({ doi }) {
  const href = `https://doi.org/${doi.split("/").map(encodeURIComponent).join("/")}`;
  return doi && el("a", { class: "button", href, target: "_blank", rel: "noopener noreferrer" }, "Find it at the publisher");
}
