// Draws the citations that a page has placed with the drawn_citation tag, as the screening page draws them.
import { citationView } from "./citation.js";

const terms = JSON.parse(document.getElementById("labelled-terms").textContent);
for (const place of document.querySelectorAll("[data-drawn]")) {
  place.replaceWith(citationView(JSON.parse(place.dataset.drawn), terms));
}
