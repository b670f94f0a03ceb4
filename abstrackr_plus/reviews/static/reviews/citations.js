// The citation list's ticks.
const form = document.querySelector("#tagging");

form?.querySelector("[data-tick-all]")?.addEventListener("change", ({ target }) => {
  for (const box of form.querySelectorAll("[name=citation]")) box.checked = target.checked;
});
