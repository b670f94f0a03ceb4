// Copies what is selected in a document's text into the form beside it.
const fields = () => document.getElementById("passage")?.elements;
let copied = false;

function fill(quote, start = "", end = "") {
  const form = fields();
  [form.quote.value, form.start.value, form.end.value] = [quote.replace(/\s+/g, " "), start, end];
  copied = quote !== "";
}

// The server counts characters, and JavaScript counts a rare one as two.
function offset(text, node, at) {
  const before = new Range();
  before.setStart(text, 0);
  before.setEnd(node, at);
  return [...before.toString()].length;
}

document.addEventListener("selectionchange", () => {
  const [text, selection] = [document.getElementById("text"), getSelection()];
  if (!fields() || !selection.rangeCount || !text.contains(selection.anchorNode)) return;
  if (selection.isCollapsed) return copied && fill("");
  // A drag or a triple click may run on past the text.
  const range = selection.getRangeAt(0).cloneRange();
  if (!text.contains(range.startContainer)) range.setStart(text, 0);
  if (!text.contains(range.endContainer)) range.setEnd(text, text.childNodes.length);
  const start = offset(text, range.startContainer, range.startOffset);
  fill(range.toString(), start, start + [...range.toString()].length);
});

document.addEventListener("click", ({ target }) => {
  if (target.matches(".mention") && getSelection().isCollapsed) getSelection().selectAllChildren(target);
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "quote") [fields().start.value, fields().end.value, copied] = ["", "", false];
});

// Enter would press the first button, and so give an answer that nobody chose.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.target.id !== "quote") return;
  event.preventDefault();
  event.target.form.querySelector("button").focus();
});

// Leaving while an answer is on its way could lose it unnoticed, so the next key waits for the reply.
document.addEventListener("click", (event) => {
  const key = event.target.closest("[data-key]:not(#passage *)")?.dataset.key;
  if (!key || !document.querySelector("#passage.htmx-request")) return;
  event.preventDefault();
  const resume = () => document.querySelector(`[data-key="${key}"]`)?.click();
  document.addEventListener("htmx:afterSettle", resume, { once: true });
});
