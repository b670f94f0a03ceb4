import { csrfToken } from "./api.js";

const domNode = document.getElementById("api-docs");
SwaggerUIBundle({
  domNode,
  url: domNode.dataset.schema,
  docExpansion: "none",
  tagsSorter: "alpha",
  requestInterceptor: (request) => ({ ...request, headers: { ...request.headers, "X-CSRFToken": csrfToken() } }),
});
