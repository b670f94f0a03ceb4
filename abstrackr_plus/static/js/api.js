// Helpers that every page's script shares.

/**
 * Calls the API as the signed-in person. `body` is sent as JSON, unless it is FormData.
 * A failure throws an Error in words fit to show, with `.status` (0 when the server was not reached) and `.data`.
 */
export async function api(method, url, body, options = {}) {
  const headers = { "X-CSRFToken": csrfToken() };
  if (body !== undefined && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  let response, text;
  try {
    response = await fetch(url, { method, headers, body, ...options });
    text = await response.text();
  } catch (cause) {
    if (cause.name === "AbortError") throw cause;
    throw Object.assign(new Error("The server could not be reached.", { cause }), { status: 0 });
  }
  const data = text && response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
  if (response.ok) return data;
  const message = messagesIn(data).join(" ") || `The server answered with error ${response.status}.`;
  throw Object.assign(new Error(message), { status: response.status, data });
}

// Signing in again in another tab renews the cookie, but not this page.
export function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? document.querySelector("meta[name=csrf-token]").content;
}

function messagesIn(data) {
  if (typeof data === "string") return [data];
  return Object.values(data ?? {}).flatMap(messagesIn);
}

/** Builds an element. Strings become text, never markup; `onclick` and the like become listeners. */
export function el(tag, attrs, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attrs ?? {})) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter(isPresent));
  return element;
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}

/** Shows a message at the top of the page. `level` is success, info, warning or error. */
export function notify(message, level = "error") {
  const notice = el("p", { class: `notice ${level}`, role: level === "error" ? "alert" : "status" }, message);
  document.getElementById("messages").replaceChildren(notice);
  notice.scrollIntoView({ block: "nearest" });
}
