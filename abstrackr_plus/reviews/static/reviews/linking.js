// A study's reports may lie on different pages of the list, so ticks are kept until they are linked.

import { el } from "/static/js/api.js";

const form = document.querySelector("form[action$='/link/']");
const key = `linking ${form?.action}`;
const ticked = new Set(JSON.parse(sessionStorage.getItem(key) ?? "[]"));

function show() {
  const boxes = [...form.querySelectorAll("[type=checkbox]")];
  for (const box of boxes) box.checked = ticked.has(box.value);
  const elsewhere = [...ticked].filter((id) => !boxes.some((box) => box.value === id));
  form.querySelector("#ticked").replaceChildren(
    ...elsewhere.map((value) => el("input", { type: "hidden", name: "citation", value })),
    ticked.size ? el("button", { type: "button", class: "small quiet", onclick: clear }, `Untick all ${ticked.size}`) : "",
  );
  sessionStorage.setItem(key, JSON.stringify([...ticked]));
}

function clear() {
  ticked.clear();
  show();
}

if (form?.querySelector("#ticked")) {
  form.addEventListener("change", ({ target }) => {
    if (target.type !== "checkbox") return;
    ticked[target.checked ? "add" : "delete"](target.value);
    show();
  });
  form.addEventListener("submit", () => sessionStorage.removeItem(key));
  show();
}
