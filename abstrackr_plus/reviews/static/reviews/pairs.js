// Keys for the doubtful pairs: each presses the control that names it in `data-key`.

let leaving = false;

document.addEventListener("keydown", (event) => {
  // A key that is held down must not judge pairs that nobody has seen.
  if (leaving || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]")) return;
  const control = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (!control) return;
  event.preventDefault();
  leaving = !control.dataset.dialog;
  control.click();
});

window.addEventListener("pageshow", () => (leaving = false));
