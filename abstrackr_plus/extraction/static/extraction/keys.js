// A key presses the button or link that has it as `data-key`, unless the person has turned keys off.
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  // A key that is held down would answer for what nobody has read.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("input:not([type=checkbox]), textarea, select")) {
    if (key === "Escape") target.blur();
    return;
  }
  if (localStorage.getItem("no-keys") || document.querySelector("dialog[open]")) return;
  const control = document.querySelector(`[data-key="${CSS.escape(key.toLowerCase())}"]`);
  if (!control) return;
  event.preventDefault();
  control.click();
});

const choice = document.getElementById("use-keys");
if (choice) {
  choice.checked = !localStorage.getItem("no-keys");
  choice.addEventListener("change", () => localStorage.setItem("no-keys", choice.checked ? "" : "1"));
}
