// Refuses too large an upload before it is sent, and shows that a long one is under way.

import { notify } from "/static/js/api.js";

const form = document.getElementById("upload");
const bar = document.getElementById("upload-progress");

form.addEventListener("submit", (event) => {
  const size = [...form.elements.file.files].reduce((sum, file) => sum + file.size, 0);
  if (size > Number(form.dataset.limit)) {
    event.preventDefault();
    notify(`These files are larger than ${form.dataset.limitText} together. Import them in several goes.`);
    return;
  }
  bar.hidden = false;
  event.submitter.disabled = true;
});

window.addEventListener("pageshow", () => {
  bar.hidden = true;
  form.querySelector("button").disabled = false;
});
