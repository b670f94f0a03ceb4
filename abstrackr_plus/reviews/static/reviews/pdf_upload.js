// Sends the PDFs one at a time, so that any number fit and a bad one does not hold up the others.

import { api, notify } from "/static/js/api.js";

const form = document.getElementById("pdf-upload");
const progress = document.getElementById("pdf-progress");
const [bar, status] = progress.children;
const REFUSED = "refused PDFs";

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const files = [...form.elements.file.files];
  const refused = [];
  // The page reloads itself when earlier PDFs have been read, which would end this upload.
  document.querySelector("[hx-get]")?.remove();
  window.onbeforeunload = (leaving) => leaving.preventDefault();
  progress.hidden = false;
  event.submitter.disabled = true;
  for (const [done, file] of files.entries()) {
    bar.value = done / files.length;
    status.textContent = `Uploading ${done + 1} of ${files.length}: ${file.name}`;
    const sent = new FormData();
    sent.append("file", file);
    await api("POST", `/api/reviews/${form.dataset.review}/pdfs/`, sent).catch(({ message }) =>
      refused.push(message.includes(file.name) ? message : `${file.name}: ${message}`),
    );
  }
  sessionStorage.setItem(REFUSED, refused.join(" "));
  window.onbeforeunload = null;
  location.reload();
});

const refused = sessionStorage.getItem(REFUSED);
if (refused) notify(`Not uploaded: ${refused}`);
if (!document.querySelector("[hx-get]")) sessionStorage.removeItem(REFUSED);
