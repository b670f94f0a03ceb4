// Behaviour that any page can ask for with a data attribute.
import { notify } from "./api.js";

// In the capturing phase, so that a declined form does not reach htmx either.
document.addEventListener(
  "submit",
  (event) => {
    const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
    if (question && !confirm(question)) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  true,
);

document.addEventListener("change", ({ target }) => {
  if (target.closest("[data-autosubmit]")) target.form.requestSubmit();
});

document.addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  const opener = target.closest("[data-dialog]");
  if (opener) document.querySelector(opener.dataset.dialog).showModal();
  const copier = target.closest("[data-copy]");
  if (copier) copy(copier);
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") document.querySelector(".menu[open]")?.removeAttribute("open");
});

document.addEventListener("htmx:sendError", () => notify("The server could not be reached."));
document.addEventListener("htmx:responseError", ({ detail }) => {
  notify(`The server answered with error ${detail.xhr.status}. Reload the page and try again.`);
});

async function copy(button) {
  const source = document.querySelector(button.dataset.copy);
  if (source.select) source.select();
  else getSelection().selectAllChildren(source);
  // Browsers offer the clipboard API only over HTTPS and on localhost.
  if (navigator.clipboard) await navigator.clipboard.writeText(source.value ?? source.innerText);
  else document.execCommand("copy");
  button.dataset.label ??= button.textContent;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
}

// On a phone the current tab may lie beyond the edge.
for (const tab of document.querySelectorAll(".tabs > [aria-current]")) {
  tab.parentElement.scrollLeft = tab.offsetLeft - tab.parentElement.clientWidth / 2 + tab.clientWidth / 2;
}
