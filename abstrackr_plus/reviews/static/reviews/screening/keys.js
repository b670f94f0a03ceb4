// Single-key shortcuts. The page has a #use-keys box, because some assistive tools need them off.

/** `actions` maps a key, in lower case, to what it does. */
export function shortcuts(actions) {
  const wanted = document.getElementById("use-keys");
  wanted.checked = !localStorage.getItem("no-keys");
  wanted.addEventListener("change", () => localStorage.setItem("no-keys", wanted.checked ? "" : "1"));
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    // A key that is held down would decide citations that nobody has read.
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const dialog = document.querySelector("dialog[open]");
    if (dialog) return dialog.querySelector(`[data-key="${CSS.escape(key)}"]`)?.click();
    if (target.matches("input, textarea, select")) {
      if (key === "Escape") target.blur();
      return;
    }
    const selecting = event.shiftKey && key.startsWith("Arrow");
    const action = wanted.checked && !selecting && actions[key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  });
}
